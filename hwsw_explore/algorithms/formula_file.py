"""A reader of formula files: declarations, then a block of assignments for each role."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain

from hwsw_explore.algebra.curve import CurveForm
from hwsw_explore.algorithms.comments import blank_comments
from hwsw_explore.algorithms.draft import Draft, Points, format_points
from hwsw_explore.algorithms.formula_set import SIGNATURES, Formula, FormulaSet, Role
from hwsw_explore.errors import DesignError, FormulaError, unknown_name
from hwsw_explore.files.names import known_name, match_name
from hwsw_explore.ir.expression import Name
from hwsw_explore.ir.graph import Input, Origin
from hwsw_explore.ir.lexer import Cursor, Line
from hwsw_explore.ir.parser import DECLARE_FORM, Scope, parse_assignments, parse_expression

MAX_CHARACTERS = 500_000
KEYS = (
    "source",
    "extends",
    "form",
    "genus",
    "coordinates",
    "shared",
    "identity",
    "requires",
    "constants",
)
_REPEATABLE = ("source", "requires", "constants")

_LINE_END = re.compile(r"\r\n?|\n")
_DECLARATION = re.compile(r"\s*([A-Za-z_]+)\s*:(?!=)\s*")
_HEADING = re.compile(r"\s*([A-Za-z][\w-]*)\s*(?=\()")
_FAILS_WHEN = re.compile(r"\s*fails\s+when\b\s*:?(.*)", re.IGNORECASE)
_MARK = re.compile(r"\s*-{3,}\s*(.*)")

Resolver = Callable[[str], FormulaSet]


@dataclass(frozen=True)
class _Declaration:
    key: str
    line: Line
    start: int

    @property
    def text(self) -> str:
        return self.line.text[self.start :]


@dataclass
class _Section:
    heading: Line
    body: list[Line] = field(default_factory=list)


def parse_formulas(text: str, name: str, resolve: Resolver, file: str = "") -> FormulaSet:
    """The set that `text` describes. `resolve` loads what it extends; `file` labels its lines."""
    file = file or name
    declarations, sections = _split(text, file)
    draft = _start_draft(declarations, resolve, file)
    readers = {
        "requires": read_requires,
        "constants": read_constants,
        "coordinates": read_coordinates,  # their definitions may name constants
        "shared": read_shared,
        "identity": read_identity,
    }
    for key, read in readers.items():
        for declaration in declarations:
            if declaration.key == key:
                read(draft, Cursor(declaration.line, declaration.start))
    for section in sections:
        draft.add(_read_block(draft, section))
    source = " ".join(each.text for each in declarations if each.key == "source")
    try:
        return draft.finish(name, " ".join(source.split()))
    except FormulaError as error:
        raise FormulaError(f"{file}: {error}. The file ends at line {last_line(text)}") from None


def last_line(text: str) -> int:
    """The number of the last line with text, for errors about a file that may be cut short."""
    return 1 + len(_LINE_END.findall(text.rstrip()))


def lines_of(text: str, file: str, c_comments: bool = False) -> Iterator[Line]:
    """The lines that hold more than a comment. `c_comments` allows those of Magma and C too."""
    if len(text) > MAX_CHARACTERS:
        raise FormulaError(f"{file} is longer than the limit of {MAX_CHARACTERS:,} characters")
    lines = _LINE_END.split(text.removeprefix("\ufeff"))
    for number, raw in enumerate(blank_comments(lines, file) if c_comments else lines, start=1):
        if content := raw.partition("#")[0].rstrip():
            yield Line(file, number, content)


@contextmanager
def located(line: Line, column: int) -> Iterator[None]:
    """Add this line and column to any `DesignError` that has no location yet."""
    try:
        yield
    except DesignError as error:
        if "\n" in str(error):  # it already shows a line, of a file that this one extends
            raise
        raise line.error(column, str(error)) from None


def _split(text: str, file: str) -> tuple[list[_Declaration], list[_Section]]:
    declarations: list[_Declaration] = []
    sections: list[_Section] = []
    for line in lines_of(text, file, c_comments=True):
        if match := _DECLARATION.match(line.text):
            declaration = _declaration(line, match)
            if sections:
                raise line.error(match.start(1), "declarations come before the first block")
            earlier = (each.key for each in declarations)
            if declaration.key not in _REPEATABLE and declaration.key in earlier:
                raise line.error(match.start(1), f"{declaration.key} is declared twice")
            declarations.append(declaration)
        elif _HEADING.match(line.text):
            sections.append(_Section(line))
        elif sections:
            sections[-1].body.append(line)
        else:
            raise line.error(
                len(line.text) - len(line.text.lstrip()),
                "expected a declaration such as 'extends: lopez-dahab', or a heading such as "
                "'double (X1, Y1, Z1) -> (X3, Y3, Z3)'",
            )
    return declarations, sections


def _declaration(line: Line, match: re.Match[str]) -> _Declaration:
    if key := match_name(match[1], KEYS):
        return _Declaration(key, line, match.end())
    if role := match_name(match[1], Role):
        raise line.error(
            match.end(1), f"a heading names its points: '{role} (arguments) -> (results)'"
        )
    raise line.error(match.start(1), unknown_name("declaration", match[1], KEYS))


def _start_draft(declarations: list[_Declaration], resolve: Resolver, file: str) -> Draft:
    by_key = {declaration.key: declaration for declaration in declarations}
    parent = None
    if extends := by_key.get("extends"):
        with located(extends.line, extends.start):
            parent = resolve(extends.text.strip("\"'"))
    form = None
    if declared := by_key.get("form"):
        with located(declared.line, declared.start):
            form = CurveForm(known_name("form", declared.text, CurveForm))
            if "genus" not in by_key:
                return Draft(parent, form=form)
    if genus := by_key.get("genus"):
        with located(genus.line, genus.start):
            number = int(genus.text) if re.fullmatch("[0-9]{1,3}", genus.text) else 0
            return Draft(parent, number, form)
    if parent is None:
        raise FormulaError(
            f"{file}: declare the genus ('genus: 1') or a set to extend. {DECLARE_FORM}"
        )
    return Draft(parent)


def _read_names(cursor: Cursor) -> tuple[Name, ...]:
    tokens = [cursor.expect("name", "a name")]
    while cursor.accept(",", ":"):
        tokens.append(cursor.expect("name", "a name"))
    return tuple(Name(token.text, token.column) for token in tokens)


def read_coordinates(draft: Draft, cursor: Cursor) -> None:
    column = cursor.next.column
    declared = []
    while not cursor.accept("end"):
        name = cursor.expect("name", "a coordinate")
        meaning = parse_expression(cursor, signed=draft.signed) if cursor.accept("=") else None
        declared.append((name.text, meaning))
        if not cursor.accept(",", ";"):
            cursor.expect("end", "',' or the end of the line")
    with located(cursor.line, column):
        draft.set_coordinates(declared)


def read_shared(draft: Draft, cursor: Cursor) -> None:
    names = _read_names(cursor)
    cursor.expect("end", "',' or the end of the line")
    with located(cursor.line, names[0].column):
        draft.share([name.text for name in names])


def read_identity(draft: Draft, cursor: Cursor) -> None:
    values = [cursor.expect("number", "0 or 1")]
    while cursor.accept(",", ":"):
        values.append(cursor.expect("number", "0 or 1"))
    cursor.expect("end", "',' or the end of the line")
    with located(cursor.line, values[0].column):
        draft.set_identity([each.number for each in values])


def read_constants(draft: Draft, cursor: Cursor) -> None:
    for target, definition in parse_assignments(cursor, roots=True, signed=draft.signed):
        with located(cursor.line, target.column):
            draft.define(target.text, definition)


def read_requires(draft: Draft, cursor: Cursor) -> None:
    while not cursor.accept("end"):
        name = cursor.expect("name", "a curve coefficient")
        cursor.expect("=", "'='")
        if cursor.finds("name", before=(",", ";")):
            relation = parse_expression(cursor, signed=draft.signed)
            with located(cursor.line, name.column):
                draft.relate(name.text, relation)
        else:
            value = _read_whole_number(cursor) if draft.signed else _read_polynomial(cursor)
            with located(cursor.line, name.column):
                draft.require(name.text, value)
        if not cursor.accept(",", ";"):
            cursor.expect("end", "',' or the end of the line")


def _read_whole_number(cursor: Cursor) -> int:
    sign = -1 if cursor.accept("-") else 1
    return sign * cursor.expect("number", "a whole number").number


def _read_polynomial(cursor: Cursor) -> int:
    if minus := cursor.accept("-"):
        raise cursor.error(minus, f"expected 0, 1 or a hex number, found '-'. {DECLARE_FORM}")
    value = cursor.expect("number", "0, 1 or a hex number")
    if value.text not in ("0", "1") and not value.text.lower().startswith("0x"):
        raise cursor.error(value, "write a field element other than 0 and 1 in hex, with 0x")
    return value.number


def _read_points(
    cursor: Cursor, verb: str, expected: Points, repeats: dict[int, int]
) -> list[tuple[Name, ...]]:
    """Read one side of a heading: a list of names in parentheses for each point.

    `repeats` has the places that must repeat the name at an earlier place.
    """
    first = cursor.next
    points = []
    while cursor.accept("("):
        points.append(_read_names(cursor))
        cursor.expect(")", "',' or ')'")
        cursor.accept(",")
    sizes, wanted = list(map(len, points)), list(map(len, expected))
    if sizes != wanted:
        order = " but in this order" if sorted(sizes) == sorted(wanted) else ""
        raise cursor.error(first, f"{verb} {format_points(expected)}, under any names{order}")
    names = list(chain(*points))
    for place, name in enumerate(names):
        if place in repeats and name != (shared := names[repeats[place]]):
            raise cursor.line.error(name.column, f"this coordinate is shared, so write {shared}")
        if place not in repeats and name in names[:place]:
            raise cursor.line.error(name.column, f"{name} is listed twice")
    return points


def _read_block(draft: Draft, section: _Section) -> Formula:
    heading = section.heading
    word, _, _ = heading.text.partition("(")
    with located(heading, len(word) - len(word.lstrip())):
        role = Role(known_name("block", word.strip(), Role))
        draft.check_can_add(role)
    takes, returns = draft.signature(role)
    repeats = [draft.repeats(role, forms) for forms in SIGNATURES[role]]
    cursor = Cursor(heading, len(word))
    arguments = _read_points(cursor, f"{role} takes", takes, repeats[0])
    cursor.expect("->", "'->'")
    results = _read_points(cursor, f"{role} returns", returns, repeats[1])
    cursor.accept(":")
    cursor.expect("end", "the end of the line")

    given = {name.text: Input(name.text) for name in chain(*arguments)}
    scope = Scope(draft.parameters() | given, draft.efd_constant, draft.signed)
    fails_when, restart_step = _read_body(role, section.body, scope)
    for name in chain(*results):
        if name.text not in scope.values:
            raise heading.error(name.column, f"the result {name} is never assigned")
    outputs = {name.text: scope.values[name.text] for name in chain(*results)}
    return Formula(
        role,
        scope.builder.finish(role.value, outputs, restart_step),
        tuple(tuple(map(str, names)) for names in arguments),
        tuple(tuple(map(str, names)) for names in results),
        fails_when,
        Origin(heading.file, heading.number),
    )


def _read_body(role: Role, lines: list[Line], scope: Scope) -> tuple[str, int | None]:
    """Run the lines through `scope`. Returns the `fails when` sentence and the restart step."""
    sentences: list[str] = []
    restart_step = None
    for line in lines:
        if match := _FAILS_WHEN.match(line.text):
            sentences.append(" ".join(match[1].split()))
        elif match := _MARK.match(line.text):
            scope.builder.step += 1
            if not match[1]:
                continue
            if not match_name(match[1], ["next iteration"]):
                raise line.error(match.start(1), "a mark is '---' or '--- next iteration'")
            if role != Role.LADDER_STEP or restart_step is not None:
                raise line.error(match.start(1), "'next iteration' may stand once, in ladder_step")
            restart_step = scope.builder.step
        else:
            scope.assign(line)
    return ", or ".join(sentences), restart_step
