"""What `Simulator` promises, for each simulator."""

from functools import partial

import pyrtl
import pytest

from hwsw_explore.errors import CheckError, DesignError, HwswError
from hwsw_explore.sim.select import make_simulator
from tests.sim.blocks import counter, new_block, output


@pytest.fixture(params=["pyrtl", "jit"])
def simulate(request):
    return partial(make_simulator, choice=request.param)


def test_inputs_start_at_zero_and_hold(simulate):
    with simulate(counter()) as sim:
        sim.step(3)
        assert (sim.cycle, sim.read("count")) == (3, 2)
        sim.drive(stride=5)
        sim.step()
        assert sim.read("count") == 2
        sim.step(2)
        sim.step(0)
        assert (sim.cycle, sim.read("count")) == (6, 12)


def test_driving_does_not_change_the_last_cycle(simulate):
    sim = simulate(counter())
    sim.step()
    sim.drive(target=2)
    assert sim.read("hit") == 0
    sim.step()
    assert sim.read("hit") == 1


@pytest.mark.parametrize(
    ("target", "limit", "seen", "cycles"),
    [(2, 9, True, 1), (6, 9, True, 5), (6, 5, True, 5), (6, 4, False, 4), (2, 0, False, 0)],
)
def test_run_until(simulate, target, limit, seen, cycles):
    sim = simulate(counter())
    sim.drive(stride=1, target=target)
    assert sim.run_until("hit", limit) is seen
    assert sim.cycle == cycles


def test_run_until_ignores_earlier_cycles(simulate):
    sim = simulate(counter())
    sim.drive(stride=1, target=4)
    assert sim.run_until("hit", 10**30)
    assert (sim.read("hit"), sim.read("count")) == (1, 4)
    assert not sim.run_until("hit", 0)
    assert not sim.run_until("hit", 3)
    assert (sim.cycle, sim.read("count")) == (6, 7)


def test_registers_swap(simulate):
    with new_block() as block:
        a, b = pyrtl.Register(163, reset_value=-2), pyrtl.Register(163)
        a.next <<= b
        b.next <<= a
        output("a", a)
        output("b", b ^ pyrtl.Const(-1, 163, signed=True))
    sim = simulate(block)
    sim.step(2)
    assert (sim.read("a"), sim.read("b")) == (0, 1)


def test_memory_gives_the_old_word_and_the_last_port_wins(simulate):
    with new_block() as block:
        ram = pyrtl.MemBlock(70, 1, max_write_ports=None)
        address, enables = pyrtl.Input(1, "address"), pyrtl.Input(8, "enables")
        for port in range(8):
            ram[address] <<= ram.EnabledWrite(pyrtl.Const((port + 1) << 62, 70), enables[port])
        output("word", ram[address])
    sim = simulate(block)
    seen = []
    for enables in (0b1, 0b110, 0, 0xFF, 0x2F, 0):
        sim.drive(address=1, enables=enables)
        sim.step()
        seen.append(sim.read("word") >> 62)
    assert seen == [0, 1, 3, 3, 8, 6]


def test_a_hole_in_a_rom_is_an_error(simulate):
    with new_block() as block:
        address = pyrtl.Register(2)
        address.next <<= address + 1
        output("word", pyrtl.RomBlock(64, 2, [7, 8, 9])[address])
    sim = simulate(block)
    sim.step(3)
    assert sim.read("word") == 9
    with pytest.raises(CheckError, match="cycle 3: RomBlock"):
        sim.step(5)


def test_the_first_failed_assertion_raises_its_exception(simulate):
    with new_block() as block:
        count = pyrtl.Register(4)
        count.next <<= count + 1
        pyrtl.rtl_assert(count != 9, ValueError("nine"))
        pyrtl.rtl_assert(count != 5, ValueError("five"))
        pyrtl.rtl_assert(count < 5, ValueError("too large"))
        output("done", count == 12)
    sim = simulate(block)
    with pytest.raises(ValueError, match="five"):
        sim.run_until("done", 20)
    assert sim.cycle == 5


def test_deep_netlist(simulate):
    with new_block() as block:
        value = pyrtl.Input(8, "a")
        for _ in range(3001):
            value = ~value
        output("b", value)
    sim = simulate(block)
    sim.drive(a=0x0F)
    sim.step()
    assert sim.read("b") == 0xF0


def test_any_name_will_do(simulate):
    with new_block() as block:
        value = pyrtl.Input(8, "self")
        for name in ("d", "regs", "outs", "int", "a b[0]"):
            value = ~value
            value.name = name
        output("state", value == pyrtl.Input(8, "v0"))
    sim = simulate(block)
    sim.drive(self=0x0F, v0=0xF0)
    assert sim.run_until("state", 1)


@pytest.mark.parametrize("transform", [pyrtl.copy_block, pyrtl.synthesize])
def test_blocks_from_pyrtls_passes(simulate, transform):
    with new_block() as block:
        ram, address = pyrtl.MemBlock(4, 2), pyrtl.Input(2, "address")
        old = pyrtl.as_wires(ram[address])
        ram[address] <<= (old + pyrtl.RomBlock(4, 2, [1, 2, 3, 4])[address])[:4]
        output("word", old)
        block = transform(block=block, update_working_block=False)
    sim = simulate(block)
    sim.drive(address=2)
    sim.step(4)
    assert sim.read("word") == 9


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda sim: sim.drive(strid=1), "unknown input 'strid'. Did you mean 'stride'"),
        (lambda sim: sim.drive(count=1), "unknown input 'count'"),
        (lambda sim: sim.drive(stride=16), "'stride' takes an unsigned 4-bit value, not 0x10"),
        (lambda sim: sim.drive(stride=-1), "'stride' takes an unsigned 4-bit value, not -0x1"),
        (lambda sim: sim.read("stride"), "unknown output 'stride'"),
        (lambda sim: sim.step(-1), "must be 0 or more, not -1"),
        (lambda sim: sim.run_until("hit", -1), "must be 0 or more, not -1"),
        (lambda sim: sim.run_until("done", 1), "unknown output 'done'"),
        (lambda sim: sim.run_until("count", 1), "needs a 1-bit output, but 'count' has 20 bits"),
    ],
)
def test_bad_arguments(simulate, misuse, message):
    sim = simulate(counter())
    sim.step()
    with pytest.raises(DesignError, match=message):
        misuse(sim)


def test_nothing_to_read_before_the_first_cycle(simulate):
    with pytest.raises(HwswError, match="'count' has no value before the first cycle"):
        simulate(counter()).read("count")


def test_closed_simulator_does_not_run(simulate):
    with simulate(counter()) as sim:
        sim.step()
    sim.close()
    with pytest.raises(HwswError, match="closed"):
        sim.step()
    with pytest.raises(HwswError, match="closed"):
        sim.run_until("hit", 1)
