"""Each method at each width gives the group law's answer, or a guard, for every scalar."""

import random
from dataclasses import dataclass, replace
from functools import cache

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import builtin_curves, load_curve
from hwsw_explore.algorithms.methods import MAX_WINDOW_BITS, METHODS
from hwsw_explore.algorithms.methods.left_to_right import Binary
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.inputs import interpret
from hwsw_explore.ir.flow import Call, DigitLoop, Repeat
from tests.support.cores import FLAGGED, Core
from tests.support.curves import koblitz_curve, next_field, prime_curve, random_curve
from tests.support.designs import methods_on, sets_for, widths
from tests.support.openssl import key_pair, new_key

pytestmark = pytest.mark.slow


@cache
def tiny(name):
    """A curve whose base has a prime order, or in genus 2 one of some hundreds."""
    if name == "genus-2":
        return random_curve("g2-f1f0", next_field(5), random.Random(3))
    if not name.startswith("koblitz"):
        return prime_curve(name)
    m, a, cofactor, order = {"koblitz-1": (7, 1, 2, 71), "koblitz-0": (7, 0, 4, 29)}[name]
    curve = koblitz_curve(next_field(m), a)
    base = next(filter(None, (curve.multiply(cofactor, p) for p in curve.seeded_elements(9))))
    assert not curve.multiply(order, base)
    return replace(curve, base=base, order=order)


@cache
def multiples(curve, count):
    found = [()]
    while len(found) < count:
        found.append(curve.add(found[-1], curve.base))
    return found


def flagged(curve, multiply, bits):
    """The scalars that give a guard. Each of the others must give the right point."""
    answers = [multiply(k) for k in range(1 << bits)]
    wrong = [
        k
        for k, (answer, right) in enumerate(zip(answers, multiples(curve, 1 << bits), strict=True))
        if answer not in (right, FLAGGED)
    ]
    assert not wrong
    return [k for k, answer in enumerate(answers) if answer == FLAGGED]


def interpreted(built):
    def multiply(scalar):
        try:
            return interpret(built, scalar, built.resolved.curve.base)
        except hx.ExceptionalInputError:
            return FLAGGED

    return multiply


EACH_METHOD = [(name, width) for name in METHODS for width in widths(name, MAX_WINDOW_BITS)]


@pytest.mark.parametrize(("method", "width"), EACH_METHOD)
def test_every_scalar_on_a_simulated_core(method, width):
    """The order is 991, so that tables of any width have no identity in them."""
    curve = koblitz_curve(next_field(11), 1)
    curve = replace(curve, base=curve.multiply(2, curve.base), order=991)
    core = Core(curve, method=method, window_bits=width, digit=11, inverters=1, inverter_digit=21)
    assert len(flagged(curve, core.multiply, bits=10)) <= (0 if method == "window" else 64)


@pytest.mark.parametrize("name", ["koblitz-1", "koblitz-0", "general-7", "even-7", "genus-2"])
def test_every_scalar_with_every_set_of_formulae(name):
    """These groups are so small that tables and sums often meet an exceptional case."""
    curve, answered, bits = tiny(name), 0, 5 if name == "genus-2" else 7
    for formulas in (each for each in sets_for(curve) if not each.name.startswith("jiang")):
        for method in methods_on(curve, formulas):
            for width in widths(method, 5)[::2]:
                knobs = {"method": method, "window_bits": width, "partition": "software"}
                design = hx.Design(
                    curve=curve, formulas=formulas, scalar_bits=bits, **knobs, host="avr"
                )
                answered += 2**bits - len(flagged(curve, interpreted(build(design)), bits))
    assert answered > 2**bits * 10


@pytest.mark.parametrize("fixed_length", [True, False])
@pytest.mark.parametrize("name", ["koblitz-1", "general-7", "a3-8", "a0-8", "montgomery-8"])
def test_the_window_covers_every_scalar_in_a_group_of_prime_order(name, fixed_length):
    curve = tiny(name)
    for formulas in sets_for(curve):
        for width in (1, 2, 4) if "window" in methods_on(curve, formulas) else ():
            knobs = {"formulas": formulas, "window_bits": width, "fixed_length": fixed_length}
            built = build(hx.Design(curve=curve, method="window", **knobs))
            assert not flagged(curve, interpreted(built), curve.order.bit_length()), knobs


@pytest.mark.parametrize("constants", ["fixed", "loadable"])
def test_the_window_covers_every_scalar_on_a_montgomery_curve_whose_b_is_not_1(constants):
    """Dividing y by 2 multiplies b by 4."""
    known = tiny("montgomery-8")
    (x, y), prime = known.base, known.field.prime
    curve = replace(known, b=4 * known.b, base=(x, y * pow(2, -1, prime) % prime))
    core = Core(curve, method="window", window_bits=2, scalar_bits=7, constants=constants)
    assert not flagged(curve, core.multiply, bits=7)


@pytest.mark.parametrize(
    ("name", "formulas", "width"),
    [
        ("K-163", None, 1),
        ("B-163", None, 4),
        ("K-233", "lambda-projective", 3),
        ("P-192", None, 3),
        ("P-192", "prime-jacobian-a3", 4),
    ],
)
def test_the_window_at_both_ends_of_a_standard_curves_scalars(name, formulas, width):
    curve = load_curve(name)
    core = Core(curve, method="window", formulas=formulas, window_bits=width, digit=64)
    reach, n = 2 << width, curve.order
    near = multiples(curve, reach + 2)
    for offset, point in enumerate(near):
        assert core.multiply(offset) == core.multiply(n + offset) == point
        assert core.multiply(n - offset) == (point and curve.negate(point))


