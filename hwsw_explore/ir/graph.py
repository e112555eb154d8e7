"""Values, field operations, and straight-line blocks of them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import ClassVar

from hwsw_explore.errors import CheckError


class Kind(StrEnum):
    """The kinds of operation. Formulae use the first five, and lowering makes the next four.

    The others are on integers, and a block has either only those or none. Their products are
    modulo the group's order, and their second factor may be above that.
    """

    ADD = "add"
    SUB = "sub"  # never in characteristic 2, where it is ADD
    MUL = "mul"
    SQR = "sqr"
    INV = "inv"
    MAC = "mac"  # a * b + c
    DIV = "div"  # b / a: the divisor comes first, as in INV
    SCALE = "scale"  # a * b, for a constant b of at most SCALE_BITS
    REDUCE = "reduce"  # a number below twice the prime, brought below the prime
    ORDER_MUL = "order_mul"
    ORDER_MAC = "order_mac"
    ORDER_INV = "order_inv"
    XOR = "xor"
    IS_ZERO = "is_zero"  # 1 for 0, else 0
    SCALAR = "scalar"  # a copy, whose operand the scalar loop takes as its next scalar

    @property
    def on_integers(self) -> bool:
        return self in _ON_INTEGERS

    @property
    def arity(self) -> int:
        return _ARITIES.get(self, 2)

    @property
    def commutes(self) -> bool:
        """Whether the first two operands may change places."""
        return self in _COMMUTATIVE

    @property
    def is_additive(self) -> bool:
        """Whether it is an adder's operation."""
        return self in _ADDITIVE

    @property
    def core(self) -> "Kind":
        """The kind that decides the operation's unit and timing: MUL for a chained product."""
        return self


_ARITIES = {Kind.SQR: 1, Kind.INV: 1, Kind.MAC: 3, Kind.REDUCE: 1}
_ARITIES |= {Kind.ORDER_MAC: 3, Kind.ORDER_INV: 1, Kind.IS_ZERO: 1, Kind.SCALAR: 1}
_ON_INTEGERS = {Kind.ORDER_MUL, Kind.ORDER_MAC, Kind.ORDER_INV, Kind.XOR, Kind.IS_ZERO, Kind.SCALAR}
_COMMUTATIVE = {Kind.ADD, Kind.MUL, Kind.MAC}
_ADDITIVE = {Kind.ADD, Kind.SUB, Kind.REDUCE}
#: Enough for the constants of Curve25519 and Curve448.
SCALE_BITS = 17


@dataclass(frozen=True, slots=True)
class ChainedProduct:
    """A product with sums and squarings chained to it, which a multiplier does as one operation.

    The operands are (a, b, c, a2, b2), less unused ones at the end. Each factor is first summed
    with a2 or b2 if `sums` says so, and then squared `squarings` times. With `adds`, c is added to
    the product. With `squares`, the result is squared last.

    >>> print(ChainedProduct(sums=(True, False), squarings=(1, 0), adds=True))
    [(a+a2)^2*b+c]
    """

    sums: tuple[bool, bool] = (False, False)
    squarings: tuple[int, int] = (0, 0)
    adds: bool = False
    squares: bool = False

    MAX_SQUARINGS: ClassVar[int] = 2
    FIRST_SUMMAND: ClassVar[int] = 3
    commutes: ClassVar[bool] = False
    is_additive: ClassVar[bool] = False
    on_integers: ClassVar[bool] = False
    core: ClassVar[Kind] = Kind.MUL

    @property
    def arity(self) -> int:
        return 5 if self.sums[1] else 4 if self.sums[0] else 3 if self.adds else 2

    def __str__(self) -> str:
        factors = (
            (f"({letter}+{letter}2)" if sums else letter)
            + (f"^{1 << squarings}" if squarings else "")
            for letter, sums, squarings in zip("ab", self.sums, self.squarings, strict=True)
        )
        product = "*".join(factors) + "+c" * self.adds
        return f"[({product})^2]" if self.squares else f"[{product}]"


Operation = Kind | ChainedProduct


@dataclass(frozen=True, slots=True)
class Input:
    """A named value as it is when the block starts: a formula's argument or a program's state."""

    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True, slots=True)
class Parameter:
    """A constant of the curve, by name."""

    name: str

    def __str__(self) -> str:
        return f"${self.name}"


@dataclass(frozen=True, slots=True)
class Literal:
    """A field element that is known when the hardware is generated.

    In a formula for prime fields it is any whole number from 0 up, until constants are folded.
    """

    value: int

    def __str__(self) -> str:
        return str(self.value) if self.value < 2 else hex(self.value)


@dataclass(frozen=True, slots=True)
class Temp:
    """The result of the block's operation number `index`."""

    index: int

    def __str__(self) -> str:
        return f"%{self.index}"


@dataclass(frozen=True, slots=True)
class ConstantTable:
    """One of some field elements that are known beforehand, chosen by the digit's entry."""

    values: tuple[int, ...]

    def __str__(self) -> str:
        return f"rom({Literal(self.values[0])}, ..)"


Atom = Input | Parameter | Literal | ConstantTable | Temp


