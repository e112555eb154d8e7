"""A reader of the files of the Explicit-Formulas Database (Bernstein and Lange)."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from hwsw_explore.algebra.curve import CurveForm
from hwsw_explore.algorithms.draft import EFD_COEFFICIENTS, MAX_CONSTANTS, MAX_COORDINATES, Points
from hwsw_explore.algorithms.formula_file import last_line, lines_of, located
from hwsw_explore.algorithms.formula_set import affine_names, implicit_powers
from hwsw_explore.errors import FormulaError, unknown_name
from hwsw_explore.files.names import known_name
from hwsw_explore.files.text import read_text
from hwsw_explore.ir.equations import solve, substituted
from hwsw_explore.ir.expression import Expression, InfixRun, Name, Power, names_in
from hwsw_explore.ir.graph import ONE, Block, Input, Literal, Origin, Parameter, Value
from hwsw_explore.ir.lexer import Cursor, Line
from hwsw_explore.ir.parser import Scope, parse_expression

# The files never declare their points. A kind's arguments and results have these indices.
KINDS = {
    "doubling": ("1", "3"),
    "addition": ("12", "3"),
    "scaling": ("1", "3"),
    "tripling": ("1", "3"),
    "diffadd": ("123", "5"),  # 1 is the difference of 2 and 3
    "ladder": ("123", "45"),  # 4 is twice 2, and 5 is 2 + 3
}
_FORMS = {
    "y^2+xy=x^3+a2x^2+a6": CurveForm.BINARY,
    "y^2=x^3+ax+b": CurveForm.WEIERSTRASS,
    "by^2=x^3+ax^2+x": CurveForm.MONTGOMERY,
}
KEEP_SHAPE = "For a prime field, keep the EFD's file 'coordinates' beside the folder"
_IMPLICIT = "Z"  # the denominator of which XYZZ coordinates keep two powers
AFFINE = affine_names(1)

Definitions = tuple[tuple[str, Expression], ...]


@dataclass(frozen=True)
class EfdSystem:
    """A coordinate system. `definitions` give its variables, and `affine` gives x and y."""

    folder: Path
    form: CurveForm
    title: str
    variables: tuple[str, ...]
    requires: tuple[tuple[str, int], ...]
    definitions: Definitions
    affine: Definitions

    @property
    def denominators(self) -> tuple[str, ...]:
        return tuple(name for name in self.variables if name not in dict(self.definitions))

    @property
    def implicit(self) -> dict[str, tuple[str, str, int]]:
        return implicit_powers(dict(self.definitions), (*self.variables, *AFFINE, "a", "b"))

    @property
    def implicit_pairs(self) -> tuple[str, ...]:
        """The variables that are powers of a denominator that is not kept."""
        return tuple(
            name for lower, higher, _ in self.implicit.values() for name in (lower, higher)
        )


@dataclass(frozen=True)
class EfdFormula:
    """The formula in one file. `normalised` has the positions of arguments that need Z = 1.

    A `co_z` formula needs its arguments' Z to be equal, so they all count as normalised.
    """

    name: str
    kind: str
    block: Block
    arguments: Points
    results: Points
    normalised: frozenset[int]
    requires: tuple[tuple[str, int], ...]
    constants: Definitions
    first_line: Origin
    co_z: bool


def read_system(folder: Path) -> EfdSystem:
    """The system that the file `variables` in `folder` describes."""
    form = _read_form(folder)
    signed = form is not CurveForm.BINARY
    found = _directives(folder / "variables", ("name", "assume", "variable", "satisfying"))
    variables = tuple(_single_name(*each) for each in found["variable"])
    if len(variables) > MAX_COORDINATES:
        raise FormulaError(f"{folder} has more than {MAX_COORDINATES} variables")
    requires = [_curve_condition(line, start, signed) for line, start in found["assume"]]
    definitions: dict[str, Expression] = {}
    affine: dict[str, Expression] = {}
    for line, start in found["satisfying"]:
        left, right = _equation(line, start, signed)
        names = _known_names(line, (left, right), (*variables, *AFFINE, *"ab" * signed))
        if _IMPLICIT not in variables and (powers := _common_root(left, right, variables)):
            definitions |= powers
            continue
        # Each relation defines the first variable in it that is still open, and so for x and y.
        for unknowns, solved in ((variables, definitions), (AFFINE, affine)):
            if name := next((n for n in names if n in unknowns and n not in solved), None):
                with located(line, start):
                    solved[name] = solve(left, right, name, signed=signed)
    if "x" not in affine:
        raise FormulaError(
            f"{folder / 'variables'} does not say what x is ('satisfying x = X/Z')."
            f" The file ends at line {last_line(read_text(folder / 'variables'))}"
        )
    title = " ".join(line.text[start:] for line, start in found["name"])
    return EfdSystem(
        folder,
        form,
        title,
        variables,
        tuple(requires),
        tuple(definitions.items()),
        tuple(affine.items()),
    )


def formula_paths(system: EfdSystem, kind: str) -> list[Path]:
    """The files of one kind. A formula's name has no dot, which leaves out editors' files."""
    paths = (system.folder / kind).glob("*")
    return sorted(path for path in paths if path.is_file() and re.fullmatch(r"[\w-]+", path.name))


def read_formula(system: EfdSystem, path: Path) -> EfdFormula:
    """The formula in `path`, whose folder is named for its kind."""
    kind, signed = path.parent.name, system.form is not CurveForm.BINARY
    coefficients = _coefficients(signed)
    found = _directives(path, ("source", "appliesto", "parameter", "assume", "compute"))
    arguments, results = (
        tuple(tuple(name + index for name in system.variables) for index in indices)
        for indices in KINDS[kind]
    )
    parameters = [_single_name(*each) for each in found["parameter"]]
    if len(parameters) > MAX_CONSTANTS:
        raise FormulaError(f"{path} has more than {MAX_CONSTANTS} parameters")
    normal_forms: dict[Expression, int] = {
        Name(name + index): position
        for position, index in enumerate(KINDS[kind][0])
        for name in (*system.denominators, *system.implicit_pairs)
    }
    normalised, requires, co_z = set(), [], False
    constants: dict[str, Expression] = {}
    renamed: dict[str, Expression] = {old: Name(new) for old, new in coefficients.items()}
    for line, start in found["assume"]:
        left, right = _equation(line, start, signed)
        if left in normal_forms and right == ONE:
            normalised.add(normal_forms[left])
            continue
        if left in normal_forms and right in normal_forms:
            normalised |= {normal_forms[left], normal_forms[right]}
            co_z = True
            continue
        names = _known_names(line, (left, right), (*coefficients, *parameters))
        undefined = [name for name in names if name in parameters and name not in constants]
        if not undefined:
            requires.append(_curve_condition(line, start, signed))
            continue
        with located(line, start):
            definition = solve(left, right, undefined[0], roots=True, signed=signed)
        constants[undefined[0]] = substituted(definition, renamed)

    values: dict[str, Value] = {old: Parameter(new) for old, new in coefficients.items()}
    values |= {name: Parameter(name) for name in constants}
    scope = Scope(values | {name: Input(name) for name in chain(*arguments)}, signed=signed)
    for line, start in found["compute"]:
        scope.assign(line, start)
    if missing := [name for name in chain(*results) if name not in scope.values]:
        raise FormulaError(
            f"{path} never computes {', '.join(missing)}."
            f" The file ends at line {last_line(read_text(path))}"
        )
    block = scope.builder.finish(path.name, {name: scope.values[name] for name in chain(*results)})
    return EfdFormula(
        path.name,
        kind,
        block,
        arguments,
        results,
        frozenset(normalised),
        tuple(requires),
        tuple(constants.items()),
        Origin(str(path), min((line.number for line, _ in found["compute"]), default=1)),
        co_z,
    )


def _read_form(folder: Path) -> CurveForm:
    if not os.path.isfile(folder / "variables"):
        raise FormulaError(
            f"{folder} is not the folder of an EFD coordinate system: it has no file 'variables'. "
            "Name a folder such as g12o/data/shortw/lopezdahab"
        )
    shape = folder.resolve().parent / "coordinates"
    if not shape.is_file():  # a folder that was copied on its own is left to the group law
        return CurveForm.BINARY
    equations = re.findall(r"^\s*satisfying(.*)", read_text(shape), re.MULTILINE)
    if (form := _FORMS.get(re.sub(r"[\s*]", "", ",".join(equations)))) is None:
        raise FormulaError(
            f"{folder} is for curves {' and '.join(map(str.strip, equations))}, which are not "
            "supported. Of the EFD, only short Weierstrass and Montgomery curves are: "
            "g12o/data/shortw, g1p/data/shortw, g1p/data/montgom"
        )
    return form


def _coefficients(signed: bool) -> Mapping[str, str]:
    """This package's name for each of the EFD's curve coefficients."""
    return {"a": "a", "b": "b"} if signed else EFD_COEFFICIENTS


def _common_root(
    left: Expression, right: Expression, variables: Sequence[str]
) -> dict[str, Expression]:
    """The definitions that a relation such as ZZ^3 = ZZZ^2 implies: ZZ = Z^2 and ZZZ = Z^3."""
    match left, right:
        case Power(Name(first), m), Power(Name(second), n) if {first, second} <= set(variables):
            if abs(m - n) == 1:
                return {first: Power(Name(_IMPLICIT), n), second: Power(Name(_IMPLICIT), m)}
    return {}


def _directives(path: Path, accepted: Sequence[str]) -> Mapping[str, list[tuple[Line, int]]]:
    """A file's lines by their first word, each with the column at which the rest starts."""
    found: dict[str, list[tuple[Line, int]]] = {directive: [] for directive in accepted}
    for line in lines_of(read_text(path), str(path)):
        word = line.text.split()[0]
        before, _, rest = line.text.partition(word)
        with located(line, len(before)):
            directive = known_name("directive", word, accepted)
        found[directive].append((line, len(line.text) - len(rest.lstrip())))
    return found


