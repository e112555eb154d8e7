"""All that a scheduler may know about a machine: counts and cycles, no field and no logic."""

from dataclasses import dataclass
from functools import partial

from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.knobs import (
    Count,
    Hardware,
    Knobs,
    OneOf,
    Redoes,
    Requirement,
    Switch,
    declare,
    only_with,
)

ISSUE, READ_PORT, WRITE_PORT = "issue", "read port", "write port"


@dataclass(frozen=True)
class Pool:
    """A set of equal units, and the compute cycles of each operation that they are given.

    Each result comes `pipeline` cycles later still, while the unit is free for the next.
    """

    name: str
    count: int
    cycles: tuple[tuple[Kind, int], ...]
    pipeline: int = 0

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(kind for kind, _ in self.cycles)

    @property
    def combinational(self) -> bool:
        return not any(cycles for _, cycles in self.cycles)


@dataclass(frozen=True)
class Ram:
    """Storage behind ports. An access of two or more cycles has a register on its read data."""

    read_ports: int
    write_ports: int
    access_cycles: int


@dataclass(frozen=True)
class Timing:
    """A machine as a scheduler sees it: its units, its storage, and how it issues operations.

    Without `ram`, values are in flip-flops, which any number of units use at no cost in time.
    """

    pools: tuple[Pool, ...]
    ram: Ram | None = None
    blocking: bool = False
    issue_cycles: int = 0
    latch_cycles: int = 0
    latch_overlap: bool = False
    chain: bool = False

    def offers(self, kind: Kind) -> bool:
        return any(kind in pool.kinds for pool in self.pools)

    def instruction_set(self) -> "Timing":
        """The operations on offer, without their timing: all that lowering a program depends on."""
        offered = tuple((kind, 0) for kind in Kind if self.offers(kind))
        return Timing((Pool("", 1, offered),), chain=self.chain)

    def pool_for(self, kind: Operation) -> Pool:
        return next(pool for pool in self.pools if kind.core in pool.kinds)

    @property
    def issues_together(self) -> bool:
        """Whether any number of operations may start in one cycle."""
        return not self.blocking and not self.issue_cycles

    @property
    def bundle_size(self) -> int:
        """How many products one instruction can start. Only a blocking machine needs several."""
        return self.pool_for(Kind.MUL).count if self.blocking else 1

    def capacities(self) -> dict[str, int]:
        """How many there are of each resource that a template can claim."""
        counts = {ISSUE: 1} | {pool.name: pool.count for pool in self.pools}
        if self.ram:
            counts |= {READ_PORT: self.ram.read_ports, WRITE_PORT: self.ram.write_ports}
        return counts


_declare_for_ram = partial(declare, part=Hardware.DATAPATH, requires=only_with("storage", "ram"))
declare(
    "storage",
    "Flip-flops and multiplexers, or RAM",
    OneOf(["registers", "ram"]),
    "registers",
    after="inverter_digit",
    part=Hardware.DATAPATH,
)
_declare_for_ram("read_ports", "The RAM's read ports", Count(1, 16), 2, after="storage")
_declare_for_ram("write_ports", "The RAM's write ports", Count(1, 16), 1, after="read_ports")
_declare_for_ram("access_cycles", "Cycles of one RAM access", Count(1, 64), 1, after="write_ports")
declare(
    "issue",
    "Whether an instruction may start before the last has ended",
    OneOf(["overlapped", "blocking"]),
    "overlapped",
    after="control",
    part=Hardware.CONTROL,
)
declare(
    "issue_cycles",
    "Fetch and decode cycles; with 0, operations may start together",
    Count(0, 64),
    0,
    after="issue",
    part=Hardware.DATAPATH,
)
declare(
    "latch_cycles",
    "Cycles to load and unload a multiplier or inverter",
    Count(0, 64),
    0,
    after="multiplier_kind",
    part=Hardware.UNITS,
    redoes=Redoes.UNIT,
)
declare(
    "latch_overlap",
    "One operation loads while the last one unloads",
    Switch(),
    False,
    after="latch_cycles",
    part=Hardware.CONTROL,
    requires=Requirement(
        "issue=overlapped and latch_cycles of 2 or more",
        ("issue", "latch_cycles"),
        lambda knobs: knobs["issue"] == "overlapped" and knobs["latch_cycles"] >= 2,
        threshold=2,
    ),
)
declare(
    "chain",
    "Sums and squarings share a product's cycle; needs registers",
    Switch(),
    False,
    after="mac",
    part=Hardware.DATAPATH,
    requires=only_with("storage", "registers"),
)


def timing_of(knobs: Knobs, pools: tuple[Pool, ...]) -> Timing:
    """The timing that a design's knobs ask for. Without a controller of its own, it blocks."""
    ram = Ram(knobs["read_ports"], knobs["write_ports"], knobs["access_cycles"])
    return Timing(
        pools=pools,
        ram=ram if knobs["storage"] == "ram" else None,
        blocking=knobs["issue"] != "overlapped",
        issue_cycles=knobs["issue_cycles"] or 0,
        latch_cycles=knobs["latch_cycles"],
        latch_overlap=bool(knobs["latch_overlap"]),
        chain=bool(knobs["chain"]),
    )
