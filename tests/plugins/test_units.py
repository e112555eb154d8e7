"""A user's units go through the whole pipeline, as the built-in ones do."""

import ast
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pyrtl
import pytest

import hwsw_explore as hx
from hwsw_explore.units.msd import MsdMultiplier
from hwsw_explore.units.registry import INVERTER_KINDS, MULTIPLIER_KINDS, unit_class
from tests.support.cli import hwsw
from tests.support.curves import TINY_PRIME_CURVES, prime_curve
from tests.support.plugins import CURVE, CYCLES, EXAMPLES, LAST_LINE, SPLIT, UNIT, edit, figures
from tests.support.sweeps import TINY
from tests.support.tools import require

OWN = {"curve": TINY, "multiplier_kind": SPLIT}


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("own_[um]*.py")), ids=lambda x: x.name)
def test_the_examples_are_short_and_use_only_public_names(example):
    text = example.read_text("utf-8")
    nodes = list(ast.walk(ast.parse(text)))
    imported = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    imported |= {x.name for node in nodes if isinstance(node, ast.Import) for x in node.names}
    assert imported <= {"dataclasses", "pyrtl", "hwsw_explore"}
    used = [ast.unparse(node).split(".") for node in nodes if isinstance(node, ast.Attribute)]
    assert {parts[1] for parts in used if parts[0] == "hx"} <= set(hx.__all__)
    assert len(text.splitlines()) < 60


def test_the_public_names_are_imported_only_when_they_are_used():
    script = "import sys, hwsw_explore; print({'pyrtl', 'cloudpickle'} & sys.modules.keys())"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"


@pytest.mark.parametrize(
    "knobs",
    [
        {"lanes": 1},
        {"lanes": 11, "multipliers": 2},
        {"lanes": 64, "latch_cycles": 1},
        {"latch_cycles": 2, "latch_overlap": True},
        {"storage": "ram", "issue": "blocking"},
        {"pipeline": 3, "forwarding": True},
        {"host": "avr", "partition": "multiplier"},
    ],
    ids=str,
)
def test_the_example_works_in_any_machine(knobs):
    assert hx.evaluate(**OWN, **knobs).verified
    assert {check.verdict for check in hx.check(**OWN, **knobs).checks} == {"proved"}


def test_its_parameter_trades_area_for_cycles():
    few, many = (hx.evaluate(**OWN, lanes=lanes) for lanes in (1, 4))
    assert (few.lanes, few.multiplier_kind, few.digit) == (1, SPLIT, None)
    assert few.cycles == hx.evaluate(curve=TINY, digit=1).cycles > many.cycles
    assert many.ffs > few.ffs + 2 * TINY.field.m


@pytest.mark.parametrize("knob", ["mac", "chain"])
def test_a_multiply_add_is_up_to_the_unit(knob):
    with pytest.raises(hx.InfeasibleError, match=f"{knob}=true needs Kind.MAC"):
        hx.evaluate(**OWN, **{knob: True})
    assert hx.evaluate(curve=TINY, multiplier_kind=MsdMultiplier, **{knob: True}).verified


PRIME = prime_curve(next(iter(TINY_PRIME_CURVES)))
NEEDS = {
    "karatsuba": {"stages": 2},
    "umi2-alu": {"storage": "ram", "read_ports": 1},
    "left-shift": {"dividers": 1},
    "montgomery": {"curve": PRIME},
    "solinas": {"curve": "secp128r1", "scalar_bits": 4},
}


@pytest.mark.parametrize("kind", [*MULTIPLIER_KINDS, *INVERTER_KINDS])
def test_a_built_in_class_is_a_plug_in_too(kind):
    knob, cls = "inverter_kind" if kind in INVERTER_KINDS else "multiplier_kind", unit_class(kind)
    knobs = {"curve": TINY, "inverters": int(kind in INVERTER_KINDS)} | NEEDS.get(kind, {})
    by_class, by_name = (hx.evaluate(**knobs, **{knob: each}).row() for each in (cls, kind))
    assert by_class == by_name | {knob: f"python:{cls.__name__}", "verified": True}


@pytest.mark.parametrize("label", ["result", "target"])
def test_its_registers_may_be_called_as_the_cores_are(label):
    edit('variable("a"', f'variable("{label}"')
    assert hx.evaluate(**OWN, pipeline=2).verified


def test_an_inverter_beside_a_multiplier():
    knobs = OWN | {"inverters": 1, "inverter_kind": "fermat.py:Fermat"}
    slow, quick = (hx.evaluate(**knobs, factors=factors) for factors in (1, 5))
    assert slow.verified
    assert quick.verified
    assert slow.cycles > quick.cycles
    assert hx.check(**knobs).passed
    with pytest.raises(hx.InfeasibleError, match=r"^factors must divide m - 1$"):
        hx.evaluate(**knobs, factors=3)
    with pytest.raises(hx.InfeasibleError, match="cannot divide"):
        hx.evaluate(**knobs, dividers=1)


@dataclass(frozen=True)
class Blakley(hx.Unit):
    """Doubles and adds modulo p, all in one cycle."""

    field_type = hx.PrimeField
    operations = (hx.Kind.MUL,)

    def compute_cycles(self, kind):
        return 1

    def build(self, controls, latching, name):
        prime, (a, b) = self.field.prime, controls.operands
        if latching.inputs:
            a = hx.wires.hold(f"{name}_a", controls.loads[0], a)
            b = hx.wires.hold(f"{name}_b", controls.loads[1], b)

        def reduced(x):
            return pyrtl.select(x >= prime, x - prime, x)[: len(a)]

        total = pyrtl.Const(0, len(a))
        for bit in reversed(range(len(b))):
            total = reduced(reduced(total + total) + hx.wires.gate(b[bit], a))
        return hx.wires.hold(f"{name}_product", controls.run, total) if latching.output else total


