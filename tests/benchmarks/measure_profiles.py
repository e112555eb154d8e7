"""Measure the built-in host profiles from the firmware, and rewrite their files.

    python -m tests.benchmarks.measure_profiles [methods] [integers] [arm7tdmi] [avr] [8051] ..

Each cost is the difference between two probe programs that differ only in that step. Only
`core_loop` takes scalar multiplications, of a few bits. The fields in which the profiles are
judged, by firmware_runs and profile_accuracy, are left out. With `methods`, only the costs of
method_costs are measured, and the others stay. With `integers` it is those of integer_lines.
"""

import random
import sys
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from statistics import mean

import numpy as np

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.residues import Residues
from hwsw_explore.compile import host_program as steps
from hwsw_explore.compile.address_map import FIRST_GUARD_BIT, ScalarFormat
from hwsw_explore.compile.host_program import Command, Compute, Conclude, Either, RepeatSteps, Wait
from hwsw_explore.host.driver import Multiplication
from hwsw_explore.host.firmware.run import run_firmware
from hwsw_explore.host.profile import (
    FOLDER,
    CycleModel,
    CycleModels,
    Profile,
    load_profile,
    routine_cost,
    sizes,
)
from hwsw_explore.host.profile_file import RATES
from hwsw_explore.host.timeline import timeline
from hwsw_explore.ir.flow import Digit, DigitLoop
from hwsw_explore.machine.assemble import in_software
from hwsw_explore.machine.machine import Bus
from tests.benchmarks.harness import few
from tests.support import integer_probes, method_probes
from tests.support.curves import next_field, next_prime_field, random_curve
from tests.support.hosts import built, job_for, outcome_of, simulator_for

BLANK_PROFILES = (
    Profile(
        "arm7tdmi",
        25,
        Bus("apb", 32, 4),
        word_bits=32,
        delay_step=2,
        wait_states=1,
        description="ARM7TDMI with one wait state on program memory; GCC -O1",
    ),
    Profile(
        "avr", 12, Bus("ports", 8, 2), word_bits=8, description="ATmega128; avr-gcc -O1 -mstrict-X"
    ),
    Profile(
        "8051",
        12,
        Bus("ports", 8, 12),
        word_bits=8,
        delay_step=12,
        description="8051, in oscillator clocks, 12 to a machine cycle; SDCC, small model",
    ),
    Profile(
        "picorv32",
        50,
        Bus("axi-lite", 32, 3),
        word_bits=32,
        delay_step=4,
        wait_states=1,
        description="PicoRV32 with its default parameters, RV32I, and one wait state; GCC -O1",
    ),
)

FIELDS = tuple(
    map(
        BinaryField,
        [
            (59, 7, 4, 2, 0),
            (67, 5, 2, 1, 0),
            (81, 4, 0),
            (89, 38, 0),
            (101, 7, 6, 1, 0),
            (113, 9, 0),
            (131, 8, 3, 2, 0),
            (167, 6, 0),
            (179, 4, 2, 1, 0),
            (233, 74, 0),
            (283, 12, 7, 5, 0),
        ],
    )
)
# With 8-bit words, even these fields differ in their number of words.
SMALL_FIELDS = tuple(map(next_field, (6, 13, 17, 8, 10, 15, 22, 24, 27, 31, 47)))
# The bits of the primes. The routines' cycles do not depend on a prime's form.
PRIME_BITS = (29, 59, 81, 113, 167, 233, 283)
# GCC unrolls the AVR's loops for elements of a few bytes, which no rate can follow.
SMALL_PRIME_BITS = {"8051": (7, 13, 22, 47), "avr": (47,)}
# As long as the instruction words of partition=field. The one-bit starts are part of `block`.
COMMAND_BITS = (19, 21, 23, 27, 31, 45, 53)
STEPS_PER_PROBE, CELLS, ROUNDS = 12, 12, 40

# A coprocessor with only a multiplier has these windows, and using them starts nothing.
WRITTEN, READ = "in1", "out0"
PAUSE = Wait(6)

