import pickle
from dataclasses import replace

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.design.design import KNOBS
from hwsw_explore.design.resolve import resolve
from hwsw_explore.design.scalars import default_scalar
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.evaluate import Options, evaluate_build
from hwsw_explore.files.spelling import spell
from tests.support.designs import UNPROTECTED
from tests.support.digits import non_adjacent_form

SMALL = {"curve": "sect113r1", "scalar_bits": 20}


@pytest.mark.parametrize(
    ("knobs", "message"),
    [
        ({"digit": 0}, "digit=0 is not accepted. Accepted: a whole number from 1 to 2048"),
        ({"digit": 2.5}, "digit=2.5 is not accepted"),
        ({"digit": True}, "digit=true is not accepted"),
        ({"digit": [8, 16]}, r"digit=\[8, 16\] is not accepted"),
        ({"mac": "perhaps"}, "mac=perhaps is not accepted. Accepted: true, false"),
        ({"clock_mhz": float("nan")}, "clock_mhz=nan is not accepted"),
        (
            {"storage": "rom"},
            "unknown storage 'rom'. Did you mean 'ram'\\? Accepted: registers, ram",
        ),
        ({"multiplyers": 2}, "unknown knob 'multiplyers'. Did you mean 'multipliers'"),
        ({"preset": "fan2011/umi"}, "unknown preset 'fan2011/umi'. Did you mean 'fan2011/umi1'"),
        ({"curve": None}, "a design needs a curve or a preset"),
    ],
)
def test_bad_knobs(knobs, message):
    with pytest.raises(hx.DesignError, match=message):
        hx.Design(**{"curve": "B-163"} | knobs)


@pytest.mark.parametrize(
    ("knobs", "message"),
    [
        ({"digit": 114}, "digit=114 does not fit GF.*Accepted: 1 to 113"),
        ({"max_registers": 3}, r"max_registers=3 is too few.*max_registers=\d works"),
        ({"clock_mhz": 5000}, r"clock_mhz=5000 is too fast for the path .* clock_mhz=[\d.]+ works"),
        ({"formulas": "lopez-dahab", "method": "ladder"}, "Accepted with them: binary, naf"),
        ({"formulas": "g2-fan"}, "are for genus 2, but the curve has genus 1"),
        ({"formulas": "ec-affine", "output": "projective"}, "output=affine works"),
        ({"scalar_weight": 21}, "scalar_weight=21 is more than scalar_bits. Accepted: 1 to 20"),
        ({"partition": "field"}, "partition=field needs a host"),
        ({"method": "naf", "fixed_length": True}, "depend on the .* fixed_length=false works"),
        ({"curve": "g2-f3f0-83", "method": "ladder"}, "Accepted: binary, binary-rl, naf"),
        (
            {"formulas": "jiang-original", "scheduler": "written", "multipliers": 2},
            "step 3 of the 'step' block uses 3 at once. multipliers=3 works",
        ),
    ],
)
def test_infeasible_designs_name_the_limit_and_a_value_that_works(knobs, message):
    with pytest.raises(hx.InfeasibleError, match=message):
        hx.evaluate(**SMALL | knobs)


def test_names_are_forgiving_and_designs_are_frozen_values():
    design = hx.Design(curve="b163", Multiplier_Kind="UMI1", digit="8", mac="true")
    assert design == hx.Design(curve="b163", multiplier_kind="umi1", digit=8, mac=True)
    assert pickle.loads(pickle.dumps(design)) == design
    with pytest.raises(ValueError, match="frozen"):
        design.digit = 4
    assert resolve(design).design.curve == "B-163"


def test_knobs_without_effect_resolve_to_empty():
    plain = resolve(hx.Design(curve="B-163"))
    assert resolve(hx.Design(curve="sect163r2", read_ports=1, inverter_digit=5)) == plain
    assert (plain.design.read_ports, plain.design.inverter_kind) == (None, None)
    assert (plain.design.method, plain.design.scalar_bits) == ("ladder", 163)


@pytest.mark.parametrize("partition", KNOBS["partition"].choices)
@pytest.mark.parametrize("curve", ["B-163", "g2-f3f0-83"])
def test_each_default_is_the_one_that_the_manual_names(curve, partition):
    more = {"inverters": 1, "latch_cycles": 2}, {"multiplier_kind": "karatsuba"}, {"storage": "ram"}
    for given in ({}, *more):
        given |= {"curve": curve, "partition": partition, "host": "avr"}
        for name, value in resolve(hx.Design(**given)).design.knobs().items():
            text = KNOBS[name].usual
            if name not in given and " " not in text:
                assert spell(value) == text, name


@pytest.mark.parametrize(
    ("knobs", "method", "fixed_length", "recoding", "constant_time"),
    [
        ({}, "ladder", True, "hardware", True),
        ({"curve": "g2-f3f0-83"}, "window", True, "hardware", True),
        ({"formulas": "lopez-dahab"}, "window", True, "hardware", True),
        ({"recoding": "host"}, "ladder", True, "host", True),
        ({"fixed_length": False}, "ladder", False, "hardware", False),
        ({"fixed_length": False, "scalar_bits": 1}, "ladder", False, "hardware", False),
        ({"method": "naf"}, "naf", False, "hardware", False),
        ({"method": "naf", "recoding": "host"}, "naf", False, "host", False),
        ({"partition": "group", "host": "avr"}, "ladder", True, "hardware", None),
    ],
    ids=str,
)
def test_what_follows_from_the_method(knobs, method, fixed_length, recoding, constant_time):
    results = [hx.evaluate(**SMALL | knobs, scalar=scalar) for scalar in (None, 1, 0)]
    for result in results:
        assert (result.method, result.validation, result.verified) == (method, True, True)
        assert (result.fixed_length, result.recoding) == (fixed_length, recoding)
        assert result.constant_time is constant_time
    assert (len({result.cycles for result in results}) == 1) == fixed_length


