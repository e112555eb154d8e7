"""A count of the work that designs take to evaluate, which is the same on every machine."""

from collections.abc import Hashable

from hwsw_explore.compile.coprocessor import Coprocessor

#: Pricing a unit of m * m cells takes as long as scheduling so many designs.
_FULL_WIDTH = 10


class Effort:
    """The work so far, in designs. A unit's netlist is priced once, and counts by its size."""

    def __init__(self) -> None:
        self.spent = 0.0
        self._priced: set[Hashable] = set()

    def add_design(self) -> None:
        self.spent += 1

    def add_units(self, coprocessor: Coprocessor) -> None:
        machine = coprocessor.machine
        for wiring in coprocessor.datapath.units:
            unit = machine.unit(wiring.pool)
            netlist = unit, wiring.kinds, machine.latching(wiring.pool), machine.timing.pipeline > 0
            if netlist not in self._priced:
                self._priced.add(netlist)
                self.spent += _FULL_WIDTH * unit.cells(wiring.kinds) / machine.field.bits**2
