"""Building blocks of operations, and rewriting them with a rule."""

from collections.abc import Callable, Container, Mapping
from dataclasses import replace

from hwsw_explore.errors import CheckError
from hwsw_explore.ir.graph import (
    ZERO,
    Atom,
    Block,
    Input,
    Kind,
    Lookup,
    Op,
    Operation,
    Origin,
    Select,
    Temp,
    Value,
)


class Builder:
    """A block under construction. `emit` gives each operation the current `origin` and `step`.

    >>> builder = Builder()
    >>> square = builder.emit(Kind.SQR, Input("x"))
    >>> print(builder.finish("example", {"y": builder.emit(Kind.ADD, square, Input("x"))}))
    example:
      %0 = sqr x
      %1 = add %0, x
      y <- %1
    """

    def __init__(self, origin: Origin | None = None) -> None:
        self.ops: list[Op] = []
        self.origin = origin or Origin()
        self.step = 0

    def append(self, op: Op) -> Temp:
        self.ops.append(op)
        return Temp(len(self.ops) - 1)

    def emit(self, kind: Operation, *operands: Value) -> Temp:
        return self.append(Op(kind, operands, self.origin, self.step))

    def copy(self, value: Value) -> Temp:
        return self.emit(Kind.ADD, value, ZERO)

    def test(self, value: Value, guard: str) -> None:
        """Add a guard on `value`. It rides on a copy of the value, whose result nothing reads."""
        self.append(Op(Kind.ADD, (value, ZERO), self.origin, self.step, guard))

    def inline(self, block: Block, arguments: Mapping[str, Value]) -> dict[str, Value]:
        """Copy `block` in, with its steps after the current one, and return its outputs."""
        first_step = self.step
        known: dict[Atom, Value] = {Input(name): value for name, value in arguments.items()}
        for index, op in enumerate(block.ops):
            operands = tuple(substitute(operand, known) for operand in op.operands)
            moved = replace(op, operands=operands, step=first_step + op.step)
            known[Temp(index)] = self.append(moved)
            self.step = max(self.step, moved.step)
        return {name: substitute(value, known) for name, value in block.outputs}

    def finish(
        self, name: str, outputs: Mapping[str, Value], restart_step: int | None = None
    ) -> Block:
        block = Block(name, tuple(self.ops), tuple(outputs.items()), restart_step)
        block.check()
        return block


def select(if_clear: Value, if_set: Value) -> Value:
    """The choice between two values. A digit has one select bit, so nested choices collapse."""
    low = if_clear.if_clear if isinstance(if_clear, Select) else if_clear
    high = if_set.if_set if isinstance(if_set, Select) else if_set
    if isinstance(low, Lookup) or isinstance(high, Lookup):
        raise CheckError("an element of an array must be copied before it is selected")
    return low if low == high else Select(low, high)


def substitute(value: Value, known: Mapping[Atom, Value]) -> Value:
    """Replace each atom of `value` as `known` says."""
    if isinstance(value, Select):
        return select(substitute(value.if_clear, known), substitute(value.if_set, known))
    if isinstance(value, Lookup):
        if any(element in known for element in value.elements):
            raise CheckError(f"{value} is read in a block that writes it")
        return value
    if isinstance(value, Temp) and value not in known:
        raise CheckError(f"{value} is used, but its operation was dropped")
    return known.get(value, value)


Rule = Callable[[Builder, int, Op], Value]


def keep(builder: Builder, _: int, op: Op) -> Value:
    """The rule that leaves an operation as it is."""
    return builder.append(op)


def rewrite(
    block: Block,
    rule: Rule = keep,
    known: Mapping[Atom, Value] | None = None,
    drop: Container[int] = (),
) -> Block:
    """A checked copy of `block` in which `rule` has replaced each operation.

    The rule gets the builder, the operation's old index, and the operation with its operands
    renamed. It returns the value that stands for the result. `known` replaces atoms throughout, and
    the operations whose indices are in `drop` are left out.
    """
    builder = Builder()
    renamed = dict(known or {})
    for index, op in enumerate(block.ops):
        if index in drop:
            continue
        builder.origin, builder.step = op.origin, op.step
        operands = tuple(substitute(operand, renamed) for operand in op.operands)
        current = Op(op.kind, operands, op.origin, op.step, op.guard)
        renamed[Temp(index)] = rule(builder, index, current)
    outputs = {name: substitute(value, renamed) for name, value in block.outputs}
    return builder.finish(block.name, outputs, block.restart_step)