class Halved(Blakley):
    """Montgomery's product for the radix 2."""

    @property
    def representation(self):
        return hx.Residues(self.field, 1)

    def build(self, controls, latching, name):
        total = super().build(controls, latching, name)
        return pyrtl.select(total[0], total + self.field.prime, total)[1:]


@pytest.mark.parametrize("kind", [Blakley, Halved])
def test_a_multiplier_of_a_prime_field(kind):
    knobs = {"curve": PRIME, "multiplier_kind": kind}
    assert hx.evaluate(**knobs).verified
    assert hx.check(**knobs).passed
    with pytest.raises(hx.InfeasibleError, match=r"python:Blakley is not for GF\(2\^11\)"):
        hx.evaluate(curve=TINY, multiplier_kind=Blakley)


def test_an_edit_is_seen_though_the_size_and_the_time_stay():
    design, before = hx.Design(**OWN), os.stat("own_unit.py")
    assert hx.evaluate(design).verified
    edit("s ^ term", "s | term")
    os.utime("own_unit.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert not hx.evaluate(design, simulator="jit").verified
    assert not hx.check(design).passed
    edit("s | term", "s ^ term")
    assert hx.evaluate(design, simulator="jit").verified
    assert not Path("__pycache__").exists()


def test_an_edit_changes_the_price():
    before = hx.evaluate(**OWN)
    edit(LAST_LINE, LAST_LINE + " ^ hx.wires.hold(f'{name}_old', controls.run, a)")
    assert hx.evaluate(**OWN).ffs == before.ffs + TINY.field.m


@pytest.mark.slow
def test_it_is_synthesised_and_an_edit_misses_the_cache(monkeypatch, tmp_path):
    require("yosys")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    knobs = OWN | {"host": "avr", "partition": "multiplier", "synthesize": True}
    before = hx.evaluate(**knobs)
    edit(CYCLES, "return self.field.m")
    after = hx.evaluate(**knobs)
    assert (before.area_source, before.verified, after.verified) == ("synthesised", True, True)
    assert before.ffs - after.ffs == pytest.approx(3 * TINY.field.m, abs=4)


def with_a_neighbour():
    Path("sizes.py").write_text("def cycles(m, lanes):\n    return -(-m // lanes)\n")
    edit(CYCLES, "from sizes import cycles\n        return cycles(self.field.m, self.lanes)")


def test_a_file_beside_it_is_part_of_it():
    with_a_neighbour()
    before = hx.evaluate(**OWN)
    edit("-(-m // lanes)", "m", "sizes.py")
    assert hx.evaluate(**OWN).cycles > before.cycles
    edit("return m", "return m // 0", "sizes.py")
    with pytest.raises(hx.PluginError, match=r"^sizes.py, line 2: ZeroDivisionError"):
        hx.evaluate(**OWN)


def test_a_files_paths_start_in_its_folder(monkeypatch):
    Path("design.toml").write_text(f'curve = "tiny.toml"\nmultiplier_kind = "{SPLIT}"\nlanes = 2')
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    row = figures("../design.toml")
    assert (row["multiplier_kind"], row["lanes"]) == (f"../{SPLIT}", 2)
    assert figures("../design.toml", "lanes=3")["lanes"] == 3
    assert "lanes" not in figures("../design.toml", "multiplier_kind=lsd")


def test_a_name_may_have_a_comma_and_spaces():
    Path("mine, v2.py").write_text(UNIT, "utf-16")
    assert figures(CURVE, "multiplier_kind=mine, v2.py:SplitMultiplier")["verified"]


def test_an_export_stands_without_the_users_files():
    with_a_neighbour()
    knobs = [CURVE, f"multiplier_kind={SPLIT}", "lanes=3", "inverters=1"]
    knobs += ["inverter_kind=fermat.py:Fermat", "factors=2"]
    expected = figures(*knobs)
    assert hwsw("export", *knobs, "--out", "core").status == 0
    for file in Path().glob("*.py"):
        file.unlink()
    again = figures("core/design.toml")
    names = ("cycles", "area", "verified", "lanes", "factors")
    assert [again[name] for name in names] == [expected[name] for name in names]
    assert "lanes=3" in Path("core/datasheet.md").read_text("utf-8")

    assert hwsw("export", "core/design.toml", "--out", "again").status == 0
    contents = [{x.name: x.read_bytes() for x in Path(f).iterdir()} for f in ("core", "again")]
    assert contents[0] == contents[1]
    assert hwsw("export", CURVE, "--out", "again").status == 0
    assert list(Path("again").glob("*.py")) == []


@pytest.mark.slow
def test_the_exported_verilog_passes_its_testbench():
    require("iverilog")
    hx.export(**OWN, multipliers=2, out="core")
    subprocess.run(
        ["iverilog", "-o", "bench", "core/coprocessor.v", "core/testbench.v"], check=True
    )
    assert "PASS" in subprocess.check_output(["vvp", "bench"], text=True)


def test_explain_tries_the_parameter():
    run = hwsw(
        "explain", CURVE, f"multiplier_kind={SPLIT}", "lanes=1", "--minimize=cycles", "--json"
    )
    changes = [change["knobs"] for change in json.loads(run.out)["changes"]]
    assert any("lanes=" in change for change in changes)
