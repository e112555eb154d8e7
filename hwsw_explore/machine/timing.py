"""All that a scheduler may know about a machine: counts and cycles, no field and no logic."""

from dataclasses import dataclass
from functools import partial

from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.knobs import (
    Count,
    Derived,
    Hardware,
    Knobs,
    OneOf,
    Redoes,
    Requirement,
    Switch,
    declare,
    only_with,
)
from hwsw_explore.units.base import NO_SPARES, Spares
from hwsw_explore.units.iterative import cycles_for
from hwsw_explore.units.registry import takes

ISSUE, READ_PORT, WRITE_PORT = "issue", "read port", "write port"

#: With a pipeline: the registers between a word and the datapath, and those in a zero test.
DECODE_STAGES, GUARD_STAGES = 3, 2
#: With a pipeline: the words that are already being fetched when the sequencer sees a jump.
DELAY_SLOTS = 2
# A latch gains about a quarter in the clock, so it pays only if it adds far less to a product.
_LONG_PRODUCT = 8


@dataclass(frozen=True)
class Pool:
    """A set of equal units, and the compute cycles of each operation that they are given.

    Each result comes `pipeline` cycles later still, while the unit is free for the next. Units that
    read `in_place` need their operands in the registers until their last compute cycle.
    `streams`, `spares` and `is_pipeline` are the unit's. It has its spares only if the pool's
    operations reclaim them.
    """

    name: str
    count: int
    cycles: tuple[tuple[Kind, int], ...]
    pipeline: int = 0
    in_place: bool = False
    streams: bool = False
    spares: Spares = NO_SPARES
    is_pipeline: bool = False

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(kind for kind, _ in self.cycles)

    @property
    def combinational(self) -> bool:
        return not any(cycles for _, cycles in self.cycles)


@dataclass(frozen=True)
class Ram:
    """Storage behind ports. An access of two or more cycles has a register on its read data.

    The tri-state `buses` at its ports, and a `host_port`, change the hardware but no cycle.
    """

    read_ports: int
    write_ports: int
    access_cycles: int
    buses: bool = False
    host_port: bool = False


@dataclass(frozen=True)
class Timing:
    """A machine as a scheduler sees it: its units, its storage, and how it issues operations.

    Without `ram`, values are in flip-flops, which any number of units use at no cost in time.
    With `forwarding`, a read finds a result in the very cycle in which it is written.
    """

    pools: tuple[Pool, ...]
    ram: Ram | None = None
    blocking: bool = False
    issue_cycles: int = 0
    latch_cycles: int = 0
    latch_overlap: bool = False
    chain: bool = False
    pipeline: int = 0
    forwarding: bool = False

    @property
    def has_host_port(self) -> bool:
        return self.ram is not None and self.ram.host_port

    @property
    def spare_registers(self) -> int:
        """The registers that a unit lends to the RAM."""
        return sum(pool.spares.registers for pool in self.pools)

    @property
    def control_stages(self) -> int:
        """The registers between one part of the control and the next, such as bus and sequencer."""
        return int(self.pipeline >= 1)

    @property
    def operand_stages(self) -> int:
        """The registers between the storage and a unit."""
        return int(self.pipeline >= 2)

    @property
    def result_stages(self) -> int:
        """The registers between a unit and the storage."""
        return int(self.pipeline >= 3)

    @property
    def fire_cycle(self) -> int:
        """The cycle of an instruction in which its unit's controller takes it."""
        return max(self.issue_cycles - 1, 0)

    @property
    def shortest_block(self) -> int:
        """The fewest cycles of a block of microcode: a jump, and its delay slots."""
        return 1 + DELAY_SLOTS if self.pipeline else 1

    def run_latency(self, fetches: bool = True) -> int:
        """The cycles that a run takes beyond its schedule, to fill and to empty the pipeline.

        The start is registered. Unless the host wrote the first word, that is then addressed and
        fetched. Its controls are decoded, and at the end the last guard settles.
        """
        if not self.pipeline:
            return 0
        return 1 + fetches * (1 + self.shortest_block) + DECODE_STAGES + GUARD_STAGES

    def latches_at_ram(self, pool: Pool) -> bool:
        """Whether a pool's units need latches, to take operands from a RAM and hand results to it.

        A pipeline does without, if the RAM is as quick as registers and serves a whole instruction
        at once.
        """
        if not self.ram or not pool.is_pipeline:
            return self.ram is not None
        operands = max(kind.arity for kind in pool.kinds)
        bundles = self.blocking and Kind.MUL in pool.kinds
        return bundles or self.ram.access_cycles > 1 or self.ram.read_ports < operands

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
        return self.pool_for(Kind.MUL).count if self.blocking and self.offers(Kind.MUL) else 1

    def capacities(self) -> dict[str, int]:
        """How many there are of each resource that a template can claim."""
        counts = {ISSUE: 1} | {pool.name: pool.count for pool in self.pools}
        if self.ram:
            counts |= {READ_PORT: self.ram.read_ports, WRITE_PORT: self.ram.write_ports}
        return counts


