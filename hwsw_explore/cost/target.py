"""Targets: the constants of an FPGA family or a cell library, read from data files."""

from dataclasses import dataclass
from math import sqrt

#: The one FPGA family that has a router. Every other is a family of `synth_xilinx`.
ECP5 = "ecp5"


@dataclass(frozen=True)
class Delays:
    """The delays of a path, in nanoseconds.

    Attributes:
        register: A flip-flop's clock-to-output and setup times, and on an FPGA the last wire.
        level: One look-up table with its wire, or one two-input AND gate.
        fanout_doubling: What each doubling of a signal's loads adds.
    """

    register: float
    level: float
    fanout_doubling: float


@dataclass(frozen=True)
class Factors:
    """The area that synthesis gives each kind of logic, as a multiple of our own mapping's.

    Attributes:
        units: The arithmetic units.
        multiplexers: Those around registers, and those within a RAM that is built of flip-flops.
        ports: The multiplexers around a RAM's ports.
        control: The controllers, the sequencer, the guards and the bus slave.
        rom: A program that is built as logic.
    """

    units: float
    multiplexers: float
    ports: float
    control: float
    rom: float


@dataclass(frozen=True)
class LutRam:
    """A RAM primitive that is made of look-up tables, with one write port.

    Attributes:
        depth, width, reads: Its words, the bits of each, and its read ports.
        luts: The look-up tables that it takes.
        weight: Synthesis builds a memory in the way of least weight. A flip-flop weighs 1.
    """

    depth: int
    width: int
    reads: int
    luts: int
    weight: float


@dataclass(frozen=True)
class BlockRam:
    """An FPGA's block of RAM.

    Attributes:
        bits, width: Its capacity, and its widest word.
        luts: What it counts for in `area`.
        weight: As for `LutRam`.
        read_ns: How much later than a flip-flop's its output is steady.
        dual_port_width: Its widest word when two ports of unlike widths write, if not `width`.
    """

    bits: int
    width: int
    luts: int
    weight: float
    read_ns: float
    dual_port_width: int = 0


@dataclass(frozen=True)
class Dsp:
    """An FPGA's multiplier block.

    Attributes:
        bits: The widths of the two unsigned factors that it takes, the wider first.
        luts: What it counts for in `area`.
        ns: The delay from a factor to the product, with the wires to and from the block.
    """

    bits: tuple[int, int]
    luts: int
    ns: float


@dataclass(frozen=True)
class Fabric:
    """An FPGA family.

    Attributes:
        family: Yosys's name for it.
        slices_per_lut, slices_per_flip_flop: `slices` is the sum of these two products, or what
            the flip-flops alone need at `flip_flops_per_slice`, if that is more.
        stored_bit_luts: What a flip-flop that stands in for a memory's bit counts for in `area`.
        wire_growth: A component of n look-up tables has 1 + wire_growth * sqrt(n) times the
            `Delays` of a small one, since its wires are longer.
        carry_ns: What a counter or a comparison in the control adds for its carry chain.
        bus_buffers: Whether it has tri-state buffers, so that a bus takes no look-up tables.
        keep_hierarchy: Whether the Verilog tells Yosys to keep each component and each layer of
            look-up tables apart, so that its default script maps as we do.
        dsp: Its multiplier block, if it has any.
        chain_levels, chain_bit_levels: The delay of a sum in the data path, in multiples of
            `Delays.level`: into and out of its carry chain, and for each place on the way. The
            defaults are those of the Artix-7.
    """

    family: str
    lut_inputs: int
    flip_flops_per_slice: int
    slices_per_lut: float
    slices_per_flip_flop: float
    stored_bit_luts: float
    block_ram: BlockRam
    lut_rams: tuple[LutRam, ...]
    wire_growth: float = 0.0
    carry_ns: float = 0.0
    bus_buffers: bool = False
    keep_hierarchy: bool = False
    dsp: Dsp | None = None
    chain_levels: float = 1.666
    chain_bit_levels: float = 0.08

    def wire_stretch(self, luts: float) -> float:
        """The factor on the delays of a component of this size."""
        return 1 + self.wire_growth * sqrt(luts)

    @property
    def has_default_flow(self) -> bool:
        """Whether `keep_hierarchy` applies. The ECP5 and tri-state buffers need our own scripts."""
        return self.keep_hierarchy and self.family != ECP5 and not self.bus_buffers


@dataclass(frozen=True)
class Cells:
    """A standard-cell library: sizes in gate equivalents, delays as multiples of an AND gate's.

    `buffered_doubling` is the nanoseconds for each doubling of the loads on a select line, or on
    a net between components. Those get a tree of buffers, which is quicker than fan-out in logic.
    """

    and_ge: float
    xor_ge: float
    mux_ge: float
    flip_flop_ge: float
    xor_levels: float
    mux_levels: float
    buffered_doubling: float


@dataclass(frozen=True)
class Energy:
    """The constants of the power estimate, each for one gate equivalent.

    Attributes:
        switching_fj: Femtojoules in a cycle in which its logic is active.
        clock_fj: Femtojoules in every cycle, if it is part of a flip-flop.
        leakage_nw: Nanowatts at all times.
    """

    switching_fj: float
    clock_fj: float
    leakage_nw: float


@dataclass(frozen=True)
class Target:
    """A technology for which designs are priced. Only one with `Cells` may have `energy`."""

    name: str
    description: str
    technology: Fabric | Cells
    delays: Delays
    factors: Factors
    energy: Energy | None

    @property
    def has_bus_buffers(self) -> bool:
        return isinstance(self.technology, Fabric) and self.technology.bus_buffers

    @property
    def has_open_chains(self) -> bool:
        """Whether logic can merge into the look-up tables of a carry chain, as at Xilinx."""
        return isinstance(self.technology, Fabric) and self.technology.family != ECP5

    @property
    def dsp_bits(self) -> tuple[int, int] | None:
        """The widths of the unsigned factors of one DSP block, or None if there are no blocks."""
        fabric = self.technology
        return fabric.dsp.bits if isinstance(fabric, Fabric) and fabric.dsp else None

    @property
    def kept_lut_inputs(self) -> int:
        """The size of the look-up tables whose layers the Verilog keeps apart, or else 0."""
        fabric = self.technology
        return fabric.lut_inputs if isinstance(fabric, Fabric) and fabric.has_default_flow else 0

    @property
    def has_router(self) -> bool:
        return isinstance(self.technology, Fabric) and self.technology.family == ECP5
