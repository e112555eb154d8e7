"""A multiplier with its own adders and squarers in front and behind."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace

from pyrtl import WireVector

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.ir.graph import ChainedProduct, Kind, Operation
from hwsw_explore.units.base import Controls, Latching, Unit
from hwsw_explore.units.iterative import in_mode
from hwsw_explore.units.wires import choose, delayed, gate, hold, square


@dataclass(frozen=True)
class ChainedMultiplier(Unit):
    """A multiplier `inner` with adders and squarers at its inputs and its output.

    It builds only the logic that its operations use. The operands of a chained product must all
    arrive in one cycle.
    """

    field: BinaryField
    inner: Unit

    @property
    def operations(self) -> tuple[Kind, ...]:
        return self.inner.operations

    @property
    def pipeline_cycles(self) -> int:
        return self.inner.pipeline_cycles

    @property
    def reads_in_place(self) -> bool:
        return self.inner.reads_in_place

    def cells(self, kinds: Collection[Operation]) -> int:
        return self.inner.cells(kinds)

    def compute_cycles(self, kind: Kind) -> int:
        return self.inner.compute_cycles(kind)

    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        forms = [form for form in controls.modes if isinstance(form, ChainedProduct)]

        def when(test: Callable[[ChainedProduct], object]) -> WireVector | None:
            chosen = [form for form in forms if test(form)]
            return in_mode(controls, *chosen) if chosen else None

        def factor(position: int) -> WireVector:
            value = controls.operands[position]
            if (sums := when(lambda form: form.sums[position])) is not None:
                value = value ^ gate(
                    sums, controls.operands[ChainedProduct.FIRST_SUMMAND + position]
                )
            for done in range(max(form.squarings[position] for form in forms)):
                squaring = [form for form in forms if form.squarings[position] > done]
                value = choose(in_mode(controls, *squaring), square(self.field, value), value)
            return value

        if not forms:
            return self.inner.build(controls, latching, name)
        kinds = dict.fromkeys(map(_inner_kind, controls.modes))
        modes: dict[Operation, WireVector] = {
            kind: in_mode(controls, *(each for each in controls.modes if _inner_kind(each) is kind))
            for kind in kinds
        }
        arity = max(kind.arity for kind in kinds)
        operands = [factor(0), factor(1), *controls.operands[2:arity]]
        plain = replace(controls, operands=operands, loads=controls.loads[:arity], modes=modes)
        result = self.inner.build(plain, latching, name)

        squares = when(lambda form: form.squares)
        if squares is None:
            return result
        # The mode is gone by the time that a delayed or latched result comes out.
        squares = delayed(f"{name}_squares", squares, self.pipeline_cycles)
        if latching.output:
            finishes = delayed(f"{name}_finishes", controls.last, self.pipeline_cycles)
            squares = hold(f"{name}_squared", finishes, squares)
        return choose(squares, square(self.field, result), result)


def _inner_kind(operation: Operation) -> Kind:
    return Kind.MAC if isinstance(operation, ChainedProduct) and operation.adds else operation.core
