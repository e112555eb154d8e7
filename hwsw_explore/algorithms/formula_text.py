"""Writes any formula set as a self-contained formula file."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count

from hwsw_explore.algorithms.draft import format_coordinates, format_points
from hwsw_explore.algorithms.formula_set import (
    CONVERSIONS,
    Formula,
    FormulaSet,
    coefficient_names,
)
from hwsw_explore.ir.graph import Input, Kind, Literal, Parameter, Temp, Value

_PATTERNS = {Kind.ADD: "{} + {}", Kind.MUL: "{} * {}", Kind.SQR: "{}^2", Kind.INV: "1/{}"}


def formulas_to_text(formulas: FormulaSet) -> str:
    """A file, one operation a line, that reads back to the same operations and steps."""
    lines = [f"source: {_one_line(formulas.source)}"] if formulas.source else []
    lines.append(f"genus: {formulas.genus}")
    lines += [f"requires: {name} = {Literal(value)}" for name, value in formulas.requires]
    lines += [f"constants: {name} = {definition}" for name, definition in formulas.constants]
    if not formulas.is_affine:
        lines.append(f"coordinates: {format_coordinates(formulas)}")
    constants = {*coefficient_names(formulas.genus), *dict(formulas.constants)}
    for formula in formulas.formulas:
        if formulas.is_affine and formula.role in CONVERSIONS:
            continue
        points = f"{format_points(formula.arguments)} -> {format_points(formula.results)}"
        lines += ["", f"{formula.role} {points}"]
        lines += [f"    {line}" for line in _body(formula, constants)]
    return "\n".join(lines) + "\n"


def fingerprint(formulas: FormulaSet) -> str:
    """A hash of what the set computes. Its name, its source and its place make no difference."""
    return hashlib.sha256(formulas_to_text(replace(formulas, source="")).encode()).hexdigest()


def _one_line(text: str) -> str:
    return " ".join(text.replace("#", "no. ").split())  # '#' would start a comment


def _body(formula: Formula, constants: set[str]) -> Iterator[str]:
    block = formula.block
    given = {*constants, *chain(*formula.arguments)}
    taken = given | block.writes()
    fresh = (f"t{index}" for index in count(1) if f"t{index}" not in taken)
    # No name is reassigned while it may still be read, so a result that shares its name with
    # an argument is copied into place at the end.
    names = {
        value: name
        for name, value in block.outputs
        if isinstance(value, Temp) and name not in given
    }

    def text(value: Value) -> str:
        if isinstance(value, Temp):
            return names[value]
        return value.name if isinstance(value, Input | Parameter) else str(value)

    def marks(done: int, step: int) -> Iterator[str]:
        for following in range(done + 1, step + 1):
            yield "--- next iteration" if following == block.restart_step else "---"

    if formula.fails_when:
        yield f"fails when {_one_line(formula.fails_when)}"
    step = 0
    for index, op in enumerate(block.ops):
        yield from marks(step, op.step)
        step = op.step
        if Temp(index) not in names:
            names[Temp(index)] = next(fresh)
        yield f"{names[Temp(index)]} = {_PATTERNS[op.kind.core].format(*map(text, op.operands))}"
    yield from marks(step, block.restart_step or 0)

    copies = {name: text(value) for name, value in block.outputs if text(value) != name}
    for name, origin in copies.items():
        if origin in copies:
            copies[name] = next(fresh)
            yield f"{copies[name]} = {origin}"
    yield from (f"{name} = {origin}" for name, origin in copies.items())
