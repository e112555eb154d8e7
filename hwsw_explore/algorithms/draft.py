"""Assembly of a formula set, with the rules that files, functions and EFD folders share."""

import re
from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import chain

from hwsw_explore.algebra.curve import MAX_GENUS, CurveForm
from hwsw_explore.algorithms.formula_set import (
    CONVERSIONS,
    LADDER,
    SIGNATURES,
    Form,
    Formula,
    FormulaSet,
    Role,
    affine_names,
    coefficient_names,
    coefficient_text,
    implicit_powers,
)
from hwsw_explore.errors import FormulaError, unknown_name
from hwsw_explore.files.names import match_name
from hwsw_explore.ir.equations import substituted
from hwsw_explore.ir.expression import Expression, InfixRun, Name, Power, Root, names_in
from hwsw_explore.ir.graph import ONE, Block, Input, Parameter, Value

MAX_COORDINATES = 32
MAX_CONSTANTS = 64
#: The names that the Explicit-Formulas Database has for an elliptic curve's constants.
EFD_COEFFICIENTS = {"a2": "a", "a6": "b"}
EFD_DERIVED: dict[str, Expression] = {
    "sqrta6": Root(Name("b")),
    "roota6": Root(Root(Name("b"))),
    "a21": InfixRun(Name("a"), (("+", ONE),)),
    "a226": InfixRun(Power(Name("a"), 2), (("+", Name("b")),)),
}

Points = tuple[tuple[str, ...], ...]


