"""A coordinate system and its group formulae."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import StrEnum
from functools import cached_property
from itertools import chain, product
from typing import Any

from hwsw_explore.algebra.curve import Curve, CurveForm
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.expression import Expression, InfixRun, Name, Power, evaluate, number_text
from hwsw_explore.ir.graph import Block, Literal, Origin, Value

Point = tuple[Value, ...]


class Role(StrEnum):
    """The group operation of a formula. Points are in the set's coordinates, or called affine."""

    FROM_AFFINE = "from_affine"  # affine P -> P
    TO_AFFINE = "to_affine"  # P -> affine P
    DOUBLE = "double"  # P -> 2P
    ADD = "add"  # P, Q -> P + Q
    MIXED_ADD = "mixed_add"  # P, affine Q -> P + Q
    LADDER_START = "ladder_start"  # affine P -> P, 2P
    LADDER_STEP = "ladder_step"  # P, Q, affine Q - P -> P + Q, 2Q
    LADDER_RECOVER = "ladder_recover"  # P, Q, affine Q - P -> affine P


class Form(StrEnum):
    """The coordinates in which a formula takes or returns a point: the set's own, or affine."""

    OWN = "own"
    AFFINE = "affine"


# The forms of each role's arguments and results.
SIGNATURES: Mapping[Role, tuple[tuple[Form, ...], tuple[Form, ...]]] = {
    Role.FROM_AFFINE: ((Form.AFFINE,), (Form.OWN,)),
    Role.TO_AFFINE: ((Form.OWN,), (Form.AFFINE,)),
    Role.DOUBLE: ((Form.OWN,), (Form.OWN,)),
    Role.ADD: ((Form.OWN, Form.OWN), (Form.OWN,)),
    Role.MIXED_ADD: ((Form.OWN, Form.AFFINE), (Form.OWN,)),
    Role.LADDER_START: ((Form.AFFINE,), (Form.OWN, Form.OWN)),
    Role.LADDER_STEP: ((Form.OWN, Form.OWN, Form.AFFINE), (Form.OWN, Form.OWN)),
    Role.LADDER_RECOVER: ((Form.OWN, Form.OWN, Form.AFFINE), (Form.AFFINE,)),
}
CONVERSIONS = (Role.FROM_AFFINE, Role.TO_AFFINE)
LADDER = (Role.LADDER_START, Role.LADDER_STEP, Role.LADDER_RECOVER)


@dataclass(frozen=True)
class Formula:
    """One group formula: a block, and the names of the coordinates that it takes and returns.

    Affine coordinates are (x, y), or (u0, .., v0, ..) for a divisor. `fails_when` says in words
    which inputs make the formula invert zero. `heading` is its place, if it is from a file.
    """

    role: Role
    block: Block
    arguments: tuple[tuple[str, ...], ...]
    results: tuple[tuple[str, ...], ...]
    fails_when: str = ""
    heading: Origin = field(default=Origin(), compare=False)

    def apply(self, builder: Builder, *points: Sequence[Value]) -> tuple[Point, ...]:
        """Copy the formula into `builder`, applied to `points`."""
        bound = dict(zip(chain(*self.arguments), chain(*points), strict=True))
        outputs = builder.inline(self.block, bound)
        return tuple(tuple(outputs[name] for name in names) for names in self.results)


@dataclass(frozen=True)
class FormulaSet:
    """Formulae that share one coordinate system.

    `requires` holds the curve coefficients that the formulae take for granted, which in a prime
    field are whole numbers of either sign. `relations` holds those that must follow from others, as
    in h1 = h2. Every set that has `double` also has `from_affine` and `to_affine`, even where they
    only rename.
    `constants` defines further curve constants, each from the coefficients and earlier ones.
    `definitions` says what the coordinates mean, as in X = x*Z, in an order that can be evaluated.
    `shared` names the coordinates that the two points of a ladder have in common. `form` is that
    of the curves that the set is for. `identity` has the identity's coordinates, if declared.
    """

    name: str
    source: str
    genus: int
    coordinates: tuple[str, ...]
    requires: tuple[tuple[str, int], ...]
    formulas: tuple[Formula, ...]
    constants: tuple[tuple[str, Expression], ...] = ()
    definitions: tuple[tuple[str, Expression], ...] = ()
    shared: tuple[str, ...] = ()
    form: CurveForm = CurveForm.BINARY
    relations: tuple[tuple[str, Expression], ...] = ()
    identity: tuple[int, ...] = ()

    @property
    def by_role(self) -> Mapping[Role, Formula]:
        return {formula.role: formula for formula in self.formulas}

    @property
    def conditions(self) -> tuple[str, ...]:
        """What the set requires of a curve, as a formula file writes it."""
        numbers = ((name, coefficient_text(value, self.form)) for name, value in self.requires)
        return tuple(f"{name} = {value}" for name, value in (*numbers, *self.relations))

    @property
    def is_affine(self) -> bool:
        """Whether the conversions are identities, so that `add` takes an affine point as it is."""
        return self.coordinates == affine_names(self.genus)

    @property
    def denominators(self) -> tuple[str, ...]:
        """The coordinates, such as Z, that may have any value but zero."""
        bound = {*affine_names(self.genus), *dict(self.definitions)}
        return tuple(name for name in self.coordinates if name not in bound)

    @property
    def implicit(self) -> dict[str, Expression]:
        """The denominators that are no coordinates, each as a quotient of two that are."""
        named = (*affine_names(self.genus), *coefficient_names(self.genus, self.form))
        powers = implicit_powers(
            dict(self.definitions), (*self.coordinates, *named, *dict(self.constants))
        )
        return {
            name: InfixRun(Name(higher), (("/", Name(lower)),))
            for name, (lower, higher, _) in powers.items()
        }

    @property
    def x_as_quotient(self) -> tuple[str, str] | None:
        """The coordinates X and Z for which the set defines X = x*Z, if it has such a pair."""
        return self._as_quotient("x")

    @property
    def is_homogeneous(self) -> bool:
        """Whether the coordinates are x*Z, y*Z and Z, in this order."""
        if len(self.coordinates) != 3:
            return False
        x, y, z = self.coordinates
        return (self._as_quotient("x"), self._as_quotient("y")) == ((x, z), (y, z))

    def _as_quotient(self, affine: str) -> tuple[str, str] | None:
        for (name, meaning), z in product(self.definitions, self.denominators):
            orders = (affine, z), (z, affine)
            if meaning in [InfixRun(Name(a), (("*", Name(b)),)) for a, b in orders]:
                return name, z
        return None

    @cached_property
    def _hash(self) -> int:
        return hash(tuple(self.__getstate__().values()))

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, Any]:
        # The hash stays behind: strings hash differently in another process.
        return {each.name: getattr(self, each.name) for each in fields(self)}


