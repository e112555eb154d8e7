import pytest
from hypothesis import given
from hypothesis import strategies as st

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.algorithms.addition_chain import emit_fixed_power
from hwsw_explore.algorithms.inversion import expand_inversions
from hwsw_explore.evaluation.build import build
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.graph import Input, Kind
from hwsw_explore.ir.interpreter import run_block
from tests.support.curves import fields


def inversion():
    builder = Builder()
    return builder.finish("invert", {"out": builder.emit(Kind.INV, Input("x"))})


@given(fields(2, 40), st.data())
def test_the_inversion_chain(field, data):
    x = data.draw(st.integers(1, 2**field.m - 1))
    inverse = run_block(field, expand_inversions(inversion(), field), {"x": x}, {})["out"]
    assert field.mul(x, inverse) == 1


# floor(log2(m - 1)) + weight(m - 1) - 1 products, by Itoh and Tsujii 1988.
@pytest.mark.parametrize(("m", "products"), [(163, 9), (233, 10), (283, 11), (409, 11), (571, 13)])
def test_the_length_of_the_inversion_chain(m, products):
    field = load_curve(f"B-{m}").field
    assert expand_inversions(inversion(), field).counts() == {Kind.MUL: products, Kind.SQR: m - 1}


@given(st.integers(1, 2**200) | st.from_regex("1{1,150}(0{1,9}1{1,60}){0,3}0?", fullmatch=True))
def test_a_power_by_any_exponent(exponent):
    exponent = int(exponent, 2) if isinstance(exponent, str) else exponent
    builder, field = Builder(), PrimeField(2**255 - 19)
    block = builder.finish("power", {"out": emit_fixed_power(builder, Input("x"), exponent)})
    assert run_block(field, block, {"x": 3}, {}) == {"out": pow(3, exponent, field.prime)}


@pytest.mark.parametrize("prime", [3, 5, 7, 11, 251])
def test_every_inverse_in_a_tiny_prime_field(prime):
    block = expand_inversions(inversion(), field := PrimeField(prime))
    assert all(
        run_block(field, block, {"x": x}, {})["out"] * x % prime == 1 for x in range(1, prime)
    )


# The shortest chains that McLoughlin's addchain lists. Those of NIST's primes give 1/z^2.
@pytest.mark.parametrize(("curve", "known"), [("Curve25519", 265), ("P-256", 266), ("P-384", 396)])
def test_a_prime_fields_inversion_is_within_a_step_of_the_shortest_known(curve, known):
    assert len(expand_inversions(inversion(), load_curve(curve).field).ops) <= known + 1


def test_the_ladder_swaps_only_what_it_doubles():
    step = build(hx.Design(curve="B-163")).recipe.program.block("step")
    assert step.counts() == {Kind.MUL: 6, Kind.SQR: 5, Kind.ADD: 3}
    assert str(step).count("select") == 2
