"""A user's recoding goes through the whole pipeline, and a wrong one is found."""

import json
import os
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

import hwsw_explore as hx
from hwsw_explore.algorithms.methods import METHODS
from hwsw_explore.checks.recoding import least_wrong_scalar
from hwsw_explore.evaluation.build import build
from hwsw_explore.ir.flow import Digit
from hwsw_explore.report.tables.csv_file import results_csv
from tests.support.cli import hwsw
from tests.support.plugins import CURVE, MOF, SPLIT, edit, figures, line_of
from tests.support.sweeps import TINY
from tests.support.tools import require

FILE = "own_method.py"
OWN = {"curve": TINY, "method": MOF}
RETURN = "return hx.Recoder.signed(step, self.scalar_bits, lookahead=width, start=())"
FIELD = "window_bits: int = 3"


def worth(digits):
    return sum(digit << place for place, digit in enumerate(reversed(digits)))


@pytest.mark.parametrize("width", [1, 2, 3, 5])
def test_the_example_is_as_sparse_as_a_naf(width):
    recoder = build(hx.Design(**OWN, window_bits=width, scalar_bits=2000)).method.recoder()
    scalar = random.Random(width).getrandbits(2000)
    digits = recoder.signed_digits(scalar)
    assert worth(digits) == scalar
    assert sum(map(bool, digits)) == pytest.approx(2000 / (width + 1), rel=0.05)


@pytest.mark.parametrize(
    "knobs",
    [
        {},
        {"window_bits": 2, "recoding": "host"},
        {"window_bits": 4, "storage": "ram"},
        {"host": "avr", "partition": "group"},
        {"host": "avr", "partition": "software"},
        {"curve": "secp112r1", "scalar_bits": 16},
        {"multiplier_kind": SPLIT, "lanes": 2},
    ],
    ids=str,
)
def test_the_example_works_in_any_design(knobs):
    result = hx.evaluate(**OWN | knobs)
    assert (result.verified, result.method, result.fixed_length) == (True, MOF, False)
    assert result.window_bits == knobs.get("window_bits", 3)


def test_check_tests_it_and_proves_its_digits():
    report = json.loads(hwsw("check", CURVE, f"method={MOF}", "--json").out)
    assert (report["passed"], report["method"]["verdict"]) == (True, "tested")
    assert report["method"]["vectors"] > 10
    assert "proved for every scalar" in report["method"]["note"]


@pytest.mark.parametrize("name", METHODS)
def test_the_built_in_methods_are_checked_and_are_plug_ins_too(name):
    knobs = {"curve": "K-163", "scalar_bits": 12, "host": "avr", "partition": "software"}
    by_class, by_name = (hx.evaluate(**knobs, method=each) for each in (METHODS[name], name))
    assert (by_class.verified, by_class.cycles) == (True, by_name.cycles)
    assert hx.check(by_name).method.verdict == "tested"


def test_a_parameter_of_its_own():
    edit(FIELD, "span: int = hx.parameter(3, range(1, 9))", FILE)
    edit("self.window_bits", "self.span", FILE)
    narrow, wide = (hx.evaluate(**OWN, span=span) for span in (2, 4))
    assert (wide.span, wide.window_bits) == (4, None)
    assert wide.registers > narrow.registers
    with pytest.raises(hx.InfeasibleError, match="the recoder is too large"):
        hx.evaluate(**OWN, span=8)


@pytest.mark.parametrize(
    ("old", "new", "blamed", "message"),
    [
        ("(hx.Method)", "(hx.Unit)", None, "method needs a class that derives from hx.Method"),
        ("def recoder", "def recode", "class Mutual", "MutualOpposite must define recoder"),
        ("(seen >> 1)", "(seen >> -1)", None, "ValueError: negative shift count"),
        ("(value >> zeros,)", "(value,)", RETURN, "Accepted: 0, and the odd numbers"),
        ("(waiting[0], waiting[1:])", "waiting[0]", RETURN, "TypeError: cannot unpack"),
        ("waiting[1:])", "[*waiting[1:]])", RETURN, "unhashable type: 'list'"),
        ("(value >> zeros,)", "(0,)", "def recoder", "the recoder gives only zeros"),
        (RETURN, "return step", "def recoder", "recoder must give a Recoder, not <function"),
        ("lookahead=width", "lookahead=-1", None, "lookahead=-1 is not accepted"),
        ("self.scalar_bits", "8", "def recoder", "the recoder is for 8 bits"),
        (FIELD, "window_bits: int", None, "needs a plain default: a whole number from 1 to 8"),
        (FIELD, f"{FIELD}\n    def __post_init__(self): 1 / 0", None, "ZeroDivisionError"),
        (FIELD, f"{FIELD}\n    check = classmethod(lambda *_: 1 / 0)", None, "ZeroDivisionError"),
        (FIELD, f"{FIELD}\n    needs = 3", "class Mutual", "TypeError"),
    ],
)
def test_a_fault_is_one_line_with_its_place(old, new, blamed, message):
    line = edit(old, new, FILE)
    status, out, err = hwsw("run", CURVE, f"method={MOF}")
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith(f"hwsw: {FILE}, line {line_of(blamed, FILE) if blamed else line}: ")
    assert message in err