def implicit_powers(
    definitions: Mapping[str, Expression], known: Container[str]
) -> dict[str, tuple[str, str, int]]:
    """Each name that is not `known`, but of which two coordinates are consecutive powers.

    XYZZ coordinates keep ZZ = Z^2 and ZZZ = Z^3 but not Z, which gives `{"Z": ("ZZ", "ZZZ", 2)}`.
    """
    powers = {
        (each.base.text, each.exponent): name
        for name, each in definitions.items()
        if isinstance(each, Power) and isinstance(each.base, Name) and each.base.text not in known
    }
    return {
        base: (lower, powers[base, exponent + 1], exponent)
        for (base, exponent), lower in powers.items()
        if (base, exponent + 1) in powers
    }


def affine_names(genus: int) -> tuple[str, ...]:
    """The names of a point's or a divisor's affine coordinates, in their order."""
    if genus == 1:
        return ("x", "y")
    return tuple(f"{letter}{index}" for letter in "uv" for index in range(genus))


def coefficient_names(genus: int, form: CurveForm = CurveForm.BINARY) -> tuple[str, ...]:
    """The names that `Curve.coefficients` has for every curve of this genus and form."""
    if form is not CurveForm.BINARY:
        return ("a", "b")
    h = [f"h{index}" for index in range(genus + 1)]
    f = [f"f{index}" for index in range(2 * genus + 1)]
    return ("a", "b", *h, *f) if genus == 1 else (*h, *f)


def coefficient_text(value: int, form: CurveForm) -> str:
    """A coefficient as `requires` writes it."""
    return str(Literal(value)) if form is CurveForm.BINARY else number_text(value)


def check_holds_for(formulas: FormulaSet, curve: Curve) -> None:
    """Raise `InfeasibleError`, naming the condition that fails, unless the set fits the curve."""
    constant_values(formulas, curve)


def constant_values(formulas: FormulaSet, curve: Curve) -> dict[str, int]:
    """The value of every `Parameter` that the set may name, on a curve that it holds for."""
    subject = f"the formulas {formulas.name!r}"
    if formulas.form != curve.form:
        raise InfeasibleError(
            f"{subject} are for {formulas.form.text}, but {curve.name} is one of the"
            f" {curve.form.text}"
        )
    if formulas.genus != curve.genus:
        raise InfeasibleError(
            f"{subject} are for genus {formulas.genus}, but the curve has genus {curve.genus}"
        )
    values = dict(curve.coefficients)
    for name, required in formulas.requires:
        found = _comparable(curve, values[name], required)
        if found != required:
            raise InfeasibleError(
                f"{subject} need {name} = {coefficient_text(required, curve.form)}, "
                f"but the curve has {name} = {coefficient_text(found, curve.form)}"
            )
    for name, definition in (*formulas.relations, *formulas.constants):
        needed = f"{subject} need {name} = {definition}"
        try:
            value = evaluate(curve.field, definition, values)
        except ZeroDivisionError:
            raise InfeasibleError(f"{needed}, which divides by zero on this curve") from None
        except ArithmeticError:
            raise InfeasibleError(f"{needed}, but on this curve there is no such root") from None
        # A relation is about a coefficient, which already has a value.
        if (found := values.setdefault(name, value)) != value:
            raise InfeasibleError(
                f"{needed}, which is {coefficient_text(value, curve.form)}, "
                f"but the curve has {name} = {coefficient_text(found, curve.form)}"
            )
    return values


def _comparable(curve: Curve, coefficient: int, required: int) -> int:
    """The coefficient as `requires` would have it: equal to `required` if they are congruent."""
    prime = curve.field.size
    if curve.form is CurveForm.BINARY:
        return coefficient
    if (coefficient - required) % prime == 0:
        return required
    return coefficient - prime if prime - coefficient < min(coefficient, 1 << 16) else coefficient
