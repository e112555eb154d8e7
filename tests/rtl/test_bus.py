"""The bus slaves, watched cycle by cycle."""

from dataclasses import replace

import pytest
from pyrtl import Input, Output

import hwsw_explore as hx
from hwsw_explore.compile.address_map import BUSY_BIT, INTERRUPT_ENABLE, INTERRUPT_PENDING, STATUS
from hwsw_explore.compile.host_program import Wait
from hwsw_explore.evaluation.build import build
from hwsw_explore.host.driver import drive
from hwsw_explore.rtl.buses.apb import ApbMaster
from hwsw_explore.rtl.buses.registry import BUSES
from hwsw_explore.rtl.top import generate
from hwsw_explore.sim.interpreted import InterpretedSimulator
from hwsw_explore.sim.select import make_simulator

KNOBS = {"curve": "sect113r1", "scalar_bits": 4, "inverters": 1, "inverter_digit": 8, "digit": 57}
HELD = ("PADDR", "PWRITE", "PWDATA")


class ApbChecker(InterpretedSimulator):
    """Asserts the rules of the AMBA APB specification, and notes each transfer's length."""

    def __init__(self, block):
        super().__init__(block)
        self.pins = dict.fromkeys(("PSEL", "PENABLE", *HELD), 0)
        self.under_way = None
        self.lengths = []

    def drive(self, /, **inputs):
        self.pins |= inputs
        super().drive(**inputs)

    def _simulate_cycle(self):
        super()._simulate_cycle()
        pins, held = self.pins, [self.pins[name] for name in HELD]
        if self.under_way is None:
            assert not pins["PENABLE"], "an access phase without a setup phase"
            if pins["PSEL"]:
                self.under_way = held
                self.lengths.append(1)
        else:
            assert pins["PSEL"], "a transfer was dropped before PREADY"
            assert pins["PENABLE"], "a setup phase of more than one cycle"
            assert held == self.under_way, "the address, direction or data changed in a transfer"
            self.lengths[-1] += 1
            if self.read("PREADY"):
                self.under_way = None


def multiply(built, simulator, system=None):
    curve = built.resolved.curve
    job = built.job(11, curve.base)
    outcome = drive(system or built.system, built.resolved.profile, job, simulator)
    return outcome, outcome.outputs == curve.multiply(11, curve.base)


def impatient(system):
    """The system with a host that waits one cycle where it should wait for the whole loop."""
    steps = tuple(Wait(1) if isinstance(step, Wait) else step for step in system.host.prologue)
    return replace(system, host=replace(system.host, prologue=steps))


@pytest.mark.parametrize("cycles", [2, 4])
@pytest.mark.parametrize("partition", ["multiplier", "field", "group", "full"])
def test_apb_transfers_keep_to_the_protocol(partition, cycles):
    built = build(hx.Design(**KNOBS, partition=partition, host="arm7tdmi", bus_cycles=cycles))
    checker = ApbChecker(generate(built.coprocessor))
    assert multiply(built, checker)[1]
    assert set(checker.lengths) == {cycles}


def test_the_checker_sees_a_missing_setup_phase():
    checker = ApbChecker(generate(build(hx.Design(**KNOBS)).coprocessor))
    checker.drive(PSEL=1, PENABLE=1)
    with pytest.raises(AssertionError, match="without a setup phase"):
        checker.step()


@pytest.mark.parametrize("storage", [{}, {"storage": "ram", "access_cycles": 2}])
def test_an_early_apb_read_is_refused_in_the_usual_cycles(storage):
    built = build(hx.Design(**KNOBS, **storage))
    checker = ApbChecker(generate(built.coprocessor))
    outcome, _ = multiply(built, checker, impatient(built.system))
    assert (outcome.outputs, outcome.on_time, checker.read("PSLVERR")) == ((0, 0), False, 1)
    assert set(checker.lengths) == {2}


