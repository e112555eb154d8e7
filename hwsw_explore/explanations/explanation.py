"""The record that `explain` returns, and how it reads as text and in a notebook."""

from dataclasses import dataclass

from tabulate import tabulate

from hwsw_explore.evaluation.overview import Line, overview
from hwsw_explore.evaluation.result import Result
from hwsw_explore.files.html import html_lines, html_text


@dataclass(frozen=True)
class Change:
    """New values for one or two knobs, and what the design then gives.

    Attributes:
        knobs: The new values, as `key=value` pairs with a space between them.
        objective: The objective with them.
        gain: The old objective over the new, or None unless both are above zero.
        result: The changed design's figures. `hx.evaluate(change.result)` simulates it.
    """

    knobs: str
    objective: float
    gain: float | None
    result: Result


@dataclass(frozen=True, repr=False)
class Explanation:
    """Where a design's cycles, area and clock go, and the changes that help most.

    Attributes:
        result: The design's own figures.
        minimize: The objective's name.
        objective: Its value for the design.
        changes: The changes that lower it, the best first.
        evaluated: The number of changed designs that were evaluated.
        too_slow: How many of those miss the design's fixed clock.
    """

    result: Result
    minimize: str
    objective: float
    changes: tuple[Change, ...]
    evaluated: int
    too_slow: int

    def overview(self) -> list[Line]:
        own = self.result
        return overview(own.row(), own.cycle_shares, own.breakdown, own.critical_path)

    def __repr__(self) -> str:
        parts = [
            tabulate(self.overview(), tablefmt="plain", disable_numparse=True),
            self._verdict(),
        ]
        if self.changes:
            header, *rows = self._table()
            sides = ["left", *["right"] * (len(header) - 1)]
            parts.append(tabulate(rows, header, "plain", disable_numparse=True, colalign=sides))
        return "\n\n".join(parts)

    def _repr_html_(self) -> str:
        parts = [html_lines(self.overview()), f"<p>{html_text(self._verdict())}</p>"]
        if self.changes:
            header, *rows = self._table()
            parts.append(html_lines(rows, header))
        return "\n".join(["<div>", *parts, "</div>"])

    def _verdict(self) -> str:
        found = "these lower it most" if self.changes else "none lowers it"
        text = f"{self.minimize} is {_number(self.objective)}."
        text += f" Of {self.evaluated} changes that were evaluated, {found}."
        if self.too_slow:
            clock = f"clock_mhz={self.result.clock_mhz:g}"
            text += f" Left out are {self.too_slow} that cannot run at {clock}."
        return text

    def _table(self) -> list[list[str]]:
        costs = [name for name in ("area", "time_us") if name != self.minimize]
        rows = [
            [
                each.knobs,
                _number(each.objective),
                "" if each.gain is None else f"{each.gain:.3f}",
                *(
                    _beside(getattr(each.result, name), getattr(self.result, name))
                    for name in costs
                ),
            ]
            for each in self.changes
        ]
        return [["change", self.minimize, "gain", *costs], *rows]


def _number(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"


def _beside(new: float, old: float) -> str:
    """A figure with its change.

    >>> _beside(1500, 2000)
    '1,500 (-25%)'
    """
    return f"{_number(new)} ({new / old - 1:+z.0%})" if old else _number(new)
