"""A writer of any formula set as a self-contained formula file."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count

from hwsw_explore.algebra.curve import CurveForm
from hwsw_explore.algorithms.draft import format_coordinates, format_points
from hwsw_explore.algorithms.formula_set import CONVERSIONS, Formula, FormulaSet, coefficient_names
from hwsw_explore.ir.expression import OPERATORS, Expression, InfixRun, Name, Power, number_text
from hwsw_explore.ir.graph import Block, Input, Kind, Literal, Origin, Parameter, Temp, Value
from hwsw_explore.ir.lexer import MAX_LINE_LENGTH
from hwsw_explore.ir.parser import MAX_NESTING

_INDENT = "    "
_EXPONENTS = {Kind.SQR: 2, Kind.INV: -1}
_SYMBOLS = {kind: symbol for symbol, kind in OPERATORS.items()}


def formulas_to_text(formulas: FormulaSet) -> str:
    """A file that reads back to the same operations, in the same order, lines and time steps.

    Lines matter because `scheduler=written` fuses two operations only if they have one origin,
    which in a file is a line and the name that it assigns.
    """
    lines = [f"source: {_one_line(formulas.source)}"] if formulas.source else []
    form = formulas.form
    lines.append(f"genus: {formulas.genus}" if form is CurveForm.BINARY else f"form: {form}")
    lines += [f"requires: {condition}" for condition in formulas.conditions]
    lines += [f"constants: {name} = {definition}" for name, definition in formulas.constants]
    if not formulas.is_affine:
        lines.append(f"coordinates: {format_coordinates(formulas)}")
    if formulas.shared:
        lines.append(f"shared: {', '.join(formulas.shared)}")
    if formulas.identity:
        lines.append(f"identity: {', '.join(map(str, formulas.identity))}")
    constants = {*coefficient_names(formulas.genus, form), *dict(formulas.constants)}
    for formula in formulas.formulas:
        if formulas.is_affine and formula.role in CONVERSIONS:
            continue
        points = f"{format_points(formula.arguments)} -> {format_points(formula.results)}"
        lines += ["", f"{formula.role} {points}"]
        lines += [_INDENT + line for line in _body(formula, constants)]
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
    trees = _trees(block)
    last_of = _last_of_origin(block, trees)
    names |= {Temp(root): next(fresh) for root in trees if Temp(root) not in names}

    def text(value: Value) -> str:
        if isinstance(value, Temp):
            return names[value]
        if isinstance(value, Literal):
            return number_text(value.value)
        return value.name if isinstance(value, Input | Parameter) else str(value)

    def expression(index: int) -> Expression:
        op = block.ops[index]
        operands = [
            expression(value.index)
            if isinstance(value, Temp) and value.index not in trees
            else Name(text(value))
            for value in op.operands
        ]
        return _applied(op.kind.core, operands)

    def assignment(root: int) -> str:
        """A tree's assignment to its line's shared name, and a free copy to its own name."""
        own, shared = names[Temp(root)], names[Temp(last_of[root])]
        return f"{shared} = {expression(root)}" + f"; {own} = {shared}" * (own != shared)

    def marks(done: int, step: int) -> Iterator[str]:
        for following in range(done + 1, step + 1):
            yield "--- next iteration" if following == block.restart_step else "---"

    if formula.fails_when:
        yield f"fails when {_one_line(formula.fails_when)}"
    step = 0
    for roots in _lines(last_of):
        yield from marks(step, block.ops[roots[0]].step)
        step = block.ops[roots[0]].step
        yield from _joined([assignment(root) for root in roots])
    yield from marks(step, block.restart_step or 0)

    copies = {name: text(value) for name, value in block.outputs if text(value) != name}
    for name, origin in copies.items():
        if origin in copies:
            copies[name] = next(fresh)
            yield f"{copies[name]} = {origin}"
    yield from (f"{name} = {origin}" for name, origin in copies.items())


def _trees(block: Block) -> dict[int, range]:
    """Group a block's operations into expression trees, keyed by the index of each root.

    An operand is nested in its only user if both have one origin and step, and if the parser, which
    works from left to right, then gives the operations in the block's order.
    """
    uses = Counter(block.uses())
    trees: dict[int, range] = {}
    for index, op in enumerate(block.ops):
        first = index
        for operand in reversed(op.operands):
            if operand != Temp(first - 1) or uses[Temp(first - 1)] > 1:
                continue
            inner, start = block.ops[first - 1], trees[first - 1].start
            if (inner.origin, inner.step) == (op.origin, op.step) and index - start < MAX_NESTING:
                del trees[first - 1]
                first = start
        trees[index] = range(first, index + 1)
    return trees


def _last_of_origin(block: Block, trees: dict[int, range]) -> dict[int, int]:
    """For each expression tree, the last tree that must share its line and its target's name.

    Operations can be fused only within one origin, so such trees must stay together.
    """
    groups: dict[tuple[Origin, int], list[int]] = defaultdict(list)
    for root in trees:
        groups[block.ops[root].origin, block.ops[root].step].append(root)
    last_of = {root: root for root in trees}
    for roots in groups.values():
        kinds = {block.ops[index].kind for root in roots for index in trees[root]}
        kinds = {Kind.ADD if kind is Kind.SUB else kind for kind in kinds}
        if kinds > {Kind.ADD} or kinds >= {Kind.INV, Kind.MUL}:  # or else nothing can be fused
            last_of |= dict.fromkeys(roots, roots[-1])
    return last_of


def _lines(last_of: dict[int, int]) -> Iterator[list[int]]:
    """Group the expression trees into lines, keeping together those that must share one."""
    line, end = [], 0
    for root, last in last_of.items():
        line.append(root)
        if (end := max(end, last)) == root:
            yield line
            line = []


def _joined(assignments: Sequence[str]) -> list[str]:
    """Join assignments into one line, or into several if one would be too long to read back."""
    lines = [assignments[0]]
    for each in assignments[1:]:
        if len(_INDENT + (longer := f"{lines[-1]}; {each}")) <= MAX_LINE_LENGTH:
            lines[-1] = longer
        else:
            lines.append(each)
    return lines


def _applied(kind: Kind, operands: Sequence[Expression]) -> Expression:
    if kind in _EXPONENTS:
        return Power(operands[0], _EXPONENTS[kind])
    operator, (left, right) = _SYMBOLS[kind], operands
    if isinstance(left, InfixRun) and (left.rest[0][0] == "*") == (operator == "*"):
        return InfixRun(left.first, (*left.rest, (operator, right)))
    return InfixRun(left, ((operator, right),))