def _one_access_at_a_time(knobs: Knobs) -> bool:
    """Whether the units need only one port of a block RAM, which leaves the other to the host."""
    one_port = (knobs["storage"], knobs["read_ports"], knobs["write_ports"]) == ("ram", 1, 1)
    blocks = knobs["issue"] == "blocking" or knobs["partition"] == "field"
    return one_port and blocks and knobs["access_cycles"] >= 2 and not knobs["pipeline"]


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
    "interconnect",
    "What joins the units to a RAM's port: multiplexers, or a tri-state bus",
    OneOf(["multiplexers", "bus"]),
    "multiplexers",
    after="access_cycles",
    part=Hardware.DATAPATH,
    requires=Requirement(
        "storage=ram and pipeline=0",
        ("storage", "pipeline"),
        lambda knobs: knobs["storage"] == "ram" and not knobs["pipeline"],
    ),
)
declare(
    "host_port",
    "The RAM has a second port, as wide as the bus, for the host",
    Switch(),
    False,
    after="interconnect",
    part=Hardware.DATAPATH,
    requires=Requirement(
        "storage=ram with one read and one write port, access_cycles of 2 or more, pipeline=0,"
        " and issue=blocking or partition=field",
        ("storage", "read_ports", "write_ports", "access_cycles", "pipeline", "issue", "partition"),
        _one_access_at_a_time,
        threshold=2,
    ),
)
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
    "pipeline",
    "1: control is decoded ahead; 2: operand registers too; 3: result registers too",
    Count(0, 3),
    0,
    after="issue_cycles",
    part=Hardware.UNITS,
)
declare(
    "forwarding",
    "Results go straight to operand registers",
    Switch(),
    False,
    after="pipeline",
    part=Hardware.CONTROL,
    requires=Requirement(
        "issue=overlapped and pipeline of 2 or more",
        ("issue", "pipeline"),
        lambda knobs: knobs["issue"] == "overlapped" and knobs["pipeline"] >= 2,
        threshold=2,
    ),
)


def _usual_latch_cycles(knobs: Knobs) -> int:
    """Latches take a multiplier's loading and reduction off its loop. A RAM's units have them."""
    in_ram = knobs["storage"] == "ram" and knobs["partition"] != "multiplier"
    kind = knobs["multiplier_kind"]
    serial = takes(kind, "digit") and not takes(kind, "stages")
    long = serial and cycles_for(knobs["curve"].field.bits, knobs["digit"]) >= _LONG_PRODUCT
    return max(knobs["pipeline"] - 1, 0) if long and not in_ram else 0


declare(
    "latch_cycles",
    "Cycles to load and unload a multiplier or inverter",
    Count(0, 64),
    Derived(
        f"0, or pipeline - 1 with registers and products of {_LONG_PRODUCT} cycles or more",
        ("pipeline", "storage", "partition", "multiplier_kind", "digit", "curve"),
        _usual_latch_cycles,
    ),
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
        ("issue", "latch_cycles", "pipeline"),
        # In an outline the default is not derived yet, and may be as high as this.
        lambda knobs: (
            knobs["issue"] == "overlapped" and knobs.get("latch_cycles", knobs["pipeline"] - 1) >= 2
        ),
        threshold=3,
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
    ports = knobs["read_ports"], knobs["write_ports"], knobs["access_cycles"]
    ram = Ram(*ports, buses=knobs["interconnect"] == "bus", host_port=bool(knobs["host_port"]))
    return Timing(
        pools=pools,
        ram=ram if knobs["storage"] == "ram" else None,
        blocking=knobs["issue"] != "overlapped",
        issue_cycles=knobs["issue_cycles"] or 0,
        latch_cycles=knobs["latch_cycles"],
        latch_overlap=bool(knobs["latch_overlap"]),
        chain=bool(knobs["chain"]),
        pipeline=knobs["pipeline"],
        forwarding=bool(knobs["forwarding"]),
    )
