"""Formula sets from plain Python functions, by tracing them."""

import inspect
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from pathlib import Path

from hwsw_explore.algebra.curve import CurveForm
from hwsw_explore.algorithms.catalog import builtin_names, load_formulas
from hwsw_explore.algorithms.draft import Draft, Points, format_points
from hwsw_explore.algorithms.formula_file import (
    read_constants,
    read_coordinates,
    read_identity,
    read_requires,
    read_shared,
)
from hwsw_explore.algorithms.formula_set import SIGNATURES, Formula, FormulaSet, Role
from hwsw_explore.algorithms.formula_text import fingerprint
from hwsw_explore.errors import FormulaError, brief, unknown_name
from hwsw_explore.files.names import match_name
from hwsw_explore.ir import tracer as tracer_module
from hwsw_explore.ir.graph import Input, Value
from hwsw_explore.ir.lexer import Cursor, Line
from hwsw_explore.ir.tracer import Symbol, Tracer

Function = Callable[..., object]


def formulas(
    *,
    extends: str | Path | FormulaSet | None = None,
    name: str | None = None,
    source: str = "",
    form: str | None = None,
    genus: int | None = None,
    coordinates: str | Sequence[str] = (),
    shared: str | Sequence[str] = (),
    identity: str = "",
    requires: Mapping[str, int] | str = "",
    constants: str | Sequence[str] = (),
    **functions: Function,
) -> FormulaSet:
    """Make a formula set from functions over symbolic field elements.

    Each function is called once. It may use `+`, `-`, `*`, `/`, `**` and ints, which in a
    binary field are 0 and 1.

    Args:
        extends: A set that supplies whatever is left out.
        name: The set's name in results. The default is made from a hash of the formulae.
        source: Where the formulae come from.
        form: `"weierstrass"` or `"montgomery"` for curves over a prime field. The default is
            that of `extends`, or else `"binary"`.
        genus: Needed for binary curves without `extends`.
        coordinates: As in a formula file: `"X = x*Z, Y = y*Z^2, Z"`. The default is affine.
        shared: The coordinates that a ladder's two points have in common: `"Z"`. A function takes
            and returns each of them once, with the first point: `(X1, Z, X2)`.
        identity: The identity's coordinates, as in a formula file: `"1, 0, 0, 0"`.
        requires: The curve coefficients that the formulae take for granted: `{"a": 1}`, or as
            in a formula file: `"h1 = h2"`.
        constants: Further curve constants, as in a formula file: `"c = sqrt(b)"`.
        **functions: `double`, `add`, `mixed_add`, `from_affine`, `to_affine`, `ladder_start`,
            `ladder_step` or `ladder_recover`. A parameter with the name of a curve constant
            gets that constant. The others get the coordinates of the points, in order.

    Returns:
        A value for the `formulas` knob. It is checked against the group law when a design uses it.

    Examples:
        >>> import hwsw_explore as hx
        >>> def double(x, y, a):
        ...     slope = x + y / x
        ...     x3 = slope**2 + slope + a
        ...     return x3, x**2 + (slope + 1) * x3
        >>> mine = hx.formulas(extends="ec-affine", double=double)
        >>> hx.evaluate(curve="sect113r1", formulas=mine, inverters=1).verified
        True
    """
    if name is not None and (not isinstance(name, str) or not name.strip()):
        raise FormulaError(f"name must be text, not {brief(name)}")
    if name and match_name(name, builtin_names()):
        raise FormulaError(f"{name!r} is the name of a built-in set; choose another")
    by_role = [(_role(keyword), function) for keyword, function in functions.items()]
    parent = None if extends is None else load_formulas(extends)
    draft = Draft(parent, genus, None if form is None else _form(form))
    if isinstance(requires, Mapping):
        for coefficient, value in requires.items():
            draft.require(coefficient, value)
    else:
        read_requires(draft, _cursor("requires", requires))
    read_constants(draft, _cursor("constants", constants))
    if coordinates:
        read_coordinates(draft, _cursor("coordinates", coordinates))
    if shared:
        read_shared(draft, _cursor("shared", shared))
    if identity:
        read_identity(draft, _cursor("identity", identity))
    for role, function in by_role:
        draft.add(_trace(draft, role, function))
    made = draft.finish("", str(source))
    return replace(made, name=name or f"traced-{fingerprint(made)[:10]}")


