"""Whole designs over prime fields, against OpenSSL and against every multiple of a tiny curve."""

import random
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import builtin_curves, load_curve
from hwsw_explore.ir.graph import INVALID
from tests.support.cores import FLAGGED, Core
from tests.support.curves import all_points, next_prime_field, prime_curve
from tests.support.designs import prime_machine_knobs
from tests.support.openssl import new_key, openssl, openssl_bytes, public_point

pytestmark = pytest.mark.filterwarnings("ignore:.* has no effect")

EXAMPLES = Path(__file__).parents[1] / "examples"
OPENSSL_NAMES = {"P-192": "prime192v1", "P-256": "prime256v1"}
OPENSSL_NAMES |= {f"P-{bits}": f"secp{bits}r1" for bits in (224, 384, 521)}
WEIERSTRASS = [curve.name for curve in builtin_curves() if curve.form == "weierstrass"]


def random_machine(curve):
    """The knobs of a machine that is quick enough to simulate, and another for each curve."""
    drawn = []

    @settings(max_examples=2 + len(curve.name) + curve.field.bits % 11, phases=[Phase.generate])
    @given(prime_machine_knobs(curve.field, narrowest=curve.field.bits // 8), st.integers())
    def draw(knobs, _):
        drawn.append(knobs)

    draw()
    knobs = drawn[-1] | {"scheduler": "list", "target": "artix7"}
    return knobs | {"digit": min(knobs["digit"], 72), "multipliers": min(knobs["multipliers"], 2)}


@pytest.mark.slow
@pytest.mark.parametrize("name", WEIERSTRASS)
def test_a_fresh_openssl_key_on_a_random_machine(name):
    key = new_key(OPENSSL_NAMES.get(name, name))
    result = hx.evaluate(curve=name, **random_machine(load_curve(name)), scalar=key)
    assert (result.verified, result.result) == (True, public_point(key)), key


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["named_curve", "explicit"])
def test_brainpool_from_a_pem_file(encoding, tmp_path):
    path = tmp_path / "curve.pem"
    path.write_text(openssl(f"ecparam -name brainpoolP256r1 -param_enc {encoding}"))
    key = new_key("brainpoolP256r1")
    result = hx.evaluate(curve=path, digit=32, scalar=key)
    assert (result.multiplier_kind, result.result) == ("montgomery", public_point(key)), key


@pytest.mark.slow
@pytest.mark.parametrize("design", ["default", "random", "x25519-compact", "x25519-fast"])
def test_x25519_agrees_with_openssl(design, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    key, peer = (openssl("genpkey -algorithm X25519") for _ in range(2))
    Path("key.pem").write_text(key)
    Path("peer.pem").write_text(openssl("pkey -pubout", peer))
    secret = openssl_bytes("pkeyutl -derive -inkey key.pem -peerkey peer.pem")
    knobs = random_machine(load_curve("Curve25519")) if design == "random" else {}
    given = EXAMPLES / f"{design}.toml" if "-" in design else hx.Design(curve="Curve25519", **knobs)
    result = hx.evaluate(given, scalar="key.pem", point="peer.pem")
    assert (result.verified, result.result[0]) == (True, int.from_bytes(secret, "little")), key


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "cycles", "luts", "dsps"),
    [
        ("x25519-compact", 34_689, 12_094, 15),
        ("p256-compact", 234_801, 6_367, 35),
        ("x25519-fast", 10_000, None, 180),
    ],
)
def test_the_examples_against_the_open_cores(name, cycles, luts, dsps):
    """These are estimates. `tests.benchmarks.prime_targets` synthesises and routes the designs."""
    result = hx.evaluate(EXAMPLES / f"{name}.toml")
    assert (result.verified, result.constant_time, result.partition) == (True, True, "full")
    assert result.scalar_bits == (255 if name.startswith("x") else 256)
    assert result.core_cycles <= cycles
    assert luts is None or result.luts <= luts
    assert 0 < result.dsps <= dsps
    assert result.fmax_mhz >= 100


