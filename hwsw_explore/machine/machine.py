"""A machine: its timing, and the hardware behind it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.residues import Residues
from hwsw_explore.ir.graph import Kind
from hwsw_explore.machine.timing import ISSUE, READ_PORT, WRITE_PORT, Pool, Timing
from hwsw_explore.units.base import NO_SPARES, Latching, Unit

#: The multiply-add as a count: 1 if the multipliers have it, else 0.
MAC = "mac"


@dataclass(frozen=True)
class Bus:
    """The slave port: its protocol, and the bits and cycles of one transfer."""

    kind: str
    width: int
    cycles: int


@dataclass(frozen=True)
class Machine:
    """The hardware that a program is compiled for.

    `field` is the representation in which it holds values. `units` has the unit of each of the
    timing's pools. `control` says where words come from. `order` is how the core or else the
    host multiplies modulo the group's order, if the program does.
    """

    field: Field
    timing: Timing
    units: tuple[tuple[str, Unit], ...]
    control: str
    bus: Bus
    order: Residues | None = None

    @property
    def value_bits(self) -> int:
        """The length of a value on the bus. The order may be a bit longer than the prime."""
        has_order = self.order is not None and self.timing.offers(Kind.ORDER_MUL)
        return max(self.field.bits, self.order.bits if self.order and has_order else 0)

    @property
    def register_bits(self) -> int:
        return max(self.field.register_bits, self.value_bits)

    def unit(self, pool: str) -> Unit:
        return dict(self.units)[pool]

    def counts(self) -> dict[str, int]:
        """How many it has of each unit and port, and of `MAC`."""
        counts = {name: count for name, count in self.timing.capacities().items() if name != ISSUE}
        return counts | {MAC: int(self.timing.offers(Kind.MAC))}

    def with_counts(self, changed: Mapping[str, int]) -> "Machine":
        """The machine with some of its `counts` changed. A pool of none is left out."""
        counts, ram = {**self.counts(), **changed}, self.timing.ram
        units = tuple((name, unit) for name, unit in self.units if counts[name])
        pools = assign_pools(
            ((name, counts[name], unit) for name, unit in units), bool(counts[MAC])
        )
        if ram:
            ram = replace(ram, read_ports=counts[READ_PORT], write_ports=counts[WRITE_PORT])
        return replace(self, timing=replace(self.timing, pools=pools, ram=ram), units=units)

    def latching(self, pool: str) -> Latching:
        timing = self.timing
        found = next(each for each in timing.pools if each.name == pool)
        latch_cycles = 0 if found.combinational else timing.latch_cycles
        ram = timing.latches_at_ram(found)
        return Latching(inputs=ram or latch_cycles >= 1, output=ram or latch_cycles >= 2)


def assign_pools(stock: Iterable[tuple[str, int, Unit]], mac: bool) -> tuple[Pool, ...]:
    """Pools in which each kind of operation goes to the first units that can do it."""
    taken = set() if mac else {Kind.MAC}
    pools = []
    for name, count, unit in stock:
        kinds = [kind for kind in unit.operations if kind not in taken]
        taken.update(kinds)
        cycles = tuple((kind, unit.compute_cycles(kind)) for kind in kinds)
        # Registers that no operation needs are better left to the RAM itself.
        spares = unit.spares if set(kinds) & set(unit.spares.reclaimed_by) else NO_SPARES
        reading = unit.reads_in_place, unit.streams_operands
        pools.append(
            Pool(name, count, cycles, unit.pipeline_cycles, *reading, spares, unit.is_pipeline)
        )
    return tuple(pools)
