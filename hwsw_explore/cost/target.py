"""Targets: the constants of an FPGA family or a cell library, read from data files."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Delays:
    """In nanoseconds. `level` is one look-up table with its wire, or one two-input gate."""

    register: float
    level: float
    fanout_doubling: float


@dataclass(frozen=True)
class Factors:
    """What synthesis makes of each kind of logic, as a multiple of our own mapping."""

    units: float
    multiplexers: float
    ports: float
    control: float
    rom: float


@dataclass(frozen=True)
class LutRam:
    """A primitive with one write port. Synthesis builds a memory in the way of least `weight`."""

    depth: int
    width: int
    reads: int
    luts: int
    weight: float


@dataclass(frozen=True)
class BlockRam:
    """`luts` is what a block counts for in `area`, and `read_ns` its delay beyond a register's."""

    bits: int
    width: int
    luts: int
    weight: float
    read_ns: float


@dataclass(frozen=True)
class Fabric:
    """An FPGA family. `family` is Yosys's name for it."""

    family: str
    lut_inputs: int
    flip_flops_per_slice: int
    slices_per_lut: float
    slices_per_flip_flop: float
    stored_bit_luts: float
    block_ram: BlockRam
    lut_rams: tuple[LutRam, ...]


@dataclass(frozen=True)
class Cells:
    """A standard-cell library: sizes in gate equivalents, delays as multiples of an AND gate's.

    `buffered_doubling` is the nanoseconds for each doubling of the loads on a select line or an
    enable. Those get a tree of buffers, which is quicker than fan-out within logic.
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
    """Femtojoules per gate equivalent and cycle, and leakage in nanowatts per gate equivalent."""

    switching_fj: float
    clock_fj: float
    leakage_nw: float


@dataclass(frozen=True)
class Target:
    name: str
    description: str
    technology: Fabric | Cells
    delays: Delays
    factors: Factors
    energy: Energy | None
