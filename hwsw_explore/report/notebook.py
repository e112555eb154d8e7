"""How designs and results look in Jupyter."""

from collections.abc import Mapping
from html import escape
from typing import Any

from hwsw_explore.design.design import KNOBS, Design, knob_info, shown
from hwsw_explore.evaluation.result import MEASURES, Result
from hwsw_explore.files.spelling import spell
from hwsw_explore.results.columns import area_unit

_CELL = 'style="text-align: left; overflow-wrap: anywhere"'
#: Shown at once. The other figures are a click away.
_MAIN = ("status", "reason", "verified", "cycles", "area", "fmax_mhz", "time_us", "power_uw")


def design_html(design: Design) -> str:
    return _table("knob", _knobs(design))


def result_html(result: Result) -> str:
    figures = {name: (getattr(result, name), meaning) for name, meaning in MEASURES.items()}
    if result.area is not None:
        unit = area_unit([result.target])
        figures["area"] = (f"{result.area} {unit}", MEASURES["area"])
    main = {name: figures.pop(name) for name in _MAIN}
    figures["critical_path"] = (result.critical_path, "The path that sets fmax_mhz")
    answer = result.result and ", ".join(f"{value:x}" for value in result.result)
    run = {
        "scalar": (None if result.scalar is None else f"{result.scalar:x}", "In hex"),
        "result": (answer or (result.verified and "identity") or None, "The simulation's answer"),
    }
    heading = f"{shown(result.curve)} on {result.target}, at {spell(result.clock_mhz)} MHz"
    return "\n".join(
        [
            f"<div><b>{_text(heading)}</b>",
            _table("figure", main),
            _folded("More figures", _table("figure", figures | run)),
            _folded("Knobs", _table("knob", _knobs(result))),
            "</div>",
        ]
    )


def _knobs(holder: Design | Result) -> dict[str, tuple[Any, str]]:
    return {name: (shown(getattr(holder, name)), knob_info(name)["meaning"]) for name in KNOBS}


def _table(heading: str, rows: Mapping[str, tuple[Any, str]]) -> str:
    lines = [
        _row("td", name, spell(value), meaning)
        for name, (value, meaning) in rows.items()
        if value is not None
    ]
    return "\n".join(["<table>", _row("th", heading, "value", "meaning"), *lines, "</table>"])


def _row(tag: str, *cells: str) -> str:
    return f"<tr>{''.join(f'<{tag} {_CELL}>{_text(cell)}</{tag}>' for cell in cells)}</tr>"


def _folded(summary: str, content: str) -> str:
    return f"<details><summary>{summary}</summary>\n{content}\n</details>"


def _text(text: str) -> str:
    """MathJax looks for dollar signs in the finished page, but not across elements."""
    return escape(text).replace("$", "<span>$</span>")