@dataclass(frozen=True, slots=True)
class Select:
    """An operand's choice between two values, by the select bit of the scalar's digit."""

    if_clear: Atom
    if_set: Atom

    def __str__(self) -> str:
        return f"select({self.if_clear}, {self.if_set})"


@dataclass(frozen=True, slots=True)
class Lookup:
    """One element of an array of state, chosen by the digit's entry."""

    elements: tuple[Input, ...]

    def __str__(self) -> str:
        return f"lookup({self.elements[0]} .. {self.elements[-1]})"


Value = Atom | Select | Lookup
ZERO, ONE = Literal(0), Literal(1)


def atoms(value: Value) -> tuple[Atom, ...]:
    """Every value that `value` may stand for."""
    if isinstance(value, Select):
        return value.if_clear, value.if_set
    return value.elements if isinstance(value, Lookup) else (value,)


@dataclass(frozen=True, slots=True)
class Origin:
    """The source of an operation: a file and line, and the name that the line assigns."""

    file: str = ""
    line: int = 0
    target: str = ""

    def __str__(self) -> str:
        return f"{self.target} ({self.file}:{self.line})" if self.file else self.target


#: Two guards with status bits of their own. INVALID fires on a value that is not zero, and every
#: other guard on zero.
INVALID = "the input is not on the curve"
IDENTITY = "the result is the identity"


@dataclass(frozen=True, slots=True)
class Op:
    """One field operation.

    `step` is its time step in a written schedule. A `guard` is a zero test of the first operand
    that sets a status bit, and its text is the cause that the user is told. Without one, the
    inverse of zero may be any value.
    """

    kind: Operation
    operands: tuple[Value, ...]
    origin: Origin = Origin()
    step: int = 0
    guard: str | None = None

    @property
    def reads_digit(self) -> bool:
        return any(isinstance(each, Select | Lookup | ConstantTable) for each in self.operands)

    @property
    def looks_up(self) -> bool:
        """Whether it depends on the digit's entry. Until lowering, only a copy does."""
        return any(isinstance(each, Lookup | ConstantTable) for each in self.operands)

    def __str__(self) -> str:
        text = f"{self.kind} {', '.join(map(str, self.operands))}"
        marks = {INVALID: "invalid unless zero", IDENTITY: "identity if zero"}
        return f"{text} [{marks.get(self.guard, 'guard')}]" if self.guard else text


@dataclass(frozen=True)
class Block:
    """A basic block: operations in dependence order, and the values of its named outputs.

    In a written schedule, the block's next iteration may begin together with `restart_step`.
    """

    name: str
    ops: tuple[Op, ...] = ()
    outputs: tuple[tuple[str, Value], ...] = ()
    restart_step: int | None = None

    def __hash__(self) -> int:
        # Blocks are the keys of many caches, and hashing every operation would be slow.
        return hash((self.name, len(self.ops)))

    def uses(self) -> Iterator[Atom]:
        """Each mention of a value, as an operand or as an output."""
        for op in self.ops:
            for operand in op.operands:
                yield from atoms(operand)
        for _, value in self.outputs:
            yield from atoms(value)

    def reads(self) -> set[str]:
        return {atom.name for atom in self.uses() if isinstance(atom, Input)}

    def writes(self) -> set[str]:
        return {name for name, _ in self.outputs}

    def selects(self) -> bool:
        """Whether any operation depends on the digit's select bit."""
        return any(isinstance(operand, Select) for op in self.ops for operand in op.operands)

    def looks_up(self) -> bool:
        return any(op.looks_up for op in self.ops)

    @property
    def on_integers(self) -> bool:
        """Whether it works modulo the group's order, and not in the field."""
        return bool(self.ops) and self.ops[0].kind.on_integers

    def loads_scalar(self) -> bool:
        return self.on_integers and any(op.kind is Kind.SCALAR for op in self.ops)

    def without_steps(self) -> "Block":
        return Block(self.name, tuple(replace(op, step=0) for op in self.ops), self.outputs)

    def counts(self) -> Counter[Operation]:
        return Counter(op.kind for op in self.ops)

    def check(self) -> None:
        """Raise `CheckError` unless the block is well formed."""
        for index, op in enumerate(self.ops):
            if len(op.operands) != op.kind.arity:
                raise CheckError(f"{self.name}: %{index} needs {op.kind.arity} operands\n{self}")
            for atom in (atom for operand in op.operands for atom in atoms(operand)):
                if isinstance(atom, Temp) and not (
                    0 <= atom.index < index and self.ops[atom.index].step <= op.step
                ):
                    raise CheckError(f"{self.name}: %{index} reads {atom} too early\n{self}")
        if len({op.kind.on_integers for op in self.ops}) > 1:
            raise CheckError(f"{self.name} mixes integers and field elements\n{self}")
        if len(self.writes()) != len(self.outputs):
            raise CheckError(f"{self.name}: an output is assigned twice\n{self}")
        if any(isinstance(atom, Temp) and atom.index >= len(self.ops) for atom in self.uses()):
            raise CheckError(f"{self.name}: an output is never computed\n{self}")

    def __str__(self) -> str:
        lines = [f"  %{index} = {op}" for index, op in enumerate(self.ops)]
        lines += [f"  {name} <- {value}" for name, value in self.outputs]
        return "\n".join([f"{self.name}:", *lines])
