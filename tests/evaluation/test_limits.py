"""More hardware is never slower: a count is a limit."""

import random
from contextlib import suppress
from dataclasses import replace
from itertools import product

import pytest

import hwsw_explore as hx
from hwsw_explore.compile.partitions import PARTITIONS
from hwsw_explore.design.presets import presets
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.limits import incumbent
from hwsw_explore.evaluation.limits.spare import spare_hardware
from tests.support.cli import hwsw
from tests.support.curves import next_field, random_curve
from tests.support.machines import HARDWARE_PARTITIONS, default_cycles, draw_system, slowdowns

PLAIN = {"validation": False, "fixed_length": False, "recoding": "host"}
GENUS_2 = {"curve": "g2-f1f0-83", "method": "naf", "storage": "ram", "multipliers": 4, **PLAIN}
FUSING_HURTS = GENUS_2 | {"multiplier_kind": "umi1", "digit": 2, "inverters": 1}
WIDE_COMMAND = GENUS_2 | {"host": "arm7tdmi", "partition": "field", "mac": True}
BYTE_BUS = {"curve": "B-163", "host": "avr", "partition": "field", "storage": "ram", **PLAIN}


def built_from(knobs):
    return build(hx.Design(**knobs))


def cycles_on(built, machine):
    """The cycles on just this machine, with no search."""
    cut = PARTITIONS[built.resolved.design.partition]
    return default_cycles(replace(built, system=cut(replace(built.asked, machine=machine))))


def small_design(partition, seed):
    rng = random.Random(f"{partition} {seed}")
    formulas = rng.choice(["montgomery-ladder", "lopez-dahab", "ec-affine"])
    return draw_system(rng, partition) | {
        "curve": random_curve("ec", next_field(11), rng),
        "formulas": formulas,
        "scalar_bits": 40,
        "digit": rng.choice([1, 4, 11]),
        "scheduler": rng.choice(["list", "list", "written"]),
    }


@pytest.mark.parametrize(
    ("knobs", "less", "more", "cycles_with_less"),
    [
        (FUSING_HURTS, {"mac": False}, {"mac": True}, 64_227),
        (WIDE_COMMAND, {"read_ports": 2}, {"read_ports": 3}, 410_175),
        (BYTE_BUS, {"multipliers": 3}, {"multipliers": 4}, 70_568),
    ],
)
def test_steps_that_hurt_without_the_search(knobs, less, more, cycles_with_less):
    built, result = built_from(knobs | more), hx.evaluate(**knobs | more)
    assert cycles_on(built, built.asked.machine) > 1.05 * result.cycles
    assert result.cycles <= min(cycles_with_less, default_cycles(built_from(knobs | less)))
    assert result.verified
    assert result.cycles_bound <= result.cycles
    assert {name: getattr(result, name) for name in more} == more


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("partition", HARDWARE_PARTITIONS)
def test_one_more_of_anything_costs_at_most_one_percent(partition, seed):
    steps = slowdowns(small_design(partition, seed))
    assert max(steps.values()) <= 0.01, steps


@pytest.mark.parametrize("seed", range(4, 7))
@pytest.mark.parametrize("partition", HARDWARE_PARTITIONS)
def test_pruning_loses_no_machine(partition, seed):
    knobs = small_design(partition, seed) | {"dividers": 0, "write_ports": 1}
    built = built_from(knobs | {"max_registers": 12} if seed == 6 else knobs)
    counts, optional = built.asked.machine.counts(), ("squarer", "inverter", "mac")
    every = []
    for each in product(*(range(name not in optional, most + 1) for name, most in counts.items())):
        machine = built.asked.machine.with_counts(dict(zip(counts, each, strict=True)))
        with suppress(InfeasibleError):
            every.append(cycles_on(built, machine))
    assert min(every) <= default_cycles(built) <= 1.01 * min(every)


@pytest.mark.parametrize(
    "knobs",
    [{"partition": "field", "host": "avr"}, {"control": "ram", "issue": "blocking"}],
)
def test_what_no_instruction_uses_is_not_built(knobs):
    knobs = knobs | {"curve": "sect113r1", "storage": "ram", "read_ports": 2, "scalar_bits": 8}
    lean, lavish = knobs, knobs | {"adders": 9, "squarers": 9, "read_ports": 9, "write_ports": 9}
    first, second = (hx.evaluate(**each) for each in (lean, lavish))
    assert (second.cycles, second.area, second.verified) == (first.cycles, first.area, True)
    built = built_from(lavish)
    assert {"8 of 9 adders", "8 of 9 write ports"} <= set(
        spare_hardware(built.asked.machine, built.system)
    )


def test_show_names_what_is_not_built():
    arguments = [f"{name}={value}" for name, value in FUSING_HURTS.items()]
    shown = [hwsw("show", *arguments, f"mac={mac}").out for mac in (True, False)]
    assert "== Not built ==\nmac\n\n" in shown[0]
    assert shown[0].replace("== Not built ==\nmac\n\n", "") == shown[1]


def test_the_machine_does_not_depend_on_the_scalars_weight():
    knobs = WIDE_COMMAND | {"read_ports": 3, "scalar_bits": 32}
    light, heavy = (built_from(knobs | {"scalar_weight": weight}) for weight in (1, 20))
    assert light.request == heavy.request != heavy.asked


@pytest.mark.parametrize(
    "knobs",
    [
        {"curve": "B-163"},
        {"curve": "g2-f3f0-83", "inverters": 64, "dividers": 64, "mac": True},
        {"curve": "g2-f3f0-83", "storage": "ram"},
        {"curve": "B-163", "partition": "field", "host": "avr", "storage": "ram", "read_ports": 16},
    ],
)
def test_lavish_counts_need_little_search(knobs, monkeypatch):
    scheduled = []
    monkeypatch.setattr(incumbent.Incumbent, "charge", lambda _, *blocks: scheduled.extend(blocks))
    built_from(knobs | {"multipliers": 64, "adders": 64, "squarers": 64})
    assert sum(len(block.ops) for block in scheduled) < incumbent.WORK_LIMIT


def test_a_search_that_runs_out_of_work_keeps_the_best_so_far(monkeypatch):
    monkeypatch.setattr(incumbent, "WORK_LIMIT", 0)
    for knobs in (FUSING_HURTS | {"mac": True}, BYTE_BUS | {"multipliers": 4}):
        built = built_from(knobs)
        assert built.request == built.asked


def test_exact_leaves_a_harmful_multiply_add_unused_too():
    knobs = FUSING_HURTS | {"scheduler": "exact", "scalar_bits": 16, "storage": "registers"}
    without, offered = (hx.evaluate(**knobs, mac=mac) for mac in (False, True))
    assert offered.cycles == without.cycles
    assert offered.verified


@pytest.mark.slow
def test_every_preset_gets_the_machine_of_its_paper():
    for name in presets():
        built = built_from({"preset": name})
        assert built.request == built.asked, name


def test_mac_is_left_out_where_it_needs_too_many_registers():
    knobs = {"curve": "sect113r1", "formulas": "lopez-dahab", "scalar_bits": 16, "host": "avr"}
    knobs |= {"partition": "group", "storage": "ram", "max_registers": 9, "output": "projective"}
    without, allowed = (hx.evaluate(**knobs, mac=mac) for mac in (False, True))
    assert (allowed.cycles, allowed.verified) == (without.cycles, True)
    assert "mac" in allowed.not_built