PRIME_OPERANDS = {steps.MUL: 2, steps.SQR: 1, steps.ADD: 2, steps.SUB: 2, steps.REDUCE: 1}
STEP_MAKERS = {
    "mul": lambda cell: Compute(steps.MUL, cell(), (cell(), cell())),
    "sqr": lambda cell: Compute(steps.SQR, cell(), (cell(),)),
    "add": lambda cell: Compute(steps.ADD, cell(), (cell(), cell())),
    "copy": lambda cell: Compute(steps.COPY, cell(), (cell(),)),
    "guard": lambda cell: steps.Guard(0, FIRST_GUARD_BIT),
    "send": lambda cell: steps.Send(WRITTEN, cell()),
    "receive": lambda cell: steps.Receive(READ, cell()),
}


@cache
def platform(cpu, field, safe):
    if isinstance(field, Residues):  # a probe brings its own program and field
        return built(curve="sect113r1", host=cpu, partition="software", method="binary")
    curve = random_curve("ec", field, random.Random(0))
    method = "ladder" if safe else "binary"
    return built(curve=curve, host=cpu, partition="multiplier", method=method, validation=safe)


def unexplained(profile, field, blocks, rounds=1, branches=False, outputs=0, ends=()):
    """The firmware's cycles beyond the profile's, for a loop that runs `blocks` in each round.

    If it `branches`, every other round runs only the first block. With `outputs`, it is a loop of
    fixed length that ends with a verdict on so many elements. `ends` run before and after it.
    """
    design = platform(profile.cpu, field, bool(outputs))
    body = tuple((f"probe{number}", tuple(block)) for number, block in enumerate(blocks))
    host = replace(
        design.system.host,
        cells=CELLS,
        constants=(),
        inputs=(0, 1),
        outputs=(0, 1),
        prologue=ends,
        body=body,
        flow=(DigitLoop((*[(body[0][0],)] * branches, tuple(dict(body)))),),
        epilogue=(Conclude(tuple(range(outputs))),) if outputs else ends,
    )
    scalars = ScalarFormat(rounds + 1, bool(outputs))
    system = replace(design.system, host=host, scalars=scalars, field=field)
    digits = [Digit(branches * number % 2, number % 2) for number in range(rounds + 1)]
    with simulator_for(system) as simulator:
        outcome = run_firmware(
            system, profile, Multiplication(field, 0, digits, (1, 1), {}), simulator
        )
    return outcome.cycles - timeline(system, profile, field, digits).total


def cost_of_each(profile, field, probes):
    """`probes` has the steps of each instance. The first instance is in both programs."""
    every = unexplained(profile, field, [[step for probe in probes for step in probe]])
    return (every - unexplained(profile, field, probes[:1])) / (len(probes) - 1)


def fit(name, rows, measured):
    """The rates, none negative, with the least squared relative error; and the largest error."""
    scaled = np.array(rows) / np.array(measured)[:, None]
    allowed = [CycleModel._fields.index(rate) for rate in RATES[name]]
    if name not in ("mul", "prime_mul", "prime_sqr"):
        allowed = [at for at in allowed if CycleModel._fields[at] != "per_word_squared"]
    if name not in ("mul", "sqr"):
        allowed = [at for at in allowed if CycleModel._fields[at] != "per_word_and_term"]
    columns = list(zip(*rows, strict=True))  # of two equal sizes, only the first gets a rate
    allowed = [at for at in allowed if at == min(n for n in allowed if columns[n] == columns[at])]
    candidates = []
    for count in range(1, len(allowed) + 1):
        for chosen in map(list, combinations(allowed, count)):
            rates = np.zeros(len(CycleModel._fields))
            rates[chosen] = np.linalg.lstsq(scaled[:, chosen], np.ones(len(rows)))[0].round(2)
            if (rates >= 0).all():
                candidates.append(rates)
    best = min(candidates, key=lambda rates: np.square(scaled @ rates - 1).sum())
    return CycleModel(*map(float, best)), float(abs(scaled @ best - 1).max())


