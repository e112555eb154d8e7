"""The protocols as a user meets them: inputs, results, refusals, and the other commands."""

import hashlib
import json
from pathlib import Path

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algebra.curve_file import curve_to_toml
from hwsw_explore.units.order import Comparator, OrderMultiplier
from tests.support import protocol_vectors as outside
from tests.support.cli import hwsw
from tests.support.curves import tiny_group
from tests.support.ecdsa import sign, verifies

#: Its order has 9 bits, one more than its prime.
CURVE = tiny_group("long-8")
KEY, PUBLIC = 0x35, CURVE.multiply(0x35, CURVE.base)
POINT = "{:x},{:x}".format(*PUBLIC)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tiny.toml").write_text(curve_to_toml(CURVE))


def run(arguments):
    ran = hwsw("run", "--json", *f"curve=tiny.toml operation={arguments}".split())
    assert (ran.status, ran.err) == (0, "")
    found = json.loads(ran.out)
    assert found["verified"]
    return found["accepted"], found["result"]


@pytest.mark.parametrize(("digest", "number"), [("ab", 0xAB), ("00ab", 1), ("abcdef", 0x157)])
def test_a_digest_is_truncated_with_its_zeros_in_front(digest, number):
    r, s = (f"{each:x}" for each in sign(CURVE, KEY, number, 0x4B))
    assert run(f"ecdsa-sign --scalar 35 --digest {digest} --nonce 4b") == (True, [r, s])
    given = f"ecdsa-verify --point {POINT} --digest {digest} --signature"
    assert run(f"{given} {r},{s}") == (True, None)
    assert run(f"{given} {s},{r}") == (False, None)


@pytest.mark.parametrize(
    "arguments",
    [
        *(f"ecdsa-sign --{name} {x:x}" for name in ("scalar", "nonce") for x in (0, 1 << 99)),
        f"ecdsa-sign --nonce {CURVE.order:x}",
        "ecdsa-verify --signature 0,0",
        "ecdsa-verify --signature 30060201ff020101",
        "ecdsa-verify --point 1,1",
        f"ecdh --point {PUBLIC[0] + 251:x},{PUBLIC[1]:x}",
        "ecdh --point 040101",
        "ecdh --point 0,0",
        "ecdh --scalar 0",
        *(f"ecdh --point {x:x}" for x in range(6) if CURVE.decompress(x, 0) is None),
    ],
)
def test_an_invalid_input_goes_to_the_core_and_is_turned_down(arguments):
    assert run(arguments) == (False, None)


def test_what_is_left_out_is_seeded_so_that_it_is_accepted():
    assert run("kp")[0] is None
    assert run("ecdsa-verify --digest 1234") == (True, None)
    assert run(f"ecdh --scalar 2 --point {PUBLIC[0]:x}") == run(f"ecdh --scalar {2 * KEY:x}")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("kp --digest 00", "operation=kp takes no digest. Accepted: scalar, point"),
        ("ecdsa-sign --point 1,1", "takes no point. Accepted: scalar, digest, nonce"),
        ("ecdsa-verify --scalar 5ec2e7", "takes no scalar. Accepted: point, digest, signature"),
        ("ecdsa-sign --digest abc", "digest must have two hex digits for each byte"),
        ("ecdsa-sign --nonce 5ec2e75ec2e7g", "nonce must be a hex number, but its character 13"),
        ("ecdsa-verify --signature 1,2,3", "signature must be R,S in hex, or DER"),
        ("ecdsa-verify --signature 3003020101", "signature must be R,S in hex, or DER"),
        ("ecdsa-verify --signature tiny.toml", "tiny.toml is no signature in DER"),
        ("ecdh validation=false --point 1,1", "point is not on the curve"),
        ("kp --point 1,1", "point is not on the curve"),
    ],
)
def test_bad_input_gets_one_line_without_the_secret(arguments, message):
    ran = hwsw("run", *f"curve=tiny.toml operation={arguments}".split())
    assert (ran.status, ran.err.count("\n")) == (2, 1)
    assert message in ran.err
    assert "5ec2e7" not in ran.err


def test_the_text_and_the_notebook_view_say_whether_the_input_was_accepted():
    arguments = "curve=tiny.toml operation=ecdsa-verify --signature 0,1 --vcd run.vcd"
    ran = hwsw("run", *arguments.split())
    assert (ran.status, ran.out.split()[-2:]) == (0, ["accepted", "false"])
    assert "$enddefinitions" in Path("run.vcd").read_text()
    view = hx.evaluate(curve=CURVE, operation="ecdsa-verify", signature=(0, 1))._repr_html_()
    assert "accepted" in view
    assert "identity" not in view


