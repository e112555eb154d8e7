from dataclasses import replace

import pytest

from hwsw_explore.algebra.catalog import builtin_curves, load_curve
from hwsw_explore.algebra.curve_file import curve_to_toml
from hwsw_explore.errors import DesignError
from tests.support import vectors

pytestmark = pytest.mark.slow

CURVES = builtin_curves()
RESEARCH = {
    "ec-167": "ec167",
    **{f"g2-f1f0-{m}": f"g2_f1f0_m{m}" for m in (81, 83, 89, 113)},
    **{f"g2-f3f0-{m}": f"g2_f3f0_m{m}_random" for m in (81, 83, 89, 113)},
    "g3-h1-59": "g3_h1_m59_random",
    "g3-general-61": "g3_general_m61",
}


@pytest.mark.parametrize("name", [*vectors.NIST_NAMES, "P-192", "P-224", "P-256", "P-384", "P-521"])
def test_cavp_public_keys(name):
    curve, pairs = load_curve(name), vectors.cavp_key_pairs(name)
    assert len(pairs) == 20
    assert all(curve.contains(public) for _, public in pairs)
    for private, public in (pairs[0], pairs[-1]):
        assert curve.multiply(private, curve.base) == public


@pytest.mark.parametrize("name", [curve.name for curve in CURVES if curve.order])
def test_order_annihilates_base(name):
    curve = load_curve(name)
    assert curve.multiply(curve.order, curve.base) == ()


@pytest.mark.parametrize(("name", "known"), [*RESEARCH.items(), ("sect163r1", "sect163r1")])
def test_curves_are_those_of_the_known_answers(name, known):
    curve = replace(load_curve(name), name=known, vetted=False, cofactor=None)
    assert curve == vectors.known_multiples(known)[0]


def test_only_the_standard_curves_are_vetted():
    assert {curve.name for curve in CURVES if not curve.vetted} == {*RESEARCH, "g2-ordinary-83"}


def test_all_binary_curves_of_sec_2_go_by_their_names():
    names = "113r1 113r2 131r1 131r2 163k1 163r1 163r2 193r1 193r2 233k1 233r1 239k1"
    names += " 283k1 283r1 409k1 409r1 571k1 571r1"
    curves = {name: load_curve(f"sect{name}") for name in names.split()}
    others = {curve for curve in CURVES if curve.name.startswith(("c2pnb", "c2tnb", "wap"))}
    assert set(curves.values()) == {c for c in CURVES if c.vetted and c.form == "binary"} - others
    for name, curve in curves.items():
        assert curve.field.m == int(name[:3])
        assert (curve.coefficients["b"] == 1) == ("k" in name)


@pytest.mark.parametrize("name", ["B-163", "b163", "B_163", "sect163r2", " SECT163R2 "])
def test_spellings(name):
    curve = load_curve(name)
    assert (curve.name, curve.aliases) == ("B-163", ("sect163r2",))


@pytest.mark.parametrize("name", ["p256", "prime256v1", "secp256r1", "nistp256", "NIST_P-256"])
def test_spellings_of_a_prime_curve(name):
    assert load_curve(name).name == "P-256"


@pytest.mark.parametrize(
    ("name", "cause"), [("Ed25519", "an Edwards curve"), ("X448", "not built in")]
)
def test_well_known_curves_that_are_not_built_in(name, cause):
    with pytest.raises(DesignError, match=f"^{name} is {cause}"):
        load_curve(name)


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(DesignError, match=r"Did you mean 'g2-f3f0-83'\?.* or a curve file"):
        load_curve("g2-f3fo-83")


def test_a_missing_file_is_not_taken_for_a_name(tmp_path):
    with pytest.raises(DesignError, match=r"cannot read .*absent\.toml"):
        load_curve(tmp_path / "absent.toml")


@pytest.mark.parametrize("name", ["K-163", "g2-f3f0-113", "g3-h1-59", "P-521", "Curve25519"])
def test_a_written_curve_loads_again(name, tmp_path):
    curve, path = load_curve(name), tmp_path / "copy.toml"
    path.write_text(curve_to_toml(curve))
    assert load_curve(path) == replace(curve, name=str(path), aliases=())
