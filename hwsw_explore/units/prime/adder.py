"""The modular adder."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyrtl import Const, WireVector

from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Controls
from hwsw_explore.units.iterative import in_mode
from hwsw_explore.units.prime.base import PrimeUnit
from hwsw_explore.units.prime.stages import Stager
from hwsw_explore.units.prime.sums import corrected_sum
from hwsw_explore.units.wires import choose, hold, resize, zeros


@dataclass(frozen=True)
class ModularAdder(PrimeUnit):
    """An adder and subtracter modulo p, or if `lazy` modulo 2p, that starts a sum in every cycle.

    It also reduces a number below 2p to one below p.
    """

    adder_stages: int

    operations = (Kind.ADD, Kind.SUB, Kind.REDUCE)

    @property
    def pipeline_cycles(self) -> int:
        return self.adder_stages - 1

    def compute_cycles(self, kind: Kind) -> int:
        return 1

    def datapath(
        self, controls: Controls, latched: bool, name: str, registers: Sequence[int]
    ) -> tuple[WireVector, Stager]:
        operands, bound = controls.operands, self.representation.bound
        bits = self.representation.register_bits + 1
        if latched:
            loads = zip("ab", controls.loads, operands, strict=False)
            operands = [hold(f"{name}_{letter}", load, value) for letter, load, value in loads]
        a, b = (resize(each, bits) for each in (operands[0], operands[-1]))
        subtracts, reduces = in_mode(controls, Kind.SUB), in_mode(controls, Kind.REDUCE)
        up, down, once = (Const(n % (1 << bits), bits) for n in (bound, -bound, -self.field.prime))
        b = choose(subtracts, ~b, choose(reduces, zeros(bits), b))
        correction = choose(subtracts, up, choose(reduces, once, down))
        stager = Stager(name, {"last": controls.last}, registers)
        return corrected_sum(stager, a, b, correction, subtracts), stager
