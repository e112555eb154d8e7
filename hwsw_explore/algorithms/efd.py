"""Formula sets from a coordinate system of the Explicit-Formulas Database (EFD)."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, product
from pathlib import Path

from hwsw_explore.algebra.curve import CurveForm
from hwsw_explore.algorithms.draft import Draft
from hwsw_explore.algorithms.efd_files import (
    AFFINE,
    KEEP_SHAPE,
    KINDS,
    EfdFormula,
    EfdSystem,
    formula_paths,
    read_formula,
    read_system,
)
from hwsw_explore.algorithms.formula_set import Formula, FormulaSet, Point, Role
from hwsw_explore.algorithms.summary import Counts, operation_counts
from hwsw_explore.errors import FormulaError, unknown_name
from hwsw_explore.files.names import match_name
from hwsw_explore.ir.builder import Builder, rewrite
from hwsw_explore.ir.equations import substituted
from hwsw_explore.ir.expression import Expression, InfixRun, Name, Power, emit, names_in
from hwsw_explore.ir.graph import ONE, Atom, Block, Input, Kind, Op, Origin, Parameter, Value
from hwsw_explore.ir.parser import DECLARE_FORM

PREFIX = "efd:"
_NO_RESULT = "the result is the point at infinity, or an addition met it or two equal points"

Option = tuple[EfdFormula, ...]  # the files that together fill one role


def names_folder(spec: str | Path, base: Path) -> bool:
    """Whether `spec` is a folder, with or without picks. Only the EFD keeps formulae in folders."""
    folder, _ = _folder_and_picks(str(spec), base)
    return bool(folder) and os.path.isdir(base / folder) and not os.path.isfile(base / spec)


def load_efd(spec: str, base: Path, ladder: Callable[[CurveForm], FormulaSet]) -> FormulaSet:
    """The set for `FOLDER` or `FOLDER:NAME+NAME`, relative to `base`. `efd:` may stand in front.

    The EFD's ladders have neither a start nor a y-recovery, so the `ladder` for their form of
    curve supplies them.
    """
    prefixed = spec.lower().startswith(PREFIX)
    folder, picks = _folder_and_picks(spec[len(PREFIX) :] if prefixed else spec, base)
    path = base / folder
    try:
        system = read_system(path)
        return _assemble(spec, system, picks, ladder(system.form))
    except FormulaError as error:
        message = str(error).replace(DECLARE_FORM, KEEP_SHAPE)  # these files declare no form
        place = "" if str(path) in message else f"{path}: "
        raise FormulaError(place + message) from None


def _folder_and_picks(text: str, base: Path) -> tuple[str, str]:
    if ":" not in text or os.path.isdir(base / text):
        return text, ""
    folder, _, picks = text.rpartition(":")
    return folder, picks


def _assemble(name: str, system: EfdSystem, picks: str, ladder: FormulaSet) -> FormulaSet:
    try:
        draft = start_draft(system)
    except FormulaError as error:
        raise FormulaError(f"{system.folder / 'variables'}: {error}") from None
    roles = _options(system, _picked(system, picks))
    used: list[EfdFormula] = []
    for role, options in roles.items():
        built = [(_formula(draft, role, option), option) for option in options]
        formula, option = min(built, key=lambda pair: _cost(system, pair[0].block))
        draft.add(replace(formula, heading=option[0].first_line))
        used += option
    for each in used:
        adopt_assumptions(draft, each)
    if Role.LADDER_STEP in roles:
        if tuple(draft.definitions.items()) != ladder.definitions or len(system.variables) != 2:
            raise FormulaError(f"{system.folder}: without y, only x = X/Z is supported")
        _borrow_ends(draft, ladder)
    elif not draft.is_affine:
        draft.add(_from_affine(draft))
        draft.add(_to_affine(system))
    names = ", ".join(each.name for each in used)
    return draft.finish(name, f"Bernstein and Lange, EFD, {system.title}: {names}")


def _borrow_ends(draft: Draft, ladder: FormulaSet) -> None:
    """Add the ladder's start and recovery, with its constants under names that are still free."""
    renamed: dict[Atom, Value] = {}
    for name, definition in ladder.constants:
        free = name
        while draft.constants.get(free, definition) != definition:
            free += "_"  # the EFD's a24 is (a + 2)/4, and that of RFC 7748 is (a - 2)/4
        draft.define(free, definition)
        renamed[Parameter(name)] = Parameter(free)
    for role in (Role.LADDER_START, Role.LADDER_RECOVER):
        formula = ladder.by_role[role]
        draft.add(replace(formula, block=rewrite(formula.block, known=renamed)))


