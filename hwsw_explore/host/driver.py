"""The host's program for a coprocessor that does the whole scalar multiplication."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from hwsw_explore.compile import address_map as windows
from hwsw_explore.compile.coprocessor import Coprocessor, constant_window
from hwsw_explore.errors import CheckError
from hwsw_explore.host.apb_master import ApbMaster
from hwsw_explore.ir.program import Digit
from hwsw_explore.rtl.top import DONE
from hwsw_explore.sim.base import Simulator


@dataclass(frozen=True)
class Outcome:
    """What the host read back, and how long it took. The identity has no `outputs`."""

    outputs: tuple[int, ...]
    causes: tuple[str, ...]
    cycles: int
    core_cycles: int


def bus_cycles(design: Coprocessor) -> int:
    """The cycles of all transfers of one multiplication, which are the same for every scalar."""
    program = design.schedule.program
    moved = (*program.inputs, windows.DIGITS, windows.DIGIT_COUNT, windows.START)
    moved += (windows.STATUS, *program.outputs)
    return design.machine.bus.cycles * sum(map(design.address_map.chunks, moved))


def drive(
    design: Coprocessor,
    simulator: Simulator,
    digits: Sequence[Digit],
    point: Sequence[int],
    constants: Mapping[str, int],
) -> Outcome:
    """Run one multiplication through the ports. The time is the simulator's, not the schedule's."""
    program = design.schedule.program
    patience = 2 * design.schedule.cycles(digits) + design.machine.bus.cycles + 100
    bus = ApbMaster(simulator, design.address_map, patience)
    _set_up(design, bus, constants)

    begun = simulator.cycle
    for name, value in zip(program.inputs, point, strict=True):
        bus.write(name, value)
    bus.write(windows.DIGITS, design.digits.pack(digits))
    bus.write(windows.DIGIT_COUNT, len(digits))
    bus.write(windows.START, 1)
    started = simulator.cycle
    if not simulator.run_until(DONE, patience):
        raise CheckError(f"the coprocessor did not finish within {patience} cycles")
    core_cycles = simulator.cycle - started
    status = bus.read(windows.STATUS)
    outputs = tuple(bus.read(name) for name in program.outputs)

    flags = enumerate(program.causes(), windows.FIRST_GUARD_BIT)
    return Outcome(
        () if status >> windows.IDENTITY_BIT & 1 else outputs,
        tuple(cause for bit, cause in flags if status >> bit & 1),
        simulator.cycle - begun,
        core_cycles,
    )


def _set_up(design: Coprocessor, bus: ApbMaster, constants: Mapping[str, int]) -> None:
    """What is sent once for any number of multiplications: the program and the curve."""
    microcode = design.microcode
    if design.machine.control == "ram":
        bus.write(windows.UPLOAD_ADDRESS, 0)
        for word in microcode.words:
            bus.write(windows.UPLOAD_WORD, word)
        entries = enumerate(microcode.entries)
        bus.write(windows.ENTRIES, sum(at << n * microcode.address_bits for n, at in entries))
    for name in design.schedule.parameters:
        bus.write(constant_window(name), constants[name])