@pytest.mark.parametrize("target", ["artix7", "asic"])
def test_the_price_of_safety(target):
    design = hx.Design(curve="B-163", digit=4, target=target)
    safe, bare = hx.evaluate(design), hx.evaluate(design, **UNPROTECTED)
    assert bare.cycles == 40824  # as in 0.1.0
    assert bare.cycles < safe.cycles <= 1.03 * bare.cycles
    assert bare.area < safe.area <= 1.12 * bare.area
    if target == "asic":  # 0.1.0 counted the LUTs of another synthesis script
        assert safe.area <= 1.12 * 33037


def test_a_row_that_the_interpreter_disagrees_with_is_not_verified():
    built = build(hx.Design(**SMALL))
    swapped = replace(built.recipe.program, outputs=built.recipe.program.outputs[::-1])
    result = evaluate_build(
        replace(built, recipe=replace(built.recipe, program=swapped)), Options()
    )
    assert (result.verified, result.status) == (False, "error")
    assert "interpreter" in result.reason


@pytest.mark.parametrize("bits", [16, 162, 163, 166, 571])
def test_the_default_scalar_is_average(bits):
    scalar = default_scalar(bits, (bits + 1) // 2)
    assert (scalar.bit_length(), scalar.bit_count()) == (bits, (bits + 1) // 2)
    assert sum(map(abs, non_adjacent_form(scalar))) == pytest.approx(bits / 3 + 4 / 9, abs=1)


def test_scalar_weight_sets_the_number_of_additions():
    light, heavy = (hx.evaluate(**SMALL, method="binary", scalar_weight=w) for w in (3, 20))
    assert heavy.cycles - light.cycles == 17 * light.add_cycles
    assert heavy.cycles == light.cycles_max
    assert not light.constant_time


def test_the_users_scalar_and_point():
    curve = load_curve("sect113r1")
    point = curve.multiply(7, curve.base)
    result = hx.evaluate(**SMALL, scalar="0x1F", point=f"{point[0]:x},{point[1]:x}")
    assert result.result == curve.multiply(7 * 31, curve.base)
    assert result.scalar_weight is None
    assert hx.evaluate(**SMALL, scalar=0).result is None


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"scalar": 1 << 20}, "scalar has 21 bits, more than scalar_bits=20"),
        ({"scalar": -1}, "scalar"),
        ({"point": (1, 2)}, "not on the curve"),
        ({"simulator": "fast"}, "unknown simulator"),
        ({"firmware": True}, "firmware needs a host"),
    ],
)
def test_bad_inputs_are_refused_by_name(given, message):
    with pytest.raises(hx.DesignError, match=message):
        hx.evaluate(**SMALL, **given)


@pytest.mark.parametrize("output", ["affine", "projective"])
def test_an_exceptional_input_tells_its_cause(output):
    last = load_curve("sect113r1").order - 1
    with pytest.raises(hx.ExceptionalInputError, match=r"\(k \+ 1\)P is the point at infinity"):
        hx.evaluate(curve="sect113r1", output=output, fixed_length=False, scalar=last)
    assert hx.evaluate(curve="sect113r1", output=output, scalar=last).verified


def test_projective_output_gives_the_raw_words_too():
    result = hx.evaluate(**SMALL, method="binary", output="projective")
    field, (big_x, big_y, z), (x, y) = load_curve("sect113r1").field, result.raw, result.result
    assert (field.mul(x, z), field.mul(y, field.sqr(z))) == (big_x, big_y)


def test_loadable_hardware_does_not_depend_on_the_curve():
    fixed, loadable = (
        [hx.evaluate(curve=name, constants=constants, scalar=9) for name in ("B-163", "K-163")]
        for constants in ("fixed", "loadable")
    )
    assert str(loadable[0].schedule) == str(loadable[1].schedule)
    assert fixed[1].cycles < fixed[0].cycles  # b = 1 saves a product


def test_a_narrower_bus_costs_only_its_transfers():
    wide, narrow = (hx.evaluate(curve="B-163", bus_width=width, scalar=9) for width in (32, 8))
    assert wide.core_cycles == narrow.core_cycles
    # Two coordinates in and two out, the scalar, the start and the status.
    assert (wide.bus_cycles_total, narrow.bus_cycles_total) == (2 * (5 * 6 + 2), 2 * (5 * 21 + 2))
    assert narrow.cycles == narrow.core_cycles + narrow.bus_cycles_total


@pytest.mark.parametrize(
    ("knobs", "bottleneck"),
    [
        ({"digit": 1}, "multiplier"),
        ({"digit": 113, "multipliers": 4, "squarers": 3, "adders": 2}, "critical path"),
        ({"digit": 113, "multipliers": 2, "storage": "ram", "read_ports": 1}, "read port"),
        ({"digit": 113, "issue": "blocking", "issue_cycles": 2}, "issue"),
        ({"digit": 113, "bus_width": 1, "bus_cycles": 8}, "bus"),
    ],
)
def test_the_bottleneck(knobs, bottleneck):
    result = hx.evaluate(**SMALL | {"scalar_bits": 113} | knobs)
    assert result.bottleneck == bottleneck
    assert 0.8 * result.cycles < result.cycles_bound <= result.cycles


def test_a_second_multiplier_helps_a_blocking_machine():
    one, two = (hx.evaluate(**SMALL, issue="blocking", digit=4, multipliers=n) for n in (1, 2))
    assert two.verified
    assert two.cycles < 0.7 * one.cycles
