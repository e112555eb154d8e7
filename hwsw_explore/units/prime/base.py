"""What the units of a prime field share: their bounds, and their pipelines."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import pyrtl
from pyrtl import Const, WireVector

from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.algebra.residues import Residues
from hwsw_explore.ir.graph import Operation
from hwsw_explore.netlist.quick import QuickBlock
from hwsw_explore.units.base import Controls, Latching, Unit
from hwsw_explore.units.prime.stages import Stager, place_registers
from hwsw_explore.units.wires import hold


@dataclass(frozen=True)
class PrimeUnit(Unit):
    """A pipelined unit whose operands and results are below p, or if `lazy` below 2p.

    Each proves that bound as it is built, from the largest value that each of its sums can have.
    """

    field: PrimeField
    lazy: bool

    field_type = PrimeField

    @property
    def representation(self) -> Residues:
        return Residues(self.field, lazy=self.lazy)

    @property
    def is_pipeline(self) -> bool:
        return True

    @abstractmethod
    def datapath(
        self, controls: Controls, latched: bool, name: str, registers: Sequence[int]
    ) -> tuple[WireVector, Stager]:
        """Build the logic, with so many `registers` behind each of its layers."""

    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        registers = _registers(self, tuple(controls.modes), latching.inputs)
        result, stager = self.datapath(controls, latching.inputs, name, registers)
        assert stager.time == self.pipeline_cycles
        return hold(f"{name}_output", stager.strobe("last"), result) if latching.output else result


@lru_cache(maxsize=64)
def _registers(unit: PrimeUnit, kinds: tuple[Operation, ...], latched: bool) -> list[int]:
    """Where the pipeline's registers go, found from a copy of the unit that has none."""
    arity, bits = max(kind.arity for kind in kinds), unit.representation.register_bits
    with pyrtl.set_working_block(QuickBlock(), no_sanity_check=True):
        strobe = WireVector(1)
        modes = dict.fromkeys(kinds, strobe if len(kinds) > 1 else Const(1, 1))
        operands = [WireVector(bits) for _ in range(arity)]
        controls = Controls(operands, [strobe] * arity, strobe, strobe, modes)
        _, stager = unit.datapath(controls, latched, "trial", ())
    return place_registers(stager.layers, unit.pipeline_cycles - stager.time)