def test_only_the_windows_last_digit_can_wrap_around_a_standard_order():
    """So the complete ending covers all that the other additions do not."""
    orders = [curve.order for curve in builtin_curves() if curve.genus == 1 and curve.order]
    assert len(orders) > 60
    assert all(2 ** (n.bit_length() - 1) + 2 ** (MAX_WINDOW_BITS + 1) < n for n in orders)


@pytest.mark.parametrize(
    ("name", "knobs"),
    [
        ("K-163", {"method": "tnaf", "window_bits": 5, "pipeline": 3, "forwarding": True}),
        ("K-283", {"method": "tnaf", "storage": "ram"}),
        ("B-233", {"method": "naf", "window_bits": 4, "control": "ram"}),
        ("K-163", {"method": "comb", "window_bits": 6, "storage": "ram", "pipeline": 2}),
        ("P-256", {"method": "comb"}),
        ("P-256", {"method": "window", "window_bits": 4}),
    ],
)
def test_a_key_of_openssl(name, knobs):
    scalar, point = key_pair(new_key(name))
    core = Core(load_curve(name), **knobs, digit=64)
    assert core.multiply(scalar) == point
    curve = core.built.resolved.curve
    assert core.multiply(1) == curve.base
    # The leading digits in radix tau may add up to n.
    allowed = [curve.negate(curve.base), *[FLAGGED] * (knobs["method"] == "tnaf")]
    assert core.multiply(curve.order - 1) in allowed


def test_the_comb_and_the_tau_naf_beat_the_ladder():
    ladder, comb, tnaf = (
        hx.evaluate(curve="K-163", digit=8, method=method, window_bits=width)
        for method, width in (("ladder", None), ("comb", 5), ("tnaf", None))
    )
    assert ladder.result == comb.result == tnaf.result
    assert (comb.constant_time, tnaf.constant_time) == (True, False)
    assert min(ladder.cycles / comb.cycles, ladder.time_us / comb.time_us) >= 1.8
    assert min(ladder.cycles / tnaf.cycles, ladder.time_us / tnaf.time_us) >= 1.4


def test_tables_and_recoders_are_charged():
    def figures(**knobs):
        return hx.evaluate(curve="K-163", digit=8, scalar_bits=40, **knobs)

    narrow, wide = (figures(method="window", window_bits=width) for width in (2, 4))
    assert wide.registers - narrow.registers == 2 * (8 - 2)
    tables = [{each.name: each.cycles for each in r.cycle_shares}["table"] for r in (narrow, wide)]
    assert tables[1] > 3 * tables[0]
    assert "table ROM" in str(figures(method="comb").breakdown)
    own, hosts = (figures(method="tnaf", recoding=each) for each in ("hardware", "host"))
    assert own.core_cycles - hosts.core_cycles > 2 * 163


@pytest.mark.parametrize(
    ("knobs", "text"),
    [
        ({"curve": "B-163", "method": "tnaf"}, "needs a Koblitz curve"),
        ({"curve": "P-256", "method": "tnaf"}, "needs a Koblitz curve"),
        ({"method": "tnaf", "constants": "loadable"}, "constants=fixed works"),
        ({"method": "comb", "constants": "loadable"}, "constants=fixed works"),
        ({"method": "naf", "window_bits": 1}, "window_bits=2 works"),
        ({"method": "tnaf", "fixed_length": True}, "fixed_length=false works"),
    ],
)
def test_what_a_method_cannot_do_is_refused(knobs, text):
    with pytest.raises(hx.InfeasibleError, match=text):
        hx.evaluate(**{"curve": "K-163"} | knobs)


def test_the_comb_takes_no_other_point():
    curve = load_curve("sect113r1")
    assert hx.evaluate(curve=curve, method="comb", point=curve.base).verified
    with pytest.raises(hx.DesignError, match="only the base point of sect113r1"):
        hx.evaluate(curve=curve, method="comb", point=curve.negate(curve.base))


@dataclass(frozen=True, kw_only=True)
class Nested(Binary):
    """Binary in radix 2^12, by repeats and calls within each other, and with no block between."""

    def _recipe(self, arithmetic, projective):
        recipe = super()._recipe(arithmetic, projective)
        twice = Call("twice", (Repeat(2, ("double",)),))
        doublings = Repeat(3, (Call("four_times", (twice, twice)),))
        flow = (DigitLoop(((doublings,), (doublings, "add"))),)
        return replace(recipe, program=replace(recipe.program, flow=flow))


@pytest.mark.parametrize(
    "knobs",
    [{}, {"pipeline": 3}, {"control": "ram", "pipeline": 1}, {"partition": "group", "host": "avr"}],
)
def test_any_tree_runs_in_its_scheduled_cycles(knobs, monkeypatch):
    monkeypatch.setitem(METHODS, "binary", Nested)
    curve = load_curve("sect113r1")
    core = Core(curve, method="binary", scalar_bits=4, digit=57, **knobs)
    assert core.multiply(0b1101) == curve.multiply(2**36 + 2**24 + 1, curve.base)
