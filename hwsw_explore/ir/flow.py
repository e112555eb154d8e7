"""A program's control flow: a tree of sequences, counted repeats, calls and a loop over digits.

The leaves are the names of blocks. A block sees the digit that was taken last.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple


class Digit(NamedTuple):
    """One digit of a recoded scalar.

    Attributes:
        row: The row of the loop that it runs.
        select: A bit by which operands choose between two values, such as a sign.
        entry: The entry of the method's table that it looks up.
    """

    row: int = 0
    select: int = 0
    entry: int = 0


#: What stands between the digits of one scalar and the next, in a run that has several.
NEXT_SCALAR = Digit(row=-1)


def per_scalar(digits: Sequence[Digit]) -> list[Sequence[Digit]]:
    """A run's digits, cut into those of each scalar."""
    if NEXT_SCALAR not in digits:
        return [digits]
    cut = digits.index(NEXT_SCALAR)
    return [digits[:cut], *per_scalar(digits[cut + 1 :])]


def joined(scalars: Iterable[Sequence[Digit]]) -> tuple[Digit, ...]:
    """The digits of a run that has these for its scalars."""
    return tuple(digit for digits in scalars for digit in (NEXT_SCALAR, *digits))[1:]


@dataclass(frozen=True)
class Repeat:
    """A counted loop."""

    count: int
    body: "Flow"


@dataclass(frozen=True)
class Call:
    """A call of a routine, which is stored once however often it is called."""

    name: str
    body: "Flow"


@dataclass(frozen=True)
class NextDigit:
    """Take one digit, before the loop or after it."""


@dataclass(frozen=True)
class DigitLoop:
    """Take digit after digit, and run each one's row. The digit that ends the loop runs none.

    It ends so that one digit is left for each `NextDigit` after it. A program has one at most,
    and each time that the sequence around it runs, it has the digits of a new scalar.
    """

    rows: tuple["Flow", ...]


Node = str | Repeat | Call | NextDigit | DigitLoop
Flow = tuple[Node, ...]


def repeated(count: int, *body: Node) -> Flow:
    """The body so many times, in a `Repeat` if that is more than once."""
    return (Repeat(count, body),) if count > 1 else body * count


def nodes(flow: Flow) -> Iterator[Node]:
    """Every node of the tree, each before those in it."""
    for node in flow:
        yield node
        if isinstance(node, Repeat | Call):
            yield from nodes(node.body)
        elif isinstance(node, DigitLoop):
            yield from (inner for row in node.rows for inner in nodes(row))


def block_names(flow: Flow) -> list[str]:
    """The name at each leaf, from left to right."""
    return [node for node in nodes(flow) if isinstance(node, str)]


def routines(flow: Flow) -> list[Call]:
    """Each routine once, after those that it calls."""
    calls = dict.fromkeys(node for node in nodes(flow) if isinstance(node, Call))
    return sorted(calls, key=lambda call: len(list(nodes(call.body))))


def _has_loop(sequence: Flow) -> bool:
    return any(isinstance(node, DigitLoop) for node in sequence)


def loop_sequence(flow: Flow) -> Flow:
    """The sequence that has the loop over the digits: the flow itself, or a routine's body."""
    bodies = (node.body for node in flow if isinstance(node, Call))
    return flow if _has_loop(flow) else next(filter(_has_loop, bodies), flow)


def around_loop(flow: Flow) -> tuple[Flow, tuple[Flow, ...], Flow]:
    """What comes before the loop in its sequence, its rows, and what comes after it."""
    flow = loop_sequence(flow)
    for place, node in enumerate(flow):
        if isinstance(node, DigitLoop):
            return flow[:place], node.rows, flow[place + 1 :]
    return flow, (), ()


def closing_digits(flow: Flow) -> int:
    """How many digits are left when the loop ends, the one that ends it included."""
    return 1 + around_loop(flow)[2].count(NextDigit())


def fewest_digits(flow: Flow) -> int:
    """The digits of a run in which the loop ends at once."""
    return 1 + loop_sequence(flow).count(NextDigit())