def multiples(curve, point, count):
    """0, P, 2P and so on, by repeated addition."""
    total = ()
    for _ in range(count):
        yield total
        total = curve.add(total, point)


@pytest.mark.parametrize("kind", ["montgomery", "solinas"])
@pytest.mark.parametrize("name", ["a3-5", "a0-8", "general-7", "montgomery-8"])
def test_the_defaults_are_right_for_every_scalar_in_the_same_cycles(name, kind):
    curve = prime_curve(name)
    bits = curve.order.bit_length() + (curve.order < 128)
    core = Core(
        curve, multiplier_kind=kind, digit=3, lazy=len(name + kind) % 2 == 0, scalar_bits=bits
    )
    outcomes = [core.run(scalar, curve.base) for scalar in range(1 << bits)]
    assert [each.outputs for each in outcomes] == list(multiples(curve, curve.base, 1 << bits))
    assert len({(each.cycles, each.causes) for each in outcomes}) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "knobs"),
    [
        ("even-7", {}),
        ("even-7", {"method": "ladder"}),
        ("even-7", {"method": "ladder", "output": "x"}),
        ("a3-5", {"formulas": "jacobian"}),
        ("a3-5", {"formulas": "jacobian", "method": "naf"}),
        ("a3-5", {"formulas": "prime-affine", "method": "binary-rl"}),
        ("montgomery-8", {}),
        ("montgomery-8", {"output": "x"}),
        ("montgomery-8", {"method": "window"}),
    ],
    ids=str,
)
def test_a_point_of_any_order_gives_the_right_multiple_or_a_guard(name, knobs):
    curve = prime_curve(name)
    core, answers = Core(curve, scalar_bits=7, **knobs), []
    points = all_points(curve.field.prime, curve.form, curve.a, curve.b)
    for point in {curve.small_order(point): point for point in points}.values():
        for scalar, right in enumerate(multiples(curve, point, 128)):
            answers.append(answer := core.multiply(scalar, point))
            assert answer in (FLAGGED, right[: 1 if knobs.get("output") else 2]), (scalar, point)
    assert answers.count(FLAGGED) < len(answers) * 0.7


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("kind", ["montgomery", "solinas"])
@pytest.mark.parametrize(("name", "output"), [("general-7", "affine"), ("montgomery-8", "x")])
def test_validation_takes_just_the_curves_points_and_no_number_from_p_up(name, output, kind, lazy):
    curve = prime_curve(name)
    core = Core(curve, output=output, multiplier_kind=kind, lazy=lazy, scalar_bits=2)
    prime, numbers = curve.field.prime, range(1 << curve.field.bits)
    points = all_points(prime, curve.form, curve.a, curve.b)
    if output == "x":
        tried, valid = [(x,) for x in numbers], {(x,) for x, y in points if y}
    else:
        rng, valid = random.Random(0), set(points)
        tried = [*points, *((rng.choice(numbers), rng.choice(numbers)) for _ in range(100))]
        aliases = (each for x, y in points for each in ((x + prime, y), (x, y + prime)))
        tried += [each for each in aliases if max(each) in numbers]
    assert any(max(each) >= prime and tuple(n % prime for n in each) in valid for each in tried)
    refused = {each for each in tried if core.run(3, each).causes == (INVALID,)}
    assert refused == set(tried) - valid


@pytest.mark.parametrize("lazy", [False, True])
@pytest.mark.parametrize("kind", ["montgomery", "solinas"])
def test_without_validation_an_x_from_p_up_is_reduced(kind, lazy):
    """RFC 7748 asks for it."""
    curve = prime_curve("montgomery-8")
    core = Core(curve, output="x", validation=False, multiplier_kind=kind, lazy=lazy)
    for x in range(curve.field.prime + 1, 1 << curve.field.bits):
        assert core.run(45, (x,)) == core.run(45, (x - curve.field.prime,))