def start_draft(system: EfdSystem) -> Draft:
    """A draft with the system's coordinates and curve conditions."""
    draft = Draft(genus=1, form=system.form)
    definitions = dict(system.definitions)
    if [definitions.get(name) for name in system.variables] != [*map(Name, AFFINE)]:
        draft.set_coordinates([(name, definitions.get(name)) for name in system.variables])
    for coefficient, value in system.requires:
        draft.require(coefficient, value)
    return draft


def adopt_assumptions(draft: Draft, formula: EfdFormula) -> None:
    for coefficient, value in formula.requires:
        draft.require(coefficient, value)
    for name, definition in formula.constants:
        draft.define(name, definition)


def _picked(system: EfdSystem, picks: str) -> list[EfdFormula]:
    paths = {path.name: path for kind in KINDS for path in formula_paths(system, kind)}
    names = []
    for written in filter(None, map(str.strip, picks.split("+"))):
        if (name := match_name(written, paths)) is None:
            raise FormulaError(unknown_name(f"formula of {system.folder}", written, paths))
        names.append(name)
    return [read_formula(system, paths[name]) for name in dict.fromkeys(names)]


def _options(system: EfdSystem, picked: list[EfdFormula]) -> dict[Role, list[Option]]:
    """The candidate files for each role: those that the user picked, or else all usable ones.

    A file is usable if it asks no more of the curve than its coordinate system does.
    """
    placed: list[EfdFormula] = []

    def candidates(kind: str, *normalised: set[int]) -> list[EfdFormula]:
        chosen = [each for each in picked if each.kind == kind and each.normalised in normalised]
        if len(chosen) > 1:
            raise FormulaError(f"pick either {chosen[0].name} or {chosen[1].name}, not both")
        placed.extend(chosen)
        every = (read_formula(system, path) for path in formula_paths(system, kind))
        return chosen or [
            each
            for each in every
            if each.normalised in normalised and set(each.requires) <= set(system.requires)
        ]

    doublings = candidates("doubling", set())
    roles: dict[Role, list[Option]]
    if "y" in dict(system.affine):
        additions, mixed = candidates("addition", set()), candidates("addition", {1})
        if any(each in picked for each in additions) and not any(each in picked for each in mixed):
            mixed = []  # methods prefer a mixed addition, which would hide the picked one
        found = {Role.DOUBLE: doublings, Role.ADD: additions, Role.MIXED_ADD: mixed}
        if not doublings or not (additions or mixed):
            raise FormulaError(
                f"{system.folder / ('addition' if doublings else 'doubling')} has no formula that"
                " a method can use on every curve of the system"
            )
        roles = {role: [(each,) for each in files] for role, files in found.items() if files}
    else:
        steps: list[Option] = [(each,) for each in candidates("ladder", set(), {0})]
        steps += product(candidates("diffadd", set(), {0}), doublings)
        steps = [step for step in steps if all(each in step for each in placed)]
        if not steps:
            raise FormulaError(
                f"{system.folder}: a ladder step is one ladder formula, "
                "or a differential addition with a doubling"
            )
        roles = {Role.LADDER_STEP: steps}
    for each in picked:
        if each not in placed:
            need = "two points with the same Z" if each.co_z else "Z = 1 in a running point"
            reason = f"it needs {need}" if each.normalised else f"it is a {each.kind}"
            raise FormulaError(f"no scalar multiplication method can use {each.name}: {reason}")
    return roles


def _cost(system: EfdSystem, block: Block) -> Counts:
    """The block's operation counts, less products by a coefficient that the system fixes."""
    fixed = {Parameter(name) for name, _ in system.requires}
    paid = (op for op in block.ops if op.kind != Kind.MUL or fixed.isdisjoint(op.operands))
    return operation_counts(replace(block, ops=tuple(paid)))