def _form(written: str) -> CurveForm:
    if (known := match_name(str(written), CurveForm)) is None:
        raise FormulaError(unknown_name("form", str(written), CurveForm))
    return CurveForm(known)


def _role(keyword: str) -> Role:
    if (known := match_name(keyword, Role)) is None:
        others = inspect.getfullargspec(formulas).kwonlyargs
        raise FormulaError(unknown_name("keyword", keyword, [*Role, *others]))
    return Role(known)


def _cursor(keyword: str, given: object) -> Cursor:
    if isinstance(given, list | tuple) and all(isinstance(part, str) for part in given):
        given = ", ".join(given)
    if not isinstance(given, str):
        raise FormulaError(f"{keyword} must be text, as in a formula file, not {brief(given)}")
    return Cursor(Line(keyword, 1, given))


def _trace(draft: Draft, role: Role, function: Function) -> Formula:
    all_taken, all_returned = draft.signature(role)
    taken_twice, returned_twice = (draft.repeats(role, forms) for forms in SIGNATURES[role])
    takes, returns = _without(all_taken, taken_twice), _without(all_returned, returned_twice)
    constants = draft.parameters()
    parameters = _parameters(role, function, constants)
    names = [each.name for each in parameters if each.name not in constants]
    if len(names) > sum(map(len, takes)):  # otherwise a name such as a2 is a coordinate's
        constants |= {name: value for name in names if (value := draft.efd_constant(name))}
        names = [name for name in names if name not in constants]
    if len(names) != sum(map(len, takes)):
        raise FormulaError(
            f"{role} takes {sum(map(len, takes))} coordinates, {format_points(takes)}, but the "
            f"function has {len(names)}: ({', '.join(names)}). "
            f"Its other parameters may be the curve constants {', '.join(constants)}"
        )

    tracer = Tracer(draft.signed)
    symbols = {
        each: Symbol(tracer, constants.get(each.name, Input(each.name))) for each in parameters
    }
    by_position = [value for each, value in symbols.items() if each.kind == each.POSITIONAL_ONLY]
    by_name = {e.name: value for e, value in symbols.items() if e.kind != e.POSITIONAL_ONLY}
    try:
        values = [tracer.value_of(each) for each in _flat(function(*by_position, **by_name))]
    except Exception as error:
        cause = error if isinstance(error, FormulaError) else f"{type(error).__name__}: {error}"
        raise FormulaError(f"{_place(error)}in {role}: {cause}") from error

    results = tuple(
        tuple(name + "'" * primes for name in point) for primes, point in enumerate(returns, 1)
    )
    if len(values) != sum(map(len, results)):
        raise FormulaError(
            f"{role} must return {sum(map(len, results))} values, {format_points(returns)}, "
            f"but the function returns {len(values)}"
        )
    block = tracer.builder.finish(role.value, dict(zip(chain(*results), values, strict=True)))
    arguments = _grouped(names, all_taken, taken_twice)
    return Formula(
        role, block, arguments, _grouped([*chain(*results)], all_returned, returned_twice)
    )


def _parameters(
    role: Role, function: Function, constants: Mapping[str, Value]
) -> list[inspect.Parameter]:
    """The parameters that get symbols: those without a default, and the curve constants."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        raise FormulaError(f"{role} must be a Python function, not {brief(function)}") from None
    if any(each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD) for each in parameters):
        raise FormulaError(f"{role} must name each of its parameters, without * or **")
    return [each for each in parameters if each.default is each.empty or each.name in constants]


def _flat(returned: object) -> Iterator[object]:
    if isinstance(returned, list | tuple):
        yield from chain.from_iterable(map(_flat, returned))
    elif returned is not None:
        yield returned


def _without(points: Points, repeats: Mapping[int, int]) -> Points:
    """The points without the second mention of each shared coordinate."""
    places = count()
    return tuple(tuple(name for name in point if next(places) not in repeats) for point in points)


def _grouped(names: list[str], like: Points, repeats: Mapping[int, int]) -> Points:
    """The names as points, with each shared coordinate in both."""
    for place, first in sorted(repeats.items()):
        names = [*names[:place], names[first], *names[place:]]
    remaining = iter(names)
    return tuple(tuple(islice(remaining, len(point))) for point in like)


def _place(error: Exception) -> str:
    """The file and line of the user's innermost frame in the error's traceback."""
    ours = (__file__, tracer_module.__file__)
    frames = [
        each for each in traceback.extract_tb(error.__traceback__) if each.filename not in ours
    ]
    return f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else ""
