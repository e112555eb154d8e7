"""The interface of an operation: its inputs, its program, and its reference function."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import ClassVar

from hwsw_explore.algebra.curve import Curve, Element
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic
from hwsw_explore.algorithms.methods.base import Output
from hwsw_explore.algorithms.recoding.expansion import Expansion
from hwsw_explore.ir.program import Program
from hwsw_explore.knobs import Knobs


@dataclass(frozen=True)
class Arguments:
    """The inputs of a run beside its scalar and its point. Each design reads only those it takes.

    Attributes:
        digest: The number in a digest's leftmost bits, as many as the order has.
        blinding, random_z: The random bits of those countermeasures.
    """

    digest: int = 0
    nonce: int = field(default=0, repr=False)
    signature: tuple[int, int] = (0, 0)
    blinding: int = 0
    random_z: int = 1


@dataclass(frozen=True)
class CurveOperation(ABC):
    """An operation on a curve, with or without `validation` of the point that it is given."""

    curve: Curve
    validation: bool
    blinded: bool = False

    #: The inputs that a user gives.
    takes: ClassVar[tuple[str, ...]]
    #: The coordinates that it needs of a multiple. None leaves that to the knob `output`.
    output: ClassVar[Output | None] = None
    #: Whether the program works its scalars out itself, modulo the order.
    computes_scalars: ClassVar[bool] = False
    #: Whether a run that gives no result is an answer, and not an error.
    may_turn_down: ClassVar[bool] = True

    @classmethod
    @abstractmethod
    def check(cls, knobs: Knobs) -> None:
        """Raise `InfeasibleError` if the operation does not suit the curve or the method."""

    @abstractmethod
    def expansion(self, bits: int, blinding: int, fixed_base: bool) -> Expansion:
        """What is done to a scalar of so many bits, with so many bits of blinding."""

    @abstractmethod
    def program(self, product: Program, arithmetic: Arithmetic) -> Program:
        """The operation's program, around the one that multiplies a point by a scalar."""

    @property
    def is_x25519(self) -> bool:
        """Whether its scalar, point and result are the byte strings of RFC 7748."""
        return False

    def decoded(self, coordinates: Element) -> Element:
        """A point's coordinates as the program takes them."""
        return coordinates

    def integers(self, scalar: int, arguments: Arguments) -> dict[str, int]:
        """The values of the program's inputs that are no field elements."""
        return {}

    def scalars(self, scalar: int, arguments: Arguments) -> tuple[int, ...]:
        """What the program multiplies by, in order, before any expansion."""
        return (scalar,)

    @abstractmethod
    def reference(self, scalar: int, point: Element, arguments: Arguments) -> tuple[int, ...]:
        """The result by the group law and the standard. There is none if the input is refused."""