def trace(flow: Flow, digits: Sequence[Digit]) -> Iterator[tuple[str, Digit]]:
    """The blocks that `digits` run, in order, each with the digit that it sees.

    >>> flow = (NextDigit(), "load", DigitLoop((repeated(2, "double"),)), "finish")
    >>> [(name, digit.entry) for name, digit in trace(flow, [Digit(entry=n) for n in (5, 6, 7)])]
    [('load', 5), ('double', 6), ('double', 6), ('finish', 7)]
    """
    return _traced(flow, iter(per_scalar(digits)))


def _traced(flow: Flow, scalars: Iterator[Sequence[Digit]]) -> Iterator[tuple[str, Digit]]:
    digits = next(scalars) if _has_loop(flow) else ()
    waiting, digit = iter(digits), Digit()
    for node in flow:
        if isinstance(node, DigitLoop):
            rows = [list(_unrolled(row)) for row in node.rows]
            for _ in range(len(digits) - fewest_digits(flow)):
                digit = next(waiting)
                yield from ((name, digit) for name in rows[digit.row])
        if isinstance(node, DigitLoop | NextDigit):
            digit = next(waiting)
        elif isinstance(node, Call) and _has_loop(node.body):
            yield from _traced(node.body, scalars)
        else:
            yield from ((name, digit) for name in _unrolled((node,)))


def _unrolled(flow: Flow) -> Iterator[str]:
    for node in flow:
        if isinstance(node, str):
            yield node
        elif isinstance(node, Repeat | Call):
            yield from list(_unrolled(node.body)) * (node.count if isinstance(node, Repeat) else 1)


def visits(flow: Flow, digits: Sequence[Digit]) -> Counter[Node]:
    """How often `digits` come to each node, in the order of the first visits."""
    found, scalars = Counter[Node](), iter(per_scalar(digits))

    def visit(sequence: Flow, times: int) -> None:
        for node in sequence:
            found[node] += times
            if isinstance(node, Repeat):
                visit(node.body, times * node.count)
            elif isinstance(node, Call):
                visit(node.body, times)
            elif isinstance(node, DigitLoop):
                looped = looped_digits(sequence, next(scalars))
                for row, count in Counter(each.row for each in looped).items():
                    visit(node.rows[row], count)

    visit(flow, 1)
    return found


def looped_digits(flow: Flow, digits: Sequence[Digit]) -> Sequence[Digit]:
    """The digits that run a row of the loop."""
    closing = closing_digits(flow)
    return digits[fewest_digits(flow) - closing : -closing]


def block_runs(flow: Flow, digits: Sequence[Digit]) -> Counter[str]:
    """How often `digits` run each block."""
    return Counter({node: n for node, n in visits(flow, digits).items() if isinstance(node, str)})


def with_sequences(flow: Flow, change: Callable[[Flow], Flow]) -> Flow:
    """The flow with `change` applied to each sequence within its nodes, the innermost first."""

    def changed(node: Node) -> Node:
        if isinstance(node, Repeat | Call):
            return replace(node, body=change(with_sequences(node.body, change)))
        if isinstance(node, DigitLoop):
            return DigitLoop(tuple(change(with_sequences(row, change)) for row in node.rows))
        return node

    return tuple(map(changed, flow))


def outline(flow: Flow) -> list[str]:
    """The flow as indented lines.

    >>> print(*outline((DigitLoop(((*repeated(2, "double"), "add"),)),)), sep="\\n")
    for each digit but the last:
      row 0: 2 times (double), add
    """
    lines = []
    for node in flow:
        if isinstance(node, DigitLoop):
            closing = closing_digits(flow)
            lines.append(f"for each digit but the last{f' {closing}' * (closing > 1)}:")
            lines += [f"  row {number}: {_in_line(row)}" for number, row in enumerate(node.rows)]
        else:
            lines.append(_in_line((node,)))
    for routine in dict.fromkeys(node for node in nodes(flow) if isinstance(node, Call)):
        if _has_loop(routine.body):
            own = (line for line in outline(routine.body) if not line.startswith("routine"))
            lines += [f"routine {routine.name}:", *(f"  {line}" for line in own)]
        else:
            lines.append(f"routine {routine.name}: {_in_line(routine.body)}")
    return lines


def _in_line(flow: Flow) -> str:
    def text(node: Node) -> str:
        if isinstance(node, Repeat):
            return f"{node.count} times ({_in_line(node.body)})"
        if isinstance(node, Call):
            return f"call {node.name}"
        return node if isinstance(node, str) else "take the next digit"

    return ", ".join(map(text, flow))
