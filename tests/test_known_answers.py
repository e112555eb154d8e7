"""Simulated hardware against answers from outside: NIST's key pairs and the reference vectors."""

import random
from dataclasses import replace
from itertools import count

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import builtin_curves, load_curve
from tests.support import vectors
from tests.support.cores import FLAGGED, Core
from tests.support.designs import methods_on, sets_for
from tests.support.efd import SHORTW, needs_database

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "name", [*vectors.NIST_NAMES, *(f"P-{n}" for n in (192, 224, 256, 384, 521))]
)
def test_nist_public_keys(name):
    core = Core(curve=name, multipliers=2, digit=48)
    for private, public in vectors.cavp_key_pairs(name):
        assert core.multiply(private) == public


@pytest.mark.parametrize(
    "curve",
    [c for c in builtin_curves() if c.vetted and (c.form == "binary" or c.name[0] in "PC")],
    ids=lambda c: c.name,
)
def test_the_default_design_at_both_ends_of_the_scalars(curve):
    core, n, (x, y) = Core(curve=curve.name), curve.order, curve.base
    twice = curve.add(curve.base, curve.base)
    expected = {0: (), 1: (x, y), n - 2: curve.negate(twice), n - 1: curve.negate((x, y)), n: ()}
    assert {scalar: core.multiply(scalar) for scalar in expected} == expected


@pytest.mark.parametrize("method", ["binary", "binary-rl", "naf", "window"])
def test_nist_public_keys_by_the_other_methods(method):
    private, public = vectors.cavp_key_pairs("B-233")[0]
    result = hx.evaluate(curve="B-233", method=method, multiplier_kind="umi1", scalar=private)
    assert (result.result, result.verified) == (public, True)


@pytest.mark.parametrize("name", vectors.vector_names(1, 2, 3))
@pytest.mark.parametrize("method", ["binary", "naf"])
def test_reference_vectors(name, method):
    curve, multiples = vectors.known_multiples(name)
    bits = max(scalar.bit_length() for scalar, _ in multiples)
    core = Core(curve=curve, method=method, scalar_bits=bits, digit=32, inverters=1)
    for scalar, expected in multiples:
        # Rounding n - 1 up to n, as the non-adjacent form may, passes through the identity.
        passes_identity = method == "naf" and scalar + 1 == curve.order and scalar % 4 == 3
        assert core.multiply(scalar) == (FLAGGED if passes_identity else expected)


@pytest.mark.parametrize("name", vectors.vector_names(2, 3))
def test_reference_vectors_on_the_default_design(name):
    curve, multiples = vectors.known_multiples(name)
    bits = max(scalar.bit_length() for scalar, _ in multiples)
    core = Core(curve=curve, scalar_bits=bits, digit=32, inverters=1)
    for scalar, expected in multiples:
        # Beside the order, the odd multiples on the way may be the identity or of lower weight.
        beside_order = curve.order is not None and abs(curve.order - scalar) < 4
        assert core.multiply(scalar) in ((expected, FLAGGED) if beside_order else (expected,))


def designs_for(curve):
    """Those that take any point, which a comb does not."""
    for formulas in sets_for(curve):
        for method in (each for each in methods_on(curve, formulas) if each != "comb"):
            yield {"curve": curve, "formulas": formulas.name, "method": method}


@pytest.mark.parametrize("name", vectors.NON_GENERIC_NAMES)
def test_exceptional_multiplications_are_right_or_flagged(name):
    curve, _, multiplications = vectors.non_generic(name)
    for knobs in designs_for(curve) if multiplications else ():
        core = Core(**knobs, scalar_bits=8)
        for case, base, scalar, expected in multiplications:
            allowed = (expected,) if scalar < 2 else (expected, FLAGGED)
            assert core.multiply(scalar, base) in allowed, (case, knobs)


def multiples(curve, point):
    """0P, 1P, 2P, ... by repeated addition, which no scalar method shares."""
    element = ()
    while True:
        yield element
        element = curve.add(element, point)