def step_costs(profile):
    rng = random.Random(0)
    fitted = SMALL_FIELDS * (profile.word_bits == 8) + FIELDS
    sample = SMALL_FIELDS[:2] * (profile.word_bits == 8) + FIELDS[::3]

    def row(field):
        return sizes(field, profile.word_bits, -(-field.m // profile.bus.width))

    for name, make in STEP_MAKERS.items():
        fields = few(fitted if name in ("mul", "sqr") else sample)
        probes = [[make(lambda: rng.randrange(2, CELLS))] for _ in range(STEPS_PER_PROBE)]
        measured = [cost_of_each(profile, field, probes) for field in fields]
        yield name, *fit(name, list(map(row, fields)), measured)

    fields, pause = few(sample), [[Command(WRITTEN, 1), PAUSE]]
    measured = [
        (
            unexplained(profile, field, pause, outputs=4)
            - unexplained(profile, field, pause, outputs=2)
        )
        / 2
        for field in fields
    ]
    yield "withhold", *fit("withhold", list(map(row, fields)), measured)

    rows, measured = [], []
    for bits, words in few(command_words(profile, rng)):
        field, probes = next_field(bits), [[Command(WRITTEN, word), PAUSE] for word in words]
        rows.append(row(field))
        measured.append(cost_of_each(profile, field, probes))
    yield "command", *fit("command", rows, measured)


def prime_costs(profile):
    rng = random.Random(0)
    lengths = SMALL_PRIME_BITS.get(profile.cpu, ()) + PRIME_BITS
    fitted = [in_software(next_prime_field(bits)) for bits in lengths]
    for routine, operands in PRIME_OPERANDS.items():
        fields = few(fitted if routine in (steps.MUL, steps.SQR) else fitted[::2])
        cells = (rng.sample(range(2, CELLS), 1 + operands) for _ in range(STEPS_PER_PROBE))
        probes = [[Compute(routine, target, tuple(rest))] for target, *rest in cells]
        measured = [cost_of_each(profile, field, probes) for field in fields]
        name = routine_cost(routine, fields[0])
        yield name, *fit(name, [sizes(field, profile.word_bits) for field in fields], measured)


def command_words(profile, rng):
    """Lists of instruction words, each with their length in bits.

    RISC-V builds a constant from two halves, and GCC reuses an upper half that real words share
    and random ones do not. So its short words come from formulae that the profile is not judged on.
    """
    lengths = COMMAND_BITS
    if profile.cpu == "picorv32":
        lengths = [bits for bits in lengths if bits > profile.bus.width]
        for family in ("ec", "g2-f1f0", "g3-h1"):
            curve = random_curve(family, FIELDS[0], rng)
            design = built(curve=curve, host=profile.cpu, partition="field", method="binary")
            bits = design.coprocessor.address_map.window("command").bits
            for _, block in design.system.host.body:
                yield bits, [step.value for step in block if isinstance(step, Command)]
    for bits in lengths:
        yield bits, [next_field(bits).random(rng) for _ in range(5 * STEPS_PER_PROBE)]


def control_costs(profile):
    """What the loops and calls add to commands, whose cost `profile` already has."""
    short, long = next_field(7), next_field(23)
    start, other = Command(WRITTEN, 1), Command(WRITTEN, 2)

    def per_round(blocks, **loop):
        twice, once = (unexplained(profile, short, blocks, n * ROUNDS, **loop) for n in (2, 1))
        return (twice - once) / ROUNDS

    one_block = per_round([[start, PAUSE]])
    two_blocks = [[start, PAUSE], [other, PAUSE]]
    block = per_round(two_blocks) - one_block
    word = Command(WRITTEN, long.random(random.Random(0)))
    twice, once = (
        unexplained(profile, long, [[RepeatSteps(n * ROUNDS, (word, PAUSE))]]) for n in (2, 1)
    )
    concluding, plain = (
        unexplained(profile, FIELDS[5], [[start, PAUSE]], outputs=n) for n in (2, 0)
    )
    return {
        "digit": one_block - block,
        "branch": per_round(two_blocks, branches=True) - one_block - block / 2,
        "block": block,
        "select": per_round([[Either(start, other), PAUSE]]) - one_block,
        "choice": per_round([[Either(start, Command(WRITTEN, 0x58)), PAUSE]], outputs=2)
        - one_block,
        "repeat": (twice - once) / ROUNDS,
        "verdict": concluding - plain,
    }


def entry_costs(profile):
    """What a whole multiplication adds to its steps, whose costs `profile` already has.

    Where the core runs the loop, the host polls. That cost is the mean of a few short runs.
    """
    field, block = SMALL_FIELDS[2], (Command(WRITTEN, 1), PAUSE)
    curve, polling = random_curve("ec", field, random.Random(0)), []
    for bits, validation in few(product(range(3, 7), (False, True)), 1):
        design = built(curve=curve, host=profile.cpu, scalar_bits=bits, validation=validation)
        job = job_for(design, 5)
        spent = timeline(design.system, profile, field, job.digits)
        polling.append(outcome_of(design, 5).cycles - spent.total)
    # On RISC-V only a block that calls a routine has a stack frame, as the first and last do.
    ends = (steps.Send(WRITTEN, 0),) * 2 * (profile.cpu == "picorv32") + block
    return {
        "host_loop": unexplained(profile, field, [block], ends=ends),
        "core_loop": mean(polling),
    }


def cost_line(name, cost, error):
    rates = ", ".join(f"{key} = {rate:g}" for key, rate in cost._asdict().items() if rate)
    return f"{name} = {{ {rates or 'fixed = 0'} }}  # fits within {error:.1%}"


def prime_lines(profile):
    free = dict.fromkeys((f"prime_{routine}" for routine in PRIME_OPERANDS), CycleModel())
    return [cost_line(*each) for each in prime_costs(replace(profile, costs=CycleModels(**free)))]


def measure(blank):
    """The text of the profile's file."""
    profile, lines = replace(blank, cpu=blank.name), []
    costs = {}
    for name, cost, error in step_costs(profile):
        costs[name] = cost
        lines.append(cost_line(name, cost, error))
    controls = control_costs(replace(profile, costs=CycleModels(**costs)))
    controls = {name: max(0, round(cycles, 2)) for name, cycles in controls.items()}
    costs |= {name: CycleModel(cycles) for name, cycles in controls.items()}
    controls |= entry_costs(replace(profile, costs=CycleModels(**costs)))
    lines += [f"{name} = {cycles:g}" for name, cycles in controls.items()]
    settings = [
        "# Written by: python -m tests.benchmarks.measure_profiles",
        f'description = "{profile.description}"',
        f'cpu = "{profile.cpu}"',
        *[f"wait_states = {profile.wait_states}"] * bool(profile.wait_states),
        f"clock_mhz = {profile.clock_mhz}",
        f"word_bits = {profile.word_bits}",
        f"delay_step = {profile.delay_step}",
        f'bus = "{profile.bus.kind}"',
        f"bus_width = {profile.bus.width}",
        f"bus_cycles = {profile.bus.cycles}",
    ]
    return "\n".join([*settings, "", "[cycles]", *lines, *prime_lines(profile), ""])


def method_lines(profile):
    for name, cost, error in method_costs(profile):
        yield f"{name} = {cost.fixed:g}" if error is None else cost_line(name, cost, error)


def method_costs(profile):
    """The costs of tables, of a flow's loops and calls, and of recoding."""
    fields = few(SMALL_FIELDS[:2] * (profile.word_bits == 8) + FIELDS[::3])
    for name in ("fetch", "fetch_constant"):
        measured = [method_probes.fetch(profile, field, name != "fetch") for field in fields]
        yield name, *fit(name, [sizes(field, profile.word_bits) for field in fields], measured)
    yield "entry", CycleModel(method_probes.entry(profile)), None
    for name, cycles in method_probes.flow_nodes(profile).items():
        yield name, CycleModel(cycles), None
    yield from method_probes.recoding(profile)


def integer_lines(profile):
    """The routines modulo the order are the prime field's, and default to its costs."""
    for name, probes in (("integer", integer_probes.passes), ("expand", integer_probes.expansions)):
        rows, measured = zip(*probes(profile), strict=True)
        yield cost_line(name, *fit(name, rows, measured))


def main(names):
    parts = {"methods": method_lines, "integers": integer_lines}
    for blank in few(BLANK_PROFILES, 1):
        if blank.name in names or not {*names} - {*parts}:
            path = FOLDER / f"{blank.name}.toml"
            if not (chosen := [part for part in parts if part in names]):
                path.write_text(measure(blank))
            lines, profile = path.read_text().splitlines(), load_profile(str(path))
            lines += [line for part in chosen or parts for line in parts[part](profile)]
            by_key = {line.partition(" = ")[0]: line for line in lines}
            path.write_text("\n".join([*by_key.values(), ""]))
            print(path.read_text(), flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