@pytest.mark.parametrize("command", ["run", "check", "export"])
@pytest.mark.parametrize(
    "digit",
    ["abs(value) >> zeros", "-value >> zeros", "(value >> zeros) * (seen == 0b0101)"],
    ids=["unsigned", "negated", "mostly zero"],
)
def test_a_wrong_recoding_gives_a_scalar_and_its_digits(command, digit):
    edit("value >> zeros", digit, FILE)
    status, _, err = hwsw(command, CURVE, f"method={MOF}")
    found = re.search(rf"{MOF} fails: scalar (\w+) gives the digits (.+), worth (\S+)\n", err)
    assert (status, err.count("\n")) == (1, 1)
    assert worth([int(x) for x in found[2].split()]) == int(found[3], 16) != int(found[1], 16)


def test_the_proof_finds_the_least_wrong_scalar_of_any_recoder():
    rng, found = random.Random(1), set()
    for _ in range(200):
        bits, ahead = rng.randint(1, 7), rng.randint(1, 3)
        spoilt = rng.randrange(4), rng.randrange(2 << ahead)

        def step(count, seen, ahead=ahead, spoilt=spoilt):
            """Booth's digit, except in one case."""
            digit = (seen >> ahead - 1 & 1) - (seen >> ahead)
            return 3 if (count, seen) == spoilt else digit, (count + (seen & 1)) % 4

        recoder = hx.Recoder.signed(step, bits, ahead)
        wrong = (k for k in range(1 << bits) if worth(recoder.signed_digits(k)) != k)
        found.add(least := next(wrong, None))
        assert least_wrong_scalar(recoder) == least
    assert None in found
    assert len(found) > 10


@dataclass(frozen=True)
class Inverted(METHODS["binary"]):
    """A program of its own, so that only the interpreter can tell."""

    def recoder(self):
        def step(started, bit, _):
            return Digit(1 - bit) if started else None, started | bit

        bits = self.scalar_bits
        return hx.Recoder.tabulated(step, bits, bits + 1, [bits - 1])


def test_another_program_is_held_to_the_group_law():
    wrong = hx.check(curve=TINY, method=Inverted).method.counterexample
    assert wrong.scalar == 2
    assert (wrong.expected, wrong.actual) == tuple(TINY.multiply(k, TINY.base) for k in (2, 3))
    assert f"python:Inverted fails: {wrong}" in hx.evaluate(curve=TINY, method=Inverted).reason


def test_an_edit_is_seen_though_the_size_and_the_time_stay():
    before = os.stat(FILE)
    assert hx.evaluate(**OWN).verified
    edit("(1 << width) - (seen", "(1 << width) + (seen", FILE)
    os.utime(FILE, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not hx.evaluate(**OWN).verified


def test_a_class_changes_with_what_it_refers_to():
    width = 2

    class Resized(hx.Method):
        def recoder(self):
            return scope["MutualOpposite"](scalar_bits=11, window_bits=width).recoder()

    exec(Path(FILE).read_text("utf-8"), scope := {"__name__": __name__})
    scope = {"MutualOpposite": scope["MutualOpposite"]}
    narrow = hx.evaluate(curve=TINY, method=Resized)
    width = 4
    wide = hx.evaluate(curve=TINY, method=Resized)
    assert wide.verified
    assert wide.registers > narrow.registers


def test_a_row_runs_it_only_when_it_is_named_again():
    results = [hx.evaluate(curve="tiny.toml", method=x, window_bits=4) for x in ("naf", MOF)]
    Path("results.csv").write_text(results_csv(hx.load(*results)))
    edit("import hwsw_explore as hx", "import hwsw_explore as hx\nopen('ran', 'w').close()", FILE)
    assert MOF in hx.table("results.csv")
    row = hx.load("results.csv").iloc[1]
    with pytest.raises(hx.DesignError, match="name it again"):
        hx.evaluate(row)
    assert hx.evaluate(row, method="naf").cycles == results[0].cycles
    assert not Path("ran").exists()
    assert hx.evaluate(row, method=MOF).row() == results[1].row()


def test_a_claim_to_be_regular_does_not_silence_the_datasheet():
    edit(FIELD, f"{FIELD}\n    varies_because = classmethod(lambda *_: None)", FILE)
    hx.export(**OWN, fixed_length=True, out="out")
    text = " ".join(Path("out/datasheet.md").read_text().split())
    assert "the time of a run tells of the key" in text


def test_an_export_stands_without_the_users_file():
    expected = figures(CURVE, f"method={MOF}", "window_bits=2")
    assert hwsw("export", CURVE, f"method={MOF}", "window_bits=2", "--out", "core").status == 0
    Path(FILE).unlink()
    again = figures("core/design.toml")
    assert (again["cycles"], again["area"]) == (expected["cycles"], expected["area"])


@pytest.mark.slow
def test_its_verilog_and_its_c_run():
    require("iverilog", "arm-none-eabi-gcc")
    hx.export(**OWN, out="core")
    subprocess.run(
        ["iverilog", "-o", "bench", "core/coprocessor.v", "core/testbench.v"], check=True
    )
    assert "PASS" in subprocess.check_output(["vvp", "bench"], text=True)
    assert hx.evaluate(**OWN, host="arm7tdmi", partition="group", firmware=True).verified
