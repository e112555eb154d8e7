"""The probe programs by which measure_profiles finds the costs of tables, flows and recoding."""

import random
from dataclasses import replace
from functools import cache

import numpy as np

from hwsw_explore.algebra.radix import Radix
from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.algorithms.recoding.rewriter import NafRewriter
from hwsw_explore.compile.address_map import STATUS, ScalarFormat
from hwsw_explore.compile.host_program import Command, Conclude, Fetch, SendEntry, Wait
from hwsw_explore.host.driver import Multiplication
from hwsw_explore.host.firmware.run import run_firmware
from hwsw_explore.host.profile import CycleModel, CycleModels
from hwsw_explore.host.timeline import timeline
from hwsw_explore.ir.flow import Call, Digit, DigitLoop, Repeat
from hwsw_explore.ir.graph import Literal
from tests.support.curves import next_field, random_curve
from tests.support.hosts import built, simulator_for

FIELD, ENTRIES, ROUNDS, REPEATS = next_field(13), 4, 20, 4
SCALARS = ScalarFormat(ROUNDS + 1)
PLAIN = (Command(STATUS, 0), Wait(12))
#: The costs of recoding, and each rate that they have.
RECODING = (
    *((name, "fixed") for name in ("recoder", "unpack", "recode", "tap", "rewrite", "tau_rewrite")),
    ("divide", "fixed"),
    ("divide", "per_word"),
)


@cache
def platform(cpu, field, partition):
    curve = random_curve("ec", field, random.Random(0))
    knobs = {"method": "window", "window_bits": 3, "validation": False}
    return built(curve=curve, host=cpu, partition=partition, **knobs).system


def unexplained(profile, system, block, row=("probe",), constants=(), scalars=SCALARS, scalar=0):
    """The firmware's cycles beyond those of the profile's loop, its calls of blocks and commands.

    Each digit runs `row`. With a recoder the digits are the `scalar`'s, and else a pattern.
    """
    host = replace(
        system.host,
        cells=system.schedule.registers + len(constants),
        constants=constants,
        prologue=(),
        body=(("probe", block),),
        flow=(DigitLoop((row,)),),
        epilogue=(Conclude((0,)),) * scalars.fixed_length,
    )
    digits = [Digit(0, number % 2, number % ENTRIES) for number in range(scalars.max_digits)]
    if scalars.recoder:
        digits = scalars.recoder.digits(scalar)
    system = replace(system, host=host, scalars=scalars)
    job = Multiplication(system.field, scalar, digits, (1, 1), {})
    with simulator_for(system) as simulator:
        cycles = run_firmware(system, profile, job, simulator).cycles
    known = {name: getattr(profile.costs, name) for name in ("digit", "block", "command")}
    partial = replace(profile, costs=CycleModels(**known))
    return cycles - timeline(system, partial, system.field, digits).total


def fetch(profile, field, constant):
    system = platform(profile.cpu, field, "software")
    first = system.schedule.registers if constant else 2 * ENTRIES
    table = tuple((first + entry, Literal(entry + 2)) for entry in range(ENTRIES * constant))
    more, fewer = (
        unexplained(profile, system, tuple(Fetch(n, first) for n in range(count)), constants=table)
        for count in (4, 2)
    )
    return (more - fewer) / (2 * ROUNDS)


def entry(profile):
    system = platform(profile.cpu, FIELD, "group")
    more, fewer = (unexplained(profile, system, each + PLAIN) for each in ((SendEntry(),), ()))
    return round((more - fewer) / ROUNDS, 2)


def flow_nodes(profile):
    system, calls = platform(profile.cpu, FIELD, "group"), ("probe",) * REPEATS
    rows = (Call("routine", ("probe",)),) * REPEATS, (Repeat(REPEATS, ("probe",)),), calls
    call, repeat, plain = (unexplained(profile, system, PLAIN, row) for row in rows)
    extra = {"call": call - plain, "round": repeat - plain}
    return {name: max(0, round(each / (REPEATS * ROUNDS), 2)) for name, each in extra.items()}


def machine(bits, taps, stride, rewriter=None):
    """A recoder of no use, with two states."""
    top = rewriter.length if rewriter else bits

    def step(state, seen, _):
        return Digit(0, seen & 1 ^ state), seen >> taps - 1

    view = range(top - taps, top)
    return Recoder.tabulated(step, bits, top // stride, view, stride, rewriter=rewriter)


def recoders():
    for bits in (13, 59, 233):
        yield from (machine(bits, *shape) for shape in ((1, 1), (2, 2), (4, 1), (6, 6)))
        yield machine(bits, 3, 1, NafRewriter(bits, 3))
        yield machine(bits, 3, 1, NafRewriter(bits, 3, Radix(1), bits))
    yield machine(113, 5, 1, NafRewriter(113, 5))
    yield machine(113, 5, 1, NafRewriter(113, 5, Radix(-1), 113))
    yield machine(29, 4, 1, NafRewriter(29, 4, Radix(-1), 131))


def recoding(profile):
    """Each cost of recoding, with the worst error of their common fit.

    A probe is the difference between a loop that is given a scalar, and one given its digits.
    Without a rewriter it has a fixed length, as the regular methods do, and so tests for zero.
    """
    system, rng = platform(profile.cpu, FIELD, "software"), random.Random(0)
    units = [CycleModels(**{name: CycleModel(**{rate: 1})}) for name, rate in RECODING]
    rows = []
    for recoder in recoders():
        scalar, block = rng.getrandbits(recoder.bits), (Fetch(0, ENTRIES),)
        given = ScalarFormat(recoder.steps, fixed_length=recoder.rewriter is None)
        recoded = replace(given, recoder=recoder)
        cycles = unexplained(profile, system, block, scalars=recoded, scalar=scalar)
        cycles -= unexplained(profile, system, block, scalars=given)
        each = (replace(profile, costs=costs) for costs in units)
        rows.append([unit.recoding_cycles(recoder, recoder.steps) / cycles for unit in each])
    work, used = np.array(rows), np.ones(len(RECODING))
    while (rates := np.linalg.lstsq(work * used, np.ones(len(rows)))[0].round(2)).min() < 0:
        used[rates.argmin()] = 0
    error = float(abs(work @ rates - 1).max())
    costs = {}
    for (name, rate), value in zip(RECODING, rates, strict=True):
        costs.setdefault(name, {})[rate] = float(value)
    return [(name, CycleModel(**each), error) for name, each in costs.items()]
