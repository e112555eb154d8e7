"""The result of evaluating one design, and the columns of a table of them."""

from dataclasses import dataclass, field, fields
from typing import Any

from hwsw_explore.algebra import x25519
from hwsw_explore.cost.record import BreakdownEntry
from hwsw_explore.design.design import KNOBS, Design, shown
from hwsw_explore.evaluation.cycle_shares import CycleShare
from hwsw_explore.evaluation.overview import overview
from hwsw_explore.files.html import folded, html_lines, html_table, html_text
from hwsw_explore.files.spelling import spell
from hwsw_explore.schedule.records import Schedule
from hwsw_explore.version import __version__

OK, INFEASIBLE, ERROR = "ok", "infeasible", "error"
#: The column that tells which others are a plug-in's parameters, so that a table needs no plug-in.
#: A row without such parameters does not have it.
PLUGIN_PARAMETERS = "plugin_parameters"
#: In a notebook, the other figures are a click away.
_SHOWN_FIRST = ("status", "reason", "verified", "cycles", "area", "fmax_mhz", "time_us", "power_uw")


def _column(meaning: str, default: Any = None) -> Any:
    return field(default=default, metadata={"meaning": meaning})


@dataclass(frozen=True, repr=False)
class Result:
    """What `evaluate` found.

    Each knob, with its default filled in, and each column before `pareto` is an attribute. One
    that does not apply is None.

    Attributes:
        design: The `Design` as it was given, without the defaults.
        scalar: The scalar that was run, or the key. Verification has none.
        result: What the simulation returned: an affine point, an x, (r, s), or X25519's one string
            of bytes. None is the identity, a refusal, or the lack of a result in verification.
        raw: With projective output, the coordinates as they were read back.
        accepted: In a protocol, whether the input gave a result. A wrong signature gives none.
        breakdown: The components, each with its `name`, `group`, `area`, `luts`, `ffs` and `dsps`.
        cycle_shares: The parts of `cycles`, each with its `name`, `phase` and `cycles`.
        not_built: What the knobs allow and the design does without, such as "mac".
        critical_path: The path that sets `fmax_mhz`.
        schedule: When and where each operation runs. It prints as a listing.

    Examples:
        >>> import hwsw_explore as hx
        >>> result = hx.evaluate(curve="sect113r1")
        >>> result.digit, sum(line.area for line in result.breakdown) == result.area
        (16, True)
    """

    _resolved: Design
    status: str = _column("ok, infeasible or error", OK)
    reason: str | None = _column("Why the status is not ok")
    cycles: int | None = _column("First operand write to last result read, set-up aside")
    cycles_max: int | None = _column(
        "No scalar takes more; with an irregular method none need take as many"
    )
    core_cycles: int | None = _column("Start to done, with partition full")
    double_cycles: int | None = _column("One doubling, scheduled alone")
    add_cycles: int | None = _column("One group addition, scheduled alone")
    cycles_bound: int | None = _column("A lower bound on cycles for any schedule on this machine")
    bottleneck: str | None = _column("What sets the largest part of that bound")
    optimality: str | None = _column("With scheduler exact: optimal, or the gap that is left")
    host_cycles: int | None = _column("The host's field routines and scalar loop")
    bus_cycles_total: int | None = _column("Transfers, with the host's instructions that make them")
    utilisation: float | None = _column("The share of cycles in which some unit computes")
    registers: int | None = _column("Field-element registers, curve constants aside")
    area: int | None = _column(
        "LUTs with memories and DSP blocks at their equivalent, or gate equivalents on asic"
    )
    luts: int | None = _column("Look-up tables, those used as RAM included")
    ffs: int | None = _column("Flip-flops")
    slices: int | None = _column("Slices")
    brams: int | None = _column("Block RAMs")
    dsps: int | None = _column("DSP blocks")
    area_ge: int | None = _column("Gate equivalents, on asic")
    fmax_mhz: float | None = _column("The fastest clock")
    time_us: float | None = _column("cycles at clock_mhz")
    power_uw: float | None = _column("A rough estimate of the coprocessor's mean power, on asic")
    energy_uj: float | None = _column("power_uw times time_us")
    code_bytes: int | None = _column("The firmware's code and constants")
    ram_bytes: int | None = _column("The firmware's variables")
    constant_time: bool | None = _column(
        "Every scalar takes the same cycles; at best empty if a host runs the loop"
    )
    verified: bool | None = _column(
        "The simulation gave the group law's and the interpreter's answer, in the scheduled cycles"
    )
    simulator: str | None = _column("pyrtl or jit")
    area_source: str | None = _column("estimated or synthesised")
    clock_source: str | None = _column("Where fmax_mhz is from: estimated, synthesised or routed")
    route_seeds: int | None = _column("The number of routes of which fmax_mhz is the median")
    host_source: str | None = _column("profile or firmware")
    version: str = _column("The package's version", __version__)

    design: Design | None = None
    scalar: int | None = None
    result: tuple[Any, ...] | None = None
    raw: tuple[int, ...] | None = None
    accepted: bool | None = None
    breakdown: tuple[BreakdownEntry, ...] = ()
    cycle_shares: tuple[CycleShare, ...] = ()
    not_built: tuple[str, ...] = ()
    critical_path: str | None = None
    schedule: Schedule | None = None
    _is_x25519: bool = False

    def row(self) -> dict[str, Any]:
        """The knobs and then the columns, as a dict."""
        knobs = {name: shown(value) for name, value in self._resolved}
        own = ",".join(name for name in knobs if name not in KNOBS)
        figures = {name: getattr(self, name) for name in MEASURES}
        return knobs | figures | ({PLUGIN_PARAMETERS: own} if own else {})

    def __getattr__(self, name: str) -> Any:
        if name in KNOBS:
            return shown(getattr(self._resolved, name))
        if name.startswith("_") or name not in (parameters := self._resolved.model_extra or {}):
            raise AttributeError(f"a Result has no attribute {name!r}")
        return parameters[name]

    def __repr__(self) -> str:
        main = ("curve", "status", "reason", "cycles", "area", "time_us", "verified", "accepted")
        pairs = (f"{name}={value!r}" for name in main if (value := getattr(self, name)) is not None)
        return f"Result({', '.join(pairs)})"

    def _repr_html_(self) -> str:
        figures = {name: (getattr(self, name), meaning) for name, meaning in MEASURES.items()}
        if self.area is not None:
            unit = "LUTs" if self.area_ge is None else "GE"
            figures["area"] = (f"{self.area} {unit}", MEASURES["area"])
        main = {name: figures.pop(name) for name in _SHOWN_FIRST}
        if self.accepted is not None:
            main["accepted"] = (self.accepted, "The input is valid, and any signature right")
        scalar, answer = in_hex(self)
        if self.verified and self.accepted is None:
            answer = answer or ["identity"]
        figures |= {
            "critical_path": (self.critical_path, "The path that sets fmax_mhz"),
            "scalar": (scalar, "In hex"),
            "result": (answer and ", ".join(answer), "The simulation's answer"),
        }
        heading = f"{self.curve} on {self.target}, at {spell(self.clock_mhz)} MHz"
        if self.operation != "kp":
            heading = f"{self.operation} with {heading}"
        parts = (
            f"<div><b>{html_text(heading)}</b>",
            html_table("figure", main),
            html_lines(overview(self.row(), self.cycle_shares, self.breakdown, self.critical_path)),
            "<p><code>hx.explain(result)</code> adds the changes that help most.</p>",
            folded("More figures", html_table("figure", figures)),
            folded("Knobs", self._resolved._repr_html_()),
            "</div>",
        )
        return "\n".join(parts)


def in_hex(found: Result) -> tuple[str | None, list[str] | None]:
    """A run's scalar and its result, as the command line takes them."""

    def digits(value: int | bytes) -> str:
        return value.hex() if isinstance(value, bytes) else f"{value:x}"

    result = None if found.result is None else [digits(each) for each in found.result]
    if found.scalar is None:
        return None, result
    return digits(x25519.encode(found.scalar) if found._is_x25519 else found.scalar), result


#: The meaning of each column of a result.
MEASURES = {each.name: each.metadata["meaning"] for each in fields(Result) if each.metadata}
PARETO, PARETO_OBJECTIVES, WINNER = "pareto", "pareto_objectives", "winner"
#: The meaning of each column that says how a row compares with the others of its table.
MARKS = {
    PARETO: (
        "No `ok` row of its curve, target and operation is as low in every objective and lower"
        " in one"
    ),
    PARETO_OBJECTIVES: "Those objectives. Empty where `pareto` marks a search's winners instead",
    WINNER: "The design won a search. Empty if it was in none",
}
COLUMNS = (*KNOBS, *MEASURES, *MARKS)
