"""Checking every unit of a coprocessor: each operation is tested, and then proved if it can be."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from hwsw_explore.checks.anf import ProofLimitError
from hwsw_explore.checks.bench import Arrival, UnitBench
from hwsw_explore.checks.proof import prove, transition_logic
from hwsw_explore.checks.report import CheckReport, Counterexample, OperationCheck, Verdict
from hwsw_explore.checks.simulation import simulate, vectors_for
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.errors import CheckError
from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.machine.template import Part


def check_units(design: Coprocessor) -> CheckReport:
    """Check each unit as `design` builds and drives it. Equal units are checked once."""
    machine = design.machine
    known: dict[object, list[OperationCheck]] = {}
    checks = []
    for wiring in design.datapath.units:
        bench = UnitBench(machine.unit(wiring.pool), machine.latching(wiring.pool), wiring.kinds)
        arrivals = {
            kind: tuple(sorted({_arrival(part) for part in wiring.parts if part.kind == kind}))
            for kind in wiring.kinds
        }
        key = (wiring.pool, tuple(arrivals.items()))
        if key not in known:
            known[key] = check_unit(wiring.name, bench, arrivals)
        checks += [replace(check, unit=wiring.name) for check in known[key]]
    return CheckReport(tuple(checks))


def check_unit(
    name: str, bench: UnitBench, arrivals: Mapping[Operation, Sequence[Arrival]]
) -> list[OperationCheck]:
    """The verdict on each of a unit's operations. A proof covers every one of its `arrivals`."""
    rng = random.Random(0)
    vectors = {kind: vectors_for(bench.unit.representation, kind, rng) for kind in bench.kinds}
    mixed = [vector for each in vectors.values() for vector in each]
    rng.shuffle(mixed)
    wrong = simulate(bench, mixed, rng, arrivals)
    logic = cache(lambda: transition_logic(bench))

    def verdict(kind: Operation) -> tuple[Verdict, str, Counterexample | None]:
        if kind in wrong:
            return "failed", "found by simulation", wrong[kind]
        if kind in (Kind.INV, Kind.DIV):
            return "tested", "there is no proof for an inverse", None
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