TINY_ELLIPTIC = vectors.non_generic("ec_m7").curve  # of order 2 * 59


@pytest.mark.parametrize(
    "knobs",
    [
        knobs | {"output": output}
        for knobs in designs_for(TINY_ELLIPTIC)
        for output in ("affine", "projective")
        if output == "affine" or knobs["formulas"] != "ec-affine"
    ],
    ids=lambda knobs: "-".join(list(knobs.values())[1:]),
)
def test_every_scalar_on_a_tiny_elliptic_curve(knobs):
    curve, core = TINY_ELLIPTIC, Core(**knobs, scalar_bits=7)
    generator = next(p for p in random_elements(curve) if curve.multiply(59, p) and p[0])
    of_prime_order, of_order_two = curve.multiply(2, generator), curve.multiply(59, generator)
    for point in (of_prime_order, generator, of_order_two):
        for scalar, expected in zip(range(119), multiples(curve, point), strict=False):
            # The window's last doubling gives n - 1, so 56 and 57 add -P to -P.
            last = {"ladder": 118, "window": 59 - 4}.get(knobs["method"], 59 - 3)
            if (knobs["method"], knobs["output"]) == ("window", "affine"):
                last = 63  # its complete ending covers all scalars of the order's length
            if knobs["formulas"] == "common-z-ladder":
                last = 59 - 2  # a shared Z cannot hold 59P
            subgroups = (of_prime_order, generator) if last == 118 else (of_prime_order,)
            must_be_right = point in subgroups and scalar <= last
            allowed = (expected,) if must_be_right else (expected, FLAGGED)
            assert core.multiply(scalar, point) in allowed, (point, scalar)


def random_elements(curve):
    return (curve.random_element(random.Random(seed)) for seed in count())


@pytest.mark.parametrize("method", ["binary", "binary-rl", "naf", "window"])
@pytest.mark.parametrize("formulas", ["g2-f1f0-affine", "g2-f1f0-projective"])
def test_every_scalar_on_a_tiny_genus_2_curve(formulas, method):
    field = replace(load_curve("B-163").field, exponents=(5, 2, 0))
    curve = replace(
        load_curve("g2-f1f0-81"), field=field, f=(7, 3, 0, 0, 0, 1), base=(), order=None
    )
    if method == "window":
        # All its scalars but 0 and 1 pass through 3D, which must be a generic sum.
        curve = next(
            candidate
            for base in random_elements(curve)
            if Core(curve=(candidate := replace(curve, base=base)), formulas=formulas).multiply(3)
            != FLAGGED
        )
    largest_order = 1965  # (sqrt(32) + 1)^4, by Weil's bound
    core = Core(curve=curve, formulas=formulas, method=method, scalar_bits=11, inverters=1)
    right = 0
    for scalar, expected in zip(
        range(largest_order + 1), multiples(curve, curve.base), strict=False
    ):
        answer = core.multiply(scalar)
        assert answer in (expected, FLAGGED), scalar
        right += answer == expected
    assert 100 < right < largest_order


@needs_database
def test_efd_systems_sweep_to_verified_hardware():
    systems = [f"efd:{folder}" for folder in sorted(SHORTW.iterdir()) if folder.is_dir()]
    private, public = vectors.cavp_key_pairs("K-163")[0]
    table = hx.sweep(
        curve=["K-163", "K-233"],
        formulas=systems,
        method=["ladder", "naf", "binary-rl"],
        scalar_bits=12,
        jobs=1,
    )
    assert set(table["status"]) == {"ok", "infeasible"}
    assert set(table[table["verified"].fillna(False)]["formulas"]) == set(systems)
    for system in ("lopezdahab", "jacobian", "projective", "xz"):
        result = hx.evaluate(curve="K-163", formulas=f"efd:{SHORTW / system}", scalar=private)
        assert result.result == public