@pytest.mark.slow
def test_the_default_nonce_depends_on_the_key_and_the_digest_and_is_never_shown():
    curve, found = load_curve("sect113r1"), set()
    for key, message in ((5, b"a"), (5, b"b"), (6, b"a")):
        digest = hashlib.sha256(message).digest()
        result = hx.evaluate(curve="sect113r1", operation="ecdsa-sign", scalar=key, digest=digest)
        (r, s), number = result.result, int.from_bytes(digest) >> 256 - curve.order.bit_length()
        assert verifies(curve, curve.multiply(key, curve.base), number, (r, s))
        nonce = (number + r * key) * pow(s, -1, curve.order) % curve.order
        shown = f"{result.row()} {vars(result)} {result._repr_html_()}"
        assert f"{nonce:x}" not in shown
        assert str(nonce) not in shown
        found.add(r)
    keys = (hx.evaluate(curve="sect113r1", operation="ecdsa-sign", scalar=key) for key in (5, 6))
    assert len(found | {each.result[0] for each in keys}) == 5


@pytest.mark.slow
def test_x25519_takes_and_gives_the_strings_of_its_rfc():
    _, vector, _ = outside.x25519("Curve25519")
    key, u, shared = *vector.inputs.values(), vector.expected[0].to_bytes(32, "little")
    design = ["run", "curve=Curve25519", "operation=ecdh"]
    found = json.loads(hwsw(*design, "--json", "--scalar", key, "--point", u).out)
    assert (found["scalar"], found["result"], found["accepted"]) == (key, [shared.hex()], True)
    given = {"scalar": bytes.fromhex(key), "point": bytes.fromhex(u)}
    assert hx.evaluate(curve="Curve25519", operation="ecdh", **given).result == (shared,)
    assert "32 bytes as in RFC 7748" in hwsw(*design, "--point", "09").err


@pytest.mark.parametrize("operation", ["kp", "ecdh", "ecdsa-sign", "ecdsa-verify"])
def test_check_passes_with_every_operation(operation):
    protection = {} if operation == "ecdsa-verify" else {"blinding": 5, "random_z": True}
    report = hx.check(curve=tiny_group("koblitz-1-9"), operation=operation, **protection)
    assert report.passed
    assert report.method.vectors > 12
    units = {check.unit for check in report.checks}
    assert ({"order_multiplier0", "comparator0"} <= units) == operation.startswith("ecdsa")


@pytest.mark.parametrize(
    ("unit", "name"), [(OrderMultiplier, "order_multiplier0"), (Comparator, "comparator0")]
)
def test_check_finds_a_unit_that_is_wrong_only_for_numbers_above_the_order(unit, name, monkeypatch):
    curve, right = tiny_group("koblitz-0-7"), unit.build
    assert hx.check(curve=curve, operation="ecdsa-sign").passed

    def build(self, controls, latching, name):
        is_large = controls.operands[1] > curve.order
        controls.operands[1] = controls.operands[1] ^ is_large
        return right(self, controls, latching, name)

    monkeypatch.setattr(unit, "build", build)
    failures = hx.check(curve=curve, operation="ecdsa-sign").failures
    assert {each.unit for each in failures} == {name}


@pytest.mark.slow
def test_each_operation_has_its_own_front():
    operations = ["kp", "ecdh", "ecdsa-sign", "ecdsa-verify"]
    table = hx.sweep(curve=CURVE, operation=operations, jobs=1)
    assert list(table["operation"]) == operations
    assert table["verified"].all()
    assert table["pareto"].all()
    assert table.loc[0, ["area", "time_us"]].lt(table.loc[3, ["area", "time_us"]]).all()
    legend = hx.plot(table).figure.findobj(lambda each: hasattr(each, "get_text"))
    assert set(operations) <= {each.get_text() for each in legend}


@pytest.mark.slow
def test_explain_keeps_the_operation_and_its_protection():
    knobs = {"operation": "ecdsa-sign", "blinding": 5, "random_z": True}
    changes = hx.explain(curve=tiny_group("koblitz-1-9"), order_digit=1, **knobs).changes
    assert any("order_digit" in each.knobs for each in changes)
    assert all(knobs.items() <= each.result.row().items() for each in changes)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["schedule", "dataflow"])
def test_plots_show_the_scalar_loop_and_by_name_the_arithmetic_modulo_the_order(kind):
    result = hx.evaluate(curve=tiny_group("koblitz-1-9"), operation="ecdsa-sign")

    def texts(**options):
        figure = hx.plot(result, kind=kind, **options).figure
        return " ".join(x.get_text() for x in figure.findobj(lambda x: hasattr(x, "get_text")))

    assert "step" in texts()
    assert "order_mac" in texts(block="finish")


@pytest.mark.parametrize(
    ("knobs", "note"),
    [
        ("operation=ecdsa-verify blinding=8", "blinding has no effect: it needs an operation with"),
        ("operation=ecdh output=x", "output has no effect: it needs operation=kp"),
        ("order_digit=2", "order_digit has no effect: it needs operation=ecdsa-sign or"),
        ("operation=ecdsa-sign scalar_weight=3", "scalar_weight has no effect: it needs operation"),
    ],
)
def test_notes_on_knobs_without_effect(knobs, note):
    ran = hwsw("show", "curve=tiny.toml", *knobs.split())
    assert ran.status == 0
    assert note in ran.err