@pytest.mark.slow
@pytest.mark.parametrize("bits", [2, 3, 1024])
def test_the_shortest_and_the_longest_primes(bits):
    prime = {2: 3, 3: 5}.get(bits) or next_prime_field(bits).prime
    curve = hx.curve(prime=prime, a=2, b=1)
    assert hx.evaluate(curve=curve, scalar_bits=min(bits, 9), digit=min(bits, 48)).verified


@pytest.mark.parametrize(
    ("knobs", "message"),
    [
        (
            "P-256 multiplier_kind=lsd",
            "is for another kind of field .* Accepted: montgomery, solinas$",
        ),
        (
            "B-163 multiplier_kind=montgomery",
            r"another kind of field than GF\(2\^163\). Accepted: lsd",
        ),
        (
            "brainpoolP256r1 multiplier_kind=solinas",
            "special form.* multiplier_kind=montgomery works",
        ),
        ("P-256 squarers=1", "the field is prime. squarers=0 works"),
        ("P-256 chain=true", "the field is prime. chain=false works"),
        ("P-256 inverters=1", "inverters=0 dividers=0 works"),
        ("P-256 formulas=lopez-dahab", r"are for curves over GF\(2\^m\)"),
        ("B-163 formulas=complete", "are for Weierstrass curves over a prime field"),
        ("P-256 limb=257", "limb=257 does not fit .* Accepted: 1 to 256"),
        ("P-256 lazy=true partition=multiplier host=avr", "lazy=false works"),
    ],
)
def test_what_does_not_suit_the_field_gets_one_line(knobs, message):
    with pytest.raises(hx.InfeasibleError, match=message) as error:
        hx.evaluate(**dict(each.split("=") for each in f"curve={knobs}".split()))
    assert "\n" not in str(error.value)


@pytest.mark.parametrize("output", ["affine", "x"])
def test_the_weierstrass_ladder_is_right_for_every_scalar_also_from_x_0(output):
    curve = hx.curve(prime=97, a=2, b=1, base=(0, 1))
    core, kept = Core(curve, method="ladder", output=output, scalar_bits=7), 1 + (output != "x")
    right = [each[:kept] for each in multiples(curve, curve.base, 128)]
    assert () in right[1:]
    assert [core.multiply(scalar, curve.base) for scalar in range(128)] == right


def test_a_host_port_without_effect_leaves_reduction_lazy():
    knobs = {"curve": prime_curve("a3-13"), "digit": 13, "host_port": True}
    ported = {"storage": "ram", "read_ports": 1, "access_cycles": 2, "issue": "blocking"}
    assert hx.evaluate(**knobs).lazy
    assert hx.evaluate(**knobs, **ported).lazy is False


def test_the_datasheet_says_that_the_scalar_is_not_clamped(tmp_path):
    hx.export(hx.Design(curve=prime_curve("montgomery-8"), output="x", validation=False), tmp_path)
    assert "does not clamp the scalar" in (tmp_path / "datasheet.md").read_text("utf-8")


def test_one_sweep_takes_both_kinds_of_field():
    curves = ["sect113r1", prime_curve("a3-13")]
    table = hx.sweep(curve=curves, digit=[4, 13], scalar_bits=8, jobs=1)
    assert table["verified"].all()
    assert list(table["multiplier_kind"]) == ["lsd", "lsd", "solinas", "solinas"]
    assert list(table["dsps"] > 0) == [False, False, False, True]
    assert list(table["limb"].isna()) == [True, True, False, False]


def test_a_row_that_lost_its_dsps_does_not_load_as_having_none(tmp_path):
    table = hx.sweep(curve=prime_curve("a3-13"), digit=13, scalar_bits=8, jobs=1)
    assert table["dsps"].item() > 0
    table.drop(columns="dsps").to_csv(tmp_path / "results.csv", index=False)
    assert hx.load(tmp_path / "results.csv").reindex(columns=["dsps"])["dsps"].isna().all()