class Draft:
    """A formula set under construction. Its errors name no file or line: the caller adds that."""

    def __init__(
        self,
        parent: FormulaSet | None = None,
        genus: int | None = None,
        form: CurveForm | None = None,
    ) -> None:
        self.form = form or (parent.form if parent else CurveForm.BINARY)
        if parent and self.form != parent.form:
            raise FormulaError(f"the form is {form}, but {parent.name!r} is for {parent.form.text}")
        if self.signed:
            if genus not in (None, 1):
                raise FormulaError(f"{self.form.text} have genus 1")
            genus = 1
        if genus is None:
            if parent is None:
                raise FormulaError("the genus is missing: give 'genus', 'form' or 'extends'")
            genus = parent.genus
        if type(genus) is not int or not 1 <= genus <= MAX_GENUS:
            raise FormulaError(f"the genus is a whole number from 1 to {MAX_GENUS}")
        if parent and genus != parent.genus:
            raise FormulaError(f"the genus is {genus}, but {parent.name!r} has {parent.genus}")
        self.parent = parent
        self.genus = genus
        self.coordinates = parent.coordinates if parent else affine_names(genus)
        self.requires = dict(parent.requires if parent else ())
        self.relations = dict(parent.relations if parent else ())
        self.identity = parent.identity if parent else ()
        self.constants = dict(parent.constants if parent else ())
        self.definitions = dict(parent.definitions if parent else ())
        self.shared = parent.shared if parent else ()
        self.formulas: dict[Role, Formula] = {}

    @property
    def signed(self) -> bool:
        """Whether minus signs and whole numbers count, as they do in a prime field."""
        return self.form is not CurveForm.BINARY

    @property
    def is_affine(self) -> bool:
        return self.coordinates == affine_names(self.genus)

    def set_coordinates(self, declared: Sequence[tuple[str, Expression | None]]) -> None:
        """Name the coordinates, each with its definition unless it is affine or a denominator."""
        names = tuple(name for name, _ in declared)
        definitions = {name: meaning for name, meaning in declared if meaning is not None}
        if self.parent:
            definitions = {
                name: self._with_canonical_names(each) for name, each in definitions.items()
            }
            if names != self.coordinates or definitions not in ({}, self.definitions):
                raise FormulaError(
                    f"a set that extends {self.parent.name!r} keeps its coordinates: "
                    f"{format_coordinates(self.parent)}"
                )
            return
        affine = affine_names(self.genus)
        for name in names:
            _check_identifier("coordinate", name)
            if name in self.parameters() or (name in affine and name in definitions):
                raise FormulaError(f"{name} already has a meaning; rename that coordinate")
        if len(set(names)) != len(names) or not 1 <= len(names) <= MAX_COORDINATES:
            raise FormulaError(f"the coordinates are 1 to {MAX_COORDINATES} different names")
        if not definitions and not set(names) <= set(affine):
            raise FormulaError(
                "say what the coordinates mean, as in 'X = x*Z, Y = y*Z^2, Z'. "
                f"The affine ones are {', '.join(affine)}"
            )
        self.coordinates = names
        definitions = {name: self._with_canonical_names(each) for name, each in definitions.items()}
        known = [*affine, *names, *self.parameters()]
        known += implicit_powers(definitions, known)
        self.definitions = _topologically_sorted(definitions, known)

    def share(self, names: Sequence[str]) -> None:
        """Name the coordinates that the two points of a ladder have in common."""
        affine = affine_names(self.genus)
        common = {*names, *self.parameters()}
        for name in names:
            if name not in self.coordinates:
                raise FormulaError(unknown_name("coordinate", name, self.coordinates))
            uses = names_in(self.definitions[name]) if name in self.definitions else ()
            if name in affine or any(used.text not in common for used in uses):
                raise FormulaError(
                    f"{name} differs between two points, so they cannot share it."
                    " Accepted: a denominator, or what is defined from shared ones"
                )
        self.shared = tuple(name for name in self.coordinates if name in names)

    def set_identity(self, values: Sequence[int]) -> None:
        """Give the identity's coordinates, from which a ladder of fixed length starts."""
        if len(values) != len(self.coordinates) or not set(values) <= {0, 1}:
            raise FormulaError(
                f"the identity is a 0 or a 1 for each of {', '.join(self.coordinates)}"
            )
        self.identity = tuple(values)

    def _coefficient(self, written: str) -> str:
        accepted = coefficient_names(self.genus, self.form)
        ours = str(written) if self.signed else EFD_COEFFICIENTS.get(str(written), str(written))
        if (coefficient := match_name(ours, accepted)) is None:
            raise FormulaError(unknown_name("curve coefficient", written, accepted))
        return coefficient

    def relate(self, written: str, value: Expression) -> None:
        """Add the condition that the curve coefficient `written` follows from other ones."""
        coefficient = self._coefficient(written)
        used = {each.text: Name(self._coefficient(each.text)) for each in names_in(value)}
        value = substituted(value, used)
        if (earlier := self.relations.setdefault(coefficient, value)) != value:
            raise FormulaError(f"{coefficient} is already required to be {earlier}")
        # A random curve of the family draws the others, and computes these.
        for each in chain(*map(names_in, self.relations.values())):
            if each.text in self.relations:
                raise FormulaError(f"{each} follows from other coefficients, so write it in those")

    def require(self, written: str, value: int) -> None:
        """Add the condition that the curve coefficient `written` has this value."""
        coefficient = self._coefficient(written)
        if type(value) is not int or (value < 0 and not self.signed):
            raise FormulaError(f"{coefficient} must be required to be a field element, as an int")
        if (earlier := self.requires.setdefault(coefficient, value)) != value:
            raise FormulaError(
                f"{coefficient} is already required to be {coefficient_text(earlier, self.form)}"
            )

    def define(self, name: str, definition: Expression) -> None:
        """Add a constant that is derived from the curve's coefficients."""
        _check_identifier("constant", name)
        definition = self._with_canonical_names(definition)
        known = self.parameters()
        for used in names_in(definition):
            if used.text not in known:
                raise FormulaError(unknown_name("curve constant", used.text, known))
        taken = (*known, *self.coordinates, *affine_names(self.genus))
        if name in taken and self.constants.get(name) != definition:
            raise FormulaError(f"{name} already has a meaning; rename that constant")
        self.constants[name] = definition
        if len(self.constants) > MAX_CONSTANTS:
            raise FormulaError(f"a set may define at most {MAX_CONSTANTS} constants")

    def parameters(self) -> dict[str, Value]:
        """The curve constants that a formula may name."""
        names = (*coefficient_names(self.genus, self.form), *self.constants)
        return {name: Parameter(name) for name in names}

    def efd_constant(self, name: str) -> Parameter | None:
        """The constant that the EFD calls `name`. A derived one is defined on first use."""
        if self.genus != 1 or self.signed or name in (*self.constants, *self.coordinates):
            return Parameter(name) if name in self.constants else None
        if name in EFD_DERIVED:
            self.define(name, EFD_DERIVED[name])
            return Parameter(name)
        return Parameter(EFD_COEFFICIENTS[name]) if name in EFD_COEFFICIENTS else None

    def _with_canonical_names(self, expression: Expression) -> Expression:
        """The expression with the EFD's names of curve constants replaced by this package's."""
        found = ((name, self.efd_constant(name.text)) for name in names_in(expression))
        meanings = {old.text: Name(new.name, old.column) for old, new in found if new}
        return substituted(expression, meanings)

    def signature(self, role: Role) -> tuple[Points, Points]:
        """The coordinates of each point that `role` takes, and of each that it returns."""
        names = {Form.OWN: self.coordinates, Form.AFFINE: affine_names(self.genus)}
        takes, returns = SIGNATURES[role]
        return tuple(names[form] for form in takes), tuple(names[form] for form in returns)

    def repeats(self, role: Role, forms: Sequence[Form]) -> dict[int, int]:
        """The places in a heading's side that repeat a shared coordinate, each with its first."""
        if role not in LADDER or list(forms[:2]) != [Form.OWN, Form.OWN]:
            return {}
        places = map(self.coordinates.index, self.shared)
        return {len(self.coordinates) + place: place for place in places}

    def check_can_add(self, role: Role) -> None:
        """Raise `FormulaError` if `role` has a formula, or takes none in these coordinates."""
        if role in self.formulas:
            raise FormulaError(f"{role} is given twice")
        if role in CONVERSIONS and self.is_affine:
            raise FormulaError(f"affine coordinates take no {role}; declare other coordinates")

    def add(self, formula: Formula) -> None:
        self.check_can_add(formula.role)
        self.formulas[formula.role] = formula

    def finish(self, name: str, source: str) -> FormulaSet:
        """The finished set. Raises `FormulaError` if it lacks a formula that it needs."""
        by_role = dict(self.parent.by_role if self.parent else {})
        if self.parent and self.parent.shared != self.shared:
            by_role = {role: each for role, each in by_role.items() if role not in LADDER}
        by_role |= self.formulas
        if self.shared and not by_role.keys() & set(LADDER):
            raise FormulaError(f"a shared coordinate needs the blocks {', '.join(LADDER)}")
        if Role.ADD in self.formulas and Role.MIXED_ADD not in self.formulas:
            # Methods prefer a mixed addition, so an inherited one would hide the new formula.
            by_role.pop(Role.MIXED_ADD, None)
        if self.is_affine and Role.DOUBLE in by_role:
            by_role |= {role: _identity(role, self.coordinates) for role in CONVERSIONS}
        _check_complete(set(by_role))
        return FormulaSet(
            name,
            source,
            self.genus,
            self.coordinates,
            tuple(self.requires.items()),
            tuple(by_role[role] for role in Role if role in by_role),
            tuple(self.constants.items()),
            tuple(self.definitions.items()),
            self.shared,
            self.form,
            tuple(self.relations.items()),
            self.identity,
        )


