"""Limits on a design's size, checked before the work whose time and memory grow with it.

They apply to the hardware that is built: a unit that the schedule leaves unused costs nothing.
"""

from collections.abc import Sequence

from hwsw_explore.compile.host_program import actions
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.host.profile import windows_of
from hwsw_explore.ir.flow import Digit
from hwsw_explore.units.chained import ChainedMultiplier
from hwsw_explore.units.plugged import PluggedUnit
from hwsw_explore.units.registry import PARAMETERS

#: Pricing a unit takes about 900 bytes for each of its cells.
MAX_UNIT_CELLS = 3_000_000
#: Equal units are priced once, but each is simulated.
MAX_CELLS = 50_000_000
#: The simulated host makes each transfer in Python.
MAX_TRANSFERS = 100_000_000
#: Simulated cycles times the length of an element.
MAX_BIT_CYCLES = 10**12
TOO_LONG = "the run is too long to simulate"


def check_area(system: System) -> None:
    """Raise `InfeasibleError` if the units are too large to price or to simulate."""
    if system.coprocessor is None:
        return
    total = 0
    for wiring in system.coprocessor.datapath.units:
        unit = system.coprocessor.machine.unit(wiring.pool)
        total += (cells := unit.cells(wiring.kinds))
        if cells > MAX_UNIT_CELLS:
            sized = unit.inner if isinstance(unit, ChainedMultiplier) else unit
            values = dict(sized.arguments) if isinstance(sized, PluggedUnit) else vars(sized)
            own = sized.plugin.parameters if isinstance(sized, PluggedUnit) else ()
            knobs = (f"{name}={values[name]}" for name in (*PARAMETERS, *own) if name in values)
            raise InfeasibleError(
                f"the design is too large: in {unit.field.label}, its {wiring.pool} has"
                f" {cells:,} cells, and the limit for one unit is {MAX_UNIT_CELLS:,}."
                f" Lower {' or '.join(knobs)}"
            )
    if total > MAX_CELLS:
        raise InfeasibleError(
            f"the design is too large: its units have {total:,} cells, and the limit is"
            f" {MAX_CELLS:,}. Take fewer units, or a smaller digit"
        )


def check_run(system: System, digits: Sequence[Digit], datapath_cycles: int) -> None:
    """Raise `InfeasibleError` if the run is too long to simulate."""
    if system.coprocessor is None:
        return
    machine, transfers = system.coprocessor.machine, _transfers(system, digits)
    cycles = datapath_cycles + transfers * machine.bus.cycles
    most_cycles = MAX_BIT_CYCLES // machine.field.bits
    if transfers > MAX_TRANSFERS:
        problem = f"{transfers:,} bus transfers, and the limit is {MAX_TRANSFERS:,}"
    elif cycles > most_cycles:
        problem = f"{cycles:,} cycles, and the limit in {machine.field.label} is {most_cycles:,}"
    else:
        return
    raise InfeasibleError(
        f"{TOO_LONG}: it takes {problem}. Take fewer scalar_bits, a wider bus or faster units."
        " A sweep with --verify none gives its figures"
    )


def _transfers(system: System, digits: Sequence[Digit]) -> int:
    assert system.coprocessor is not None
    chunks = system.coprocessor.address_map.chunks
    return sum(
        times * chunks(window)
        for steps, times in system.host.runs(digits)
        for action in actions(steps, 0)
        for window in windows_of(action)
    )