def _single_name(line: Line, start: int) -> str:
    cursor = Cursor(line, start)
    name = cursor.expect("name", "a name")
    cursor.expect("end", "the end of the line")
    return name.text


def _equation(line: Line, start: int, signed: bool) -> tuple[Expression, Expression]:
    cursor = Cursor(line, start)
    left = parse_expression(cursor, signed=signed)
    cursor.expect("=", "'='")
    right = parse_expression(cursor, signed=signed)
    cursor.expect("end", "an operator or the end of the line")
    return left, right


def _known_names(line: Line, sides: Sequence[Expression], known: Sequence[str]) -> list[str]:
    names = [name for side in sides for name in names_in(side)]
    for name in names:
        if name.text not in known:
            raise line.error(name.column, unknown_name("name", name.text, known))
    return [name.text for name in names]


def _curve_condition(line: Line, start: int, signed: bool) -> tuple[str, int]:
    coefficients = _coefficients(signed)
    match _equation(line, start, signed):
        case Name(text), Literal(value) if text in coefficients:
            return coefficients[text], value
        case Name(text), InfixRun(Literal(0), (("-", Literal(value)),)) if text in coefficients:
            return coefficients[text], -value
        case Name("a" | "b"), _ if not signed:
            raise line.error(start, f"a binary curve has a2 and a6. {KEEP_SHAPE}")
    supported = "a or b to a whole number" if signed else "a2 or a6 to 0 or 1"
    raise line.error(start, f"the only curve conditions supported set {supported}")
