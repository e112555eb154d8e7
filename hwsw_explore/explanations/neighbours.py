"""The designs near a given one that do the same job, and are as well protected."""

from collections.abc import Mapping, Sequence
from typing import Any

from hwsw_explore.algorithms.methods import method_class
from hwsw_explore.algorithms.methods.regular import RegularMethod
from hwsw_explore.design.design import KNOBS, Design, design_from
from hwsw_explore.design.resolve import Resolved, resolve
from hwsw_explore.design.scalars import default_scalar
from hwsw_explore.errors import DesignError, ExceptionalInputError
from hwsw_explore.evaluation import figures
from hwsw_explore.evaluation.build import Build, build
from hwsw_explore.evaluation.clocks import at_clock
from hwsw_explore.evaluation.evaluate import Options, evaluate_build
from hwsw_explore.evaluation.inputs import choose_inputs
from hwsw_explore.evaluation.result import Result
from hwsw_explore.evaluation.size import check_run
from hwsw_explore.explanations.effort import Effort
from hwsw_explore.knobs import Count, NameOrFile, Switch
from hwsw_explore.plugins.plugin import Plugin, parameters_of

#: New values for one or two knobs, as pairs in the order of the columns.
Edit = tuple[tuple[str, Any], ...]
_CONSTANCY = {False: 0, None: 1, True: 2}


def edit_of(knobs: Mapping[str, Any]) -> Edit:
    order = (*KNOBS, *sorted(knobs.keys() - KNOBS.keys()))
    return tuple((name, knobs[name]) for name in order if name in knobs)


def protections(design: Design) -> set[str]:
    """What a resolved design does to keep its key, as far as its knobs tell."""
    in_software, in_core = design.partition == "software", design.partition == "full"
    held = {
        "validation": design.validation,
        "fixed length": design.fixed_length,
        "regular method": design.method and issubclass(method_class(dict(design)), RegularMethod),
        "blinding": design.blinding,
        "random Z": design.random_z,
        "recoding": design.recoding == "hardware",
        "key off the bus": in_software or in_core,
        "no uploads that read the key": in_software or (in_core and design.control != "ram"),
    }
    return {name for name, holds in held.items() if holds}


class Neighbours:
    """One design, and those that an edit makes of it. `result` is None if it is infeasible."""

    def __init__(self, design: Design, result: Result | None) -> None:
        self.design, self.result, self.resolved = design, result, resolve(design)
        self.effort = Effort()
        #: The declarations of the knobs, and of the parameters of the design's plug-ins.
        self.knobs = {**KNOBS, **parameters_of(dict(self.resolved.design))}
        self._builds: dict[Design, Build | None] = {}
        self._protections = protections(self.resolved.design)

    def edited(self, edit: Edit) -> Design:
        return design_from(self.design.knobs() | dict(edit))

    def values(self, knob: str) -> Sequence[Any]:
        """The values that a knob may be given, numbers rising."""
        declared, values = self.knobs[knob], self.knobs[knob].values
        if not declared.tunable:
            return ()
        if declared.worth_trying:
            row = (self.result or Result(self.resolved.design)).row()
            plugins = {name: x for name, x in self.resolved.design if isinstance(x, Plugin)}
            return declared.worth_trying(row | plugins | {"curve": self.resolved.curve})
        if isinstance(values, Count):
            return range(values.low, values.high + 1)
        if isinstance(values, NameOrFile):
            return values.builtin_names()
        return (False, True) if isinstance(values, Switch) else declared.choices

    def admit(self, edit: Edit) -> Resolved | None:
        """The edited design, unless its knobs conflict, have no effect or lose a protection."""
        try:
            resolved = resolve(self.edited(edit))
        except DesignError:  # such as formulae for another genus
            return None
        old, new = self.resolved.design, resolved.design
        if resolved.conflict or any(getattr(new, knob, None) is None for knob, _ in edit):
            return None
        # The host's own area is not counted, so doing without a coprocessor would always win.
        if new.partition == "software" != old.partition:
            return None
        return resolved if protections(new) >= self._protections else None

    def _compiled(self, resolved: Resolved) -> Build | None:
        if resolved.design not in self._builds:
            self.effort.add_design()
            try:
                self._builds[resolved.design] = build(resolved)
            except DesignError:
                self._builds[resolved.design] = None
        return self._builds[resolved.design]

    def cycles(self, resolved: Resolved, clock_mhz: float) -> int | None:
        """An admitted design's cycles, which are known without pricing its units."""
        if (built := self._compiled(resolved)) is None:
            return None
        scalar = default_scalar(resolved.design.scalar_bits, resolved.design.scalar_weight)
        return figures.scalar_timeline(at_clock(built, clock_mhz), scalar).total

    def evaluate(self, resolved: Resolved) -> Result | None:
        """An admitted design's figures, at any clock. None if it fails, or does another job."""
        if (built := self._compiled(resolved)) is None:
            return None
        if built.coprocessor:
            self.effort.add_units(built.coprocessor)
        try:
            result = evaluate_build(built, Options(), simulate=False, checks_clock=False)
            _, scalar, _ = choose_inputs(built)
            # `hwsw run` must be able to confirm it.
            spent = figures.scalar_timeline(built, scalar)
            check_run(built.system, built.digits(scalar), spent.datapath)
        except (DesignError, ExceptionalInputError):
            return None
        if self.result is None:
            return result
        keeps_time = _CONSTANCY[result.constant_time] >= _CONSTANCY[self.result.constant_time]
        return result if keeps_time and _coordinates(result) == _coordinates(self.result) else None


def meets_clock(result: Result) -> bool:
    return result.fmax_mhz is None or result.clock_mhz <= result.fmax_mhz


def _coordinates(result: Result) -> tuple[int, int]:
    """How many the caller gives and gets. With an output that is not affine, the method decides."""
    assert result.schedule is not None
    return len(result.schedule.program.inputs), len(result.schedule.program.outputs)
