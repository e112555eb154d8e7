"""One design to its explanation."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from hwsw_explore.design.design import Design
from hwsw_explore.design.effect import without_effect
from hwsw_explore.design.resolve import Resolved, resolve
from hwsw_explore.errors import DesignError, InfeasibleError
from hwsw_explore.evaluation.evaluate import Options, evaluate_resolved
from hwsw_explore.evaluation.result import Result
from hwsw_explore.explanations.explanation import Change, Explanation
from hwsw_explore.explanations.neighbours import Edit, Neighbours, meets_clock
from hwsw_explore.explanations.trials import EditSearch, Trial, first_edits
from hwsw_explore.files.spelling import spell
from hwsw_explore.results.expression import Expression, parse_expression
from hwsw_explore.searches.prospects import empty_figures

_PAIRS_SHOWN, _SINGLES_SHOWN, _REPAIRS_SHOWN = 5, 3, 3
#: The share by which a pair must beat each of its halves, to be worth its second knob.
_MARGIN = 0.005


def explain_design(design: Design, objective: Expression | None = None) -> Explanation:
    """Evaluate a design and the most promising changes to it. Nothing is simulated."""
    resolved = resolve(design)
    try:
        result = replace(evaluate_resolved(resolved, Options(), simulate=False), design=design)
    except InfeasibleError as error:
        repairs = ", ".join(islice(_repairs(Neighbours(design, None)), _REPAIRS_SHOWN))
        advice = f". Single changes that make it feasible: {repairs}" if repairs else ""
        raise InfeasibleError(f"{error}{advice}") from None
    objective = objective or parse_expression("area*time_us" if result.area else "time_us")
    if (old := objective.value(result.row())) is None:
        raise DesignError(_why_empty(objective, resolved, result))

    neighbours = Neighbours(design, result)
    search = EditSearch(neighbours, objective)
    trials = search.run()
    changes = tuple(
        Change(
            _as_text(edit),
            new,
            old / new if new > 0 else None,
            replace(changed, design=neighbours.edited(edit)),
        )
        for edit, changed, new in _worth_showing(trials, old)
    )
    return Explanation(result, objective.name, old, changes, search.evaluated, search.too_slow)


def _worth_showing(trials: Sequence[Trial], old: float) -> Iterator[tuple[Edit, Result, float]]:
    """The best pairs and the best single changes, best first. No design or set of knobs repeats."""
    values = {each.edit: each.objective for each in trials if each.objective is not None}
    results = {each.edit: each.result for each in trials}
    left, shown = {1: _SINGLES_SHOWN, 2: _PAIRS_SHOWN}, set[object]()

    def rank(edit: Edit) -> tuple[float, ...]:
        return values[edit], len(edit), results[edit].area or 0, results[edit].time_us or 0

    for edit in sorted(values, key=rank):
        knobs, new = tuple(dict(edit)), values[edit]
        halves = (values[half,] for half in edit if len(edit) > 1 and (half,) in values)
        pays = new < old and all(new < each - _MARGIN * abs(each) for each in halves)
        if pays and left[len(edit)] and shown.isdisjoint((knobs, id(results[edit]))):
            left[len(edit)] -= 1
            shown |= {knobs, id(results[edit])}
            yield edit, results[edit], new


def _repairs(neighbours: Neighbours) -> Iterator[str]:
    """The changes of one knob that make an infeasible design feasible, one for each knob."""
    given, mended = neighbours.design.knobs(), set()
    # A knob that the user set is the likeliest cause.
    edits = sorted(first_edits(neighbours), key=lambda edit: edit[0][0] not in given)
    for edit in edits:
        resolved = edit[0][0] not in mended and neighbours.admit(edit)
        if resolved and (result := neighbours.evaluate(resolved)) and meets_clock(result):
            mended.add(edit[0][0])
            yield _as_text(edit)


def _why_empty(objective: Expression, resolved: Resolved, result: Result) -> str:
    row = result.row()
    needs = without_effect(dict(resolved.design)) | empty_figures(row, resolved.target, Options())
    name = next((name for name in objective.columns if row.get(name) is None), None)
    if name is None:
        return f"{objective.name} has no value for this design, as after a division by zero"
    need = f", which needs {needs[name]}" if name in needs else ""
    return f"{objective.name} cannot be minimised: this design has no {name}{need}"


def _as_text(edit: Edit) -> str:
    return " ".join(f"{knob}={spell(value)}" for knob, value in edit)