@pytest.mark.parametrize("bus", ["apb", "axi-lite"])
@pytest.mark.parametrize("knobs", [{}, {"storage": "ram", "access_cycles": 2}, {"pipeline": 2}])
@pytest.mark.parametrize("writes", [0, 1])
def test_a_transfer_near_the_end_of_a_run_is_served_whole_or_refused(bus, knobs, writes):
    """A write changes the low word of the next run's scalar, and a read takes that of x."""
    built = build(hx.Design(**KNOBS, **knobs, bus=bus, bus_cycles=4))
    core, curve = built.coprocessor, built.resolved.curve
    cycles = built.system.run_cycles(built.method.recode(11))
    address = BUSES[bus].address(core.address_map, "scalar" if writes else "Q_x")
    error = "PSLVERR" if bus == "apb" else "BRESP" if writes else "RRESP"
    simulator = make_simulator(generate(core), "jit")
    master = BUSES[bus].master(core, simulator)

    def start():
        for window, value in zip(("P_x", "P_y", "start"), (*curve.base, 1), strict=True):
            master.write(window, value)

    refusals = []
    for early in range(6):
        master.write("scalar", 11)
        start()
        simulator.step(cycles - early)
        data = master.transfer(address, writes, 1)
        refusals.append(refused := bool(simulator.read(error)))
        simulator.step(early)
        if writes:  # a run leaves the scalar 0, whose result reads as zero
            start()
            simulator.step(cycles)
            assert master.read("Q_x") == (0 if refused else curve.base[0])
        else:
            assert data == (0 if refused else curve.multiply(11, curve.base)[0] % 2**32)
    assert refusals == sorted(refusals)
    assert (refusals[0], refusals[2]) == (False, True)


@pytest.mark.parametrize("bus", BUSES)
@pytest.mark.parametrize("pipeline", [0, 1])
def test_the_interrupt_is_latched_until_it_is_cleared(bus, pipeline):
    built = build(hx.Design(**KNOBS, bus=bus, pipeline=pipeline))
    simulator = InterpretedSimulator(generate(built.coprocessor))
    master = BUSES[bus].master(built.coprocessor, simulator)

    def state():
        return master.read(INTERRUPT_ENABLE), master.read(INTERRUPT_PENDING), simulator.read("irq")

    assert state() == (0, 0, 0)
    master.write("start", 1)
    master.write(INTERRUPT_ENABLE, 1)
    assert (state(), simulator.read("idle")) == ((1, 0, 0), 0)
    assert simulator.run_until("done", 10_000)
    simulator.step(50)
    master.write(STATUS, 0)
    master.write(INTERRUPT_PENDING, 0)
    master.write("start", 1)
    assert state() == (1, 1, 1)
    master.write(INTERRUPT_ENABLE, 0)
    assert state() == (0, 1, 0)
    master.write(INTERRUPT_PENDING, 1)
    assert state() == (0, 0, 0)


def test_no_axi_input_reaches_an_output_without_a_clock():
    block = generate(build(hx.Design(**KNOBS, bus="axi-lite")).coprocessor)
    reached, registered = set(block.wirevector_subset(Input)), set()
    for net in block:
        if reached.intersection(net.args):
            (registered if net.op == "r" else reached).update(net.dests)
    assert {wire.name for wire in reached if isinstance(wire, Output)} == set()
    assert any(wire.name == "bus_address" for wire in registered)


def test_an_early_read_of_the_ports_is_wrong():
    built = build(hx.Design(**KNOBS, bus="ports"))
    simulator = InterpretedSimulator(generate(built.coprocessor))
    outcome, right = multiply(built, simulator, impatient(built.system))
    assert not right
    assert not outcome.on_time


@pytest.mark.parametrize("bus", BUSES)
def test_a_transfer_during_a_run_is_not_postponed_and_hides_no_other(bus):
    design = build(hx.Design(**KNOBS, bus=bus)).coprocessor
    simulator = make_simulator(generate(design), "auto")
    master = BUSES[bus].master(design, simulator)
    master.write("start", 1)
    master.read("Q_x")
    assert master.read(STATUS) == 1 << BUSY_BIT
    master.write("start", 1)
    assert simulator.run_until("idle", 10**5)
    assert not simulator.run_until("done", 10**5)


def test_the_status_can_be_polled_while_the_core_is_busy():
    design = build(hx.Design(**KNOBS)).coprocessor
    checker = ApbChecker(generate(design))
    master = ApbMaster(design, checker)
    master.write("start", 1)
    assert master.read("status") & 1
    assert set(checker.lengths) == {2}


@pytest.mark.parametrize("bus", ["apb", "ports"])
@pytest.mark.parametrize("width", [1, 2, 3, 8])
def test_a_busy_core_without_guards_shows_no_other_status_bit(bus, width):
    knobs = {"partition": "multiplier", "host": "avr", "bus": bus, "bus_width": width}
    core = build(hx.Design(curve="sect113r1", digit=1, **knobs)).coprocessor
    master = BUSES[bus].master(core, InterpretedSimulator(generate(core)))
    master.write(next(each.name for each in core.address_map.windows if each.starts), 1)
    assert master.read(STATUS) == 1 << BUSY_BIT
