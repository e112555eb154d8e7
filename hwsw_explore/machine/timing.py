"""All that a scheduler may know about a machine: counts and cycles, no field and no logic."""

from dataclasses import dataclass

from hwsw_explore.ir.graph import Kind, Operation

ISSUE, READ_PORT, WRITE_PORT = "issue", "read port", "write port"


@dataclass(frozen=True)
class Pool:
    """Equal units, and the compute cycles of each operation that they are given.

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
    """Without `ram`, values are in flip-flops, which any number of units use at no cost in time."""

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
        """Only which operations there are: equal for all machines that lower a program alike."""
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