def format_points(points: Points) -> str:
    return ", ".join(f"({', '.join(names)})" for names in points)


def format_coordinates(formulas: FormulaSet) -> str:
    meaning = dict(formulas.definitions)
    return ", ".join(
        f"{name} = {meaning[name]}" if name in meaning else name for name in formulas.coordinates
    )


def _topologically_sorted(
    definitions: dict[str, Expression], known: list[str]
) -> dict[str, Expression]:
    """The definitions in topological order: each after those that it uses."""
    uses = {name: [used.text for used in names_in(each)] for name, each in definitions.items()}
    for used in chain(*uses.values()):
        if used not in known:
            raise FormulaError(unknown_name("name", used, dict.fromkeys(known)))
    try:
        order = list(TopologicalSorter(uses).static_order())
    except CycleError as error:
        raise FormulaError(f"the coordinate {error.args[1][0]} is defined by itself") from None
    return {name: definitions[name] for name in order if name in definitions}


def _check_identifier(what: str, name: object) -> None:
    # These names reach generated hardware and firmware.
    if not isinstance(name, str) or not re.fullmatch(r"(?!sqrt$)[A-Za-z][A-Za-z0-9_]*", name):
        raise FormulaError(
            f"{name!r} cannot name a {what}: use an ASCII letter, then letters, digits or '_'"
        )


def _identity(role: Role, names: tuple[str, ...]) -> Formula:
    block = Block(role.value, outputs=tuple((name, Input(name)) for name in names))
    return Formula(role, block, (names,), (names,))


def _check_complete(roles: set[Role]) -> None:
    missing: list[str] = []
    if roles & set(LADDER):
        missing += [role for role in LADDER if role not in roles]
    if not roles or roles - set(LADDER):
        missing += [Role.DOUBLE] if Role.DOUBLE not in roles else []
        missing += [] if roles & {Role.ADD, Role.MIXED_ADD} else ["add or mixed_add"]
        if Role.DOUBLE in roles:
            missing += [role for role in CONVERSIONS if role not in roles]
    if missing:
        raise FormulaError(
            f"the set lacks {', '.join(missing)}. Write what is missing, "
            "or name a set that has it with 'extends'"
        )
