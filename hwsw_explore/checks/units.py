"""Checking every unit of a coprocessor: each operation is tested, and then proved if it can be."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from hwsw_explore.checks.anf import ProofLimitError
from hwsw_explore.checks.bench import Arrival, UnitBench
from hwsw_explore.checks.proof import prove, transition_logic
from hwsw_explore.checks.report import CheckReport, Counterexample, OperationCheck, Verdict
from hwsw_explore.checks.simulation import Vector, simulate, vectors_for
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.errors import CheckError
from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.machine.template import Part
from hwsw_explore.units.plugged import plugin_of

Arrivals = Mapping[Operation, Sequence[Arrival]]
_REPLAYED_AT_ONCE = 256


def check_units(design: Coprocessor) -> CheckReport:
    """Check each unit as `design` builds and drives it. Equal units are checked once."""
    known: dict[object, list[OperationCheck]] = {}
    checks = []
    for name, bench, arrivals in _benches(design):
        key = (bench, tuple(arrivals.items()))
        if key not in known:
            known[key] = check_unit(name, bench, arrivals)
        checks += [replace(check, unit=name) for check in known[key]]
    return CheckReport(tuple(checks))


def plugin_fault(design: Coprocessor, run: Iterable[Vector]) -> str | None:
    """Operands that one of the user's units gets wrong, after a `run` of the design has failed.

    Those of `hwsw check` come first, since a fault is easier to see in an edge value.
    """
    own = [(plugin, *each) for each in _benches(design) if (plugin := plugin_of(each[1].unit))]
    for plugin, name, bench, arrivals in own:
        for check in check_unit(name, bench, arrivals):
            if check.counterexample:
                return f"{plugin} fails at {check.operation}: {check.counterexample}"
    vectors = list(dict.fromkeys(run)) if own else []
    for plugin, _, bench, arrivals in own:
        its = [vector for vector in vectors if vector.kind in bench.kinds]
        for first in range(0, len(its), _REPLAYED_AT_ONCE):
            some = its[first : first + _REPLAYED_AT_ONCE]
            for kind, example in simulate(bench, some, random.Random(0), arrivals).items():
                return f"{plugin} fails at {kind}: {example}"
    return None


def _benches(design: Coprocessor) -> Iterator[tuple[str, UnitBench, Arrivals]]:
    """Each unit's name, its bench, and the times at which the design brings its operands."""
    machine = design.machine
    for wiring in design.datapath.units:
        bench = UnitBench(machine.unit(wiring.pool), machine.latching(wiring.pool), wiring.kinds)
        arrivals = {
            kind: tuple(sorted({_arrival(part) for part in wiring.parts if part.kind == kind}))
            for kind in wiring.kinds
        }
        yield wiring.name, bench, arrivals


def check_unit(name: str, bench: UnitBench, arrivals: Arrivals) -> list[OperationCheck]:
    """The verdict on each of a unit's operations. A proof covers every one of its `arrivals`."""
    rng = random.Random(0)
    vectors = {kind: vectors_for(bench.unit, kind, rng) for kind in bench.kinds}
    mixed = [vector for each in vectors.values() for vector in each]
    rng.shuffle(mixed)
    wrong = simulate(bench, mixed, rng, arrivals)
    logic = cache(lambda: transition_logic(bench))

    def verdict(kind: Operation) -> tuple[Verdict, str, Counterexample | None]:
        if kind in wrong:
            return "failed", "found by simulation", wrong[kind]
        if kind in (Kind.INV, Kind.DIV):
            return "tested", "there is no proof for an inverse", None
        if kind.on_integers:
            return "tested", "there is no proof modulo the order", None
        if bench.unit.field.characteristic != 2:
            return "tested", "there is no proof for carries", None
        try:
            for arrival in arrivals[kind]:
                if counterexample := prove(bench, logic(), kind, arrival):
                    return "failed", "found by the proof", counterexample
        except CheckError:
            return "tested", "it has logic that cannot be expanded to gates", None
        except ProofLimitError:
            return "tested", "the proof is too large", None
        return "proved", "", None

    checks = []
    for kind in bench.kinds:
        outcome, note, example = verdict(kind)
        checks.append(OperationCheck(name, str(kind), outcome, len(vectors[kind]), note, example))
    return checks


def _arrival(part: Part) -> Arrival:
    part = part.without_stages()
    first = min(part.loads)
    loads = tuple(load - first for load in part.loads)
    return Arrival(loads, part.compute.first - first, part.write - first, part.overlap_cycles)
