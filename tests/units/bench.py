"""Drives one unit as awkwardly as its contract allows, and checks every result."""

import itertools
import random
from dataclasses import dataclass

import pyrtl

from hwsw_explore.algebra.field import Field
from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Controls, Latching

LATCHINGS = [Latching(*flags) for flags in itertools.product((False, True), repeat=2)]
BARE, LATCHED = LATCHINGS[0], LATCHINGS[-1]

GF83 = Field((83, 7, 4, 2, 0))
GF163 = Field((163, 7, 6, 3, 0))
GF233 = Field((233, 74, 0))
GF571 = Field((571, 10, 5, 2, 0))
ALL_ONES_82 = Field(tuple(range(82, -1, -1)))
HIGH_TAP_63 = Field((63, 62, 0))


def expected(field, kind, operands):
    match kind, operands:
        case Kind.ADD, (a, b):
            return field.add(a, b)
        case Kind.SQR, (a,):
            return field.sqr(a)
        case Kind.MUL, (a, b):
            return field.mul(a, b)
        case Kind.MAC, (a, b, c):
            return field.add(field.mul(a, b), c)
        case Kind.INV, (a,):
            return field.inv(a)
        case Kind.DIV, (a, b):
            return field.mul(b, field.inv(a))
    raise AssertionError(f"{kind} does not take {operands}")


def build(unit, latching, kinds=None):
    """A block of its own, with the unit between ports."""
    kinds = kinds or unit.operations
    indices = range(max(kind.arity for kind in kinds))
    block = pyrtl.Block()
    with pyrtl.set_working_block(block, no_sanity_check=True):
        controls = Controls(
            operands=[pyrtl.Input(unit.field.m, f"operand{i}") for i in indices],
            loads=[pyrtl.Input(1, f"load{i}") for i in indices],
            run=pyrtl.Input(1, "run"),
            last=pyrtl.Input(1, "last"),
            modes={kind: pyrtl.Input(1, f"mode_{kind}") for kind in kinds},
        )
        result = unit.build(controls, latching, "unit")
        assert len(result) == unit.field.m
        port = pyrtl.Output(unit.field.m, "result")
        port <<= result
    return block


def flip_flops(block):
    return sum(len(register) for register in block.wirevector_subset(pyrtl.Register))


@dataclass
class Cycle:
    """The inputs that the contract fixes in one cycle, and the result if it promises one."""

    inputs: dict
    result: int | None = None


def waveform(unit, latching, kinds, jobs, rng, model=expected):
    """The cycles of `jobs`, with random gaps wherever gaps are allowed."""
    indices = range(max(kind.arity for kind in kinds))
    quiet = {"run": 0, "last": 0} | {f"load{i}": 0 for i in indices}

    def gap():
        return rng.choice((0, 0, 1, 2))

    cycles, held = [], None
    for kind, operands in jobs:
        cycles += [Cycle(dict(quiet), held) for _ in range(gap())]
        load_at = [0] * kind.arity
        if latching.inputs:
            load_at[1:] = [gap() for _ in operands[1:]]
        load_at += [max(load_at)] * (len(indices) - kind.arity)
        computing = unit.compute_cycles(kind)
        start = max(load_at) + 1 + (gap() if computing else 0) if latching.inputs else 0

        modes = {f"mode_{other}": int(other is kind) for other in kinds}
        job = [Cycle(quiet | modes) for _ in range(max(1, start + computing))]
        for i in indices:
            job[load_at[i]].inputs[f"load{i}"] = 1
        for i, operand in enumerate(operands):
            job[load_at[i]].inputs[f"operand{i}"] = operand
        for cycle in job[start : start + computing]:
            cycle.inputs["run"] = 1
        job[-1].inputs["last"] = int(computing > 0)

        if latching.output:
            job[0].result, held = held, model(unit.field, kind, operands)
        else:
            job[-1].result = model(unit.field, kind, operands)
        cycles += job
    return [*cycles, Cycle(quiet, held)]


def random_jobs(field, kinds, rng, each=3):
    """`each` jobs of every kind, shuffled. The first of a kind has no extreme operand."""
    extremes = (0, 1, 1 << (field.m - 1), (1 << field.m) - 1)

    def operands(kind, plain):
        values = [
            field.random(rng) if plain or rng.random() < 0.5 else rng.choice(extremes)
            for _ in range(kind.arity)
        ]
        if kind in (Kind.INV, Kind.DIV):
            values[0] = values[0] or 1
        return tuple(values)

    jobs = [(kind, operands(kind, plain=i == 0)) for kind in kinds for i in range(each)]
    rng.shuffle(jobs)
    return jobs


def check(unit, latching, kinds=None, jobs=None, seed=0, model=expected):
    """Simulate, with noise in the registers at first and on every input that is left open."""
    rng = random.Random(seed)
    kinds = kinds or unit.operations
    jobs = jobs or random_jobs(unit.field, kinds, rng)
    block = build(unit, latching, kinds)
    registers, ports = (
        sorted(block.wirevector_subset(cls), key=lambda wire: wire.name)
        for cls in (pyrtl.Register, pyrtl.Input)
    )
    assert all(wire.reset_value is None and wire.name.startswith("unit_") for wire in registers)

    power_up = {register: rng.getrandbits(len(register)) for register in registers}
    simulation = pyrtl.FastSimulation(power_up, tracer=None, block=block)
    cycles = waveform(unit, latching, kinds, jobs, rng, model)
    due = [None] * unit.pipeline_cycles + [cycle.result for cycle in cycles]
    for time, cycle in enumerate(cycles + cycles[-1:] * unit.pipeline_cycles):
        simulation.step({port.name: rng.getrandbits(len(port)) for port in ports} | cycle.inputs)
        if due[time] is not None:
            assert simulation.inspect("result") == due[time], (unit, latching, kinds, time)