def _formula(draft: Draft, role: Role, option: Option) -> Formula:
    first = option[0]
    builder = Builder()

    def apply(each: EfdFormula, *points: Sequence[Value]) -> list[Point]:
        return list(Formula(role, each.block, each.arguments, each.results).apply(builder, *points))

    def inputs(names: Sequence[str]) -> list[Value]:
        return [Input(name) for name in names]

    if role in (Role.DOUBLE, Role.ADD):
        return Formula(role, replace(first.block, name=role.value), first.arguments, first.results)
    base = _from_affine(draft).apply(builder, inputs(AFFINE))[0]
    if role == Role.MIXED_ADD:
        arguments = first.arguments[:1]
        results = first.results
        points = apply(first, inputs(arguments[0]), base)
    else:
        # The EFD doubles its point 2 and a ladder step its second argument, so 3 comes first.
        arguments = first.arguments[:0:-1]
        results = tuple(tuple(name + index for name in draft.coordinates) for index in "54")
        p, q = map(inputs, arguments)
        points = apply(first, base, q, p)[::-1]
        if first.kind == "diffadd":
            points += apply(option[1], q)
    outputs = dict(zip(chain(*results), chain(*points), strict=True))
    block = _fold_ones(builder.finish(role.value, outputs))
    return Formula(role, block, (*arguments, AFFINE), results)


def _fold_ones(block: Block) -> Block:
    """Drop the products and powers of 1 that setting Z = 1 has left behind."""

    def rule(builder: Builder, index: int, op: Op) -> Value:
        if op.kind.is_additive or ONE not in op.operands:
            return builder.append(op)
        return next((operand for operand in op.operands if operand != ONE), ONE)

    return rewrite(block, rule)


def _derive(
    role: Role,
    given: Mapping[str, Value],
    definitions: Iterable[tuple[str, Expression]],
    results: Sequence[str],
) -> Block:
    builder, values = Builder(), dict(given)
    for name, definition in definitions:
        if unknown := [used.text for used in names_in(definition) if used.text not in values]:
            raise FormulaError(f"cannot derive {role}: {name} depends on {unknown[0]}")
        builder.origin = Origin(target=name)
        values[name] = emit(builder, definition, lambda used: values[used.text])
    return _fold_ones(builder.finish(role.value, {name: values[name] for name in results}))


def _from_affine(draft: Draft) -> Formula:
    # Every other name is a denominator, which need not be a coordinate.
    used = (name.text for each in draft.definitions.values() for name in names_in(each))
    given: dict[str, Value] = dict.fromkeys({*draft.coordinates, *used} - {*draft.definitions}, ONE)
    given |= draft.parameters() | {name: Input(name) for name in AFFINE}
    block = _derive(Role.FROM_AFFINE, given, draft.definitions.items(), draft.coordinates)
    fails_when = "the point has no form in these coordinates" if block.counts()[Kind.INV] else ""
    return Formula(Role.FROM_AFFINE, block, (AFFINE,), (draft.coordinates,), fails_when)


def _to_affine(system: EfdSystem) -> Formula:
    """The conversion to x and y, with one inversion for each denominator."""
    inverses = {name: f"i{name}'" for name in (*system.denominators, *system.implicit_pairs)}
    powers = {
        name: definition
        for name, definition in system.definitions
        if all(used.text in inverses for used in names_in(definition))
    }

    def definitions() -> Iterator[tuple[str, Expression]]:
        for name in system.denominators:
            yield inverses[name], Power(Name(name), -1)
        for lower, higher, exponent in system.implicit.values():
            yield inverses[higher], Power(Name(higher), -1)
            inverse_root = InfixRun(Name(lower), (("*", Name(inverses[higher])),))
            yield inverses[lower], Power(inverse_root, exponent)
        for name, definition in system.affine:
            yield name, _by_inverses(substituted(definition, powers), inverses)

    given = {name: Input(name) for name in system.variables}
    block = _derive(Role.TO_AFFINE, given, definitions(), AFFINE)
    return Formula(Role.TO_AFFINE, block, (system.variables,), (AFFINE,), _NO_RESULT)


def _by_inverses(expression: Expression, inverses: Mapping[str, str]) -> Expression:
    """Turn each division by a denominator, or by a power of one, into a product."""
    if not isinstance(expression, InfixRun):
        return expression
    rest: list[tuple[str, Expression]] = []
    for operator, operand in expression.rest:
        match operator, operand:
            case "/", Name(text) | Power(Name(text), _) if text in inverses:
                rest.append(("*", substituted(operand, {text: Name(inverses[text])})))
            case _:
                rest.append((operator, _by_inverses(operand, inverses)))
    return InfixRun(_by_inverses(expression.first, inverses), tuple(rest))
