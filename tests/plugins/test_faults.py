"""A broken plug-in gives its file and line, and a wrong one the operands."""

import re

import pytest

import hwsw_explore as hx
from tests.support.cli import hwsw
from tests.support.plugins import CURVE, CYCLES, LAST_LINE, SPLIT, edit, line_of
from tests.support.sweeps import TINY

OWN = CURVE, f"multiplier_kind={SPLIT}"
FIELD, CLASS, BUILD = "lanes: int = hx.parameter(4, range(1, 65))", "class Split", "def build"
IMPORT, OPERATIONS = "import hwsw_explore as hx", "operations = (hx.Kind.MUL,)"


def before_the_end(*statements):
    return LAST_LINE, f"        {'; '.join(['import pyrtl', *statements])}\n{LAST_LINE}"


#: The old text, the new, the text on the line that is blamed if it is another, and the message.
FAULTS = [
    (CYCLES, "return )", None, "SyntaxError: unmatched ')'"),
    (IMPORT, "import no_such_module", None, "ModuleNotFoundError: No module named"),
    (IMPORT, "raise SystemExit(3)", None, "SystemExit: 3"),
    ("(hx.Unit)", "", None, "multiplier_kind needs a class that derives from hx.Unit"),
    ("@dataclass(frozen=True)\n", "", CLASS, "has fields, so it needs @dataclass(frozen=True)"),
    ("(frozen=True)", "", None, "TypeError: cannot inherit non-frozen"),
    (BUILD, "def built", CLASS, "SplitMultiplier must define build"),
    (CYCLES, "raise KeyError('two\\nlines')", None, "KeyError: 'two"),
    (CYCLES, "return 2.5", "def compute", "must give a whole number from 1 to 1,000,000, not 2.5"),
    (CYCLES, "return 0", "def compute", "not 0"),
    ("cycles(self, kind)", "cycles(self)", None, "TypeError: "),
    (OPERATIONS, "operations = ('mul',)", None, "a tuple of kinds with Kind.MUL, not ('mul',)"),
    (OPERATIONS, "operations = (hx.Kind.INV,)", None, "a tuple of kinds with Kind.MUL"),
    (OPERATIONS, f"{OPERATIONS}\n    pipeline_cycles = -1", None, "not -1"),
    (OPERATIONS, f"{OPERATIONS}\n    field_type = 2", None, "TypeError: "),
    (OPERATIONS, f"{OPERATIONS}\n    def __post_init__(self): 1 / 0", None, "ZeroDivisionError"),
    (OPERATIONS, f"{OPERATIONS}\n    def cells(self, kinds): return ''", None, "cells must give"),
    ("gate(b[low], a)", "gate(b[low], 'a')", None, "AttributeError"),
    ("Register(m,", "Register(0,", None, "PyrtlError: "),
    (LAST_LINE, f"{LAST_LINE}[1:]", BUILD, "build must give a wire of 11 bits, not one of 10 bits"),
    (LAST_LINE, "        pass", BUILD, "a wire of 11 bits, not None"),
    (*before_the_end("sums.append(Register(m, name + '_idle'))"), BUILD, "'unit_idle' is never"),
    (*before_the_end("w = pyrtl.WireVector(m)", "w <<= ~w", "sums.append(w)"), BUILD, "loop"),
    (*before_the_end("sums.append(pyrtl.Input(m, 'pin'))"), BUILD, "'pin' is a port"),
    (
        *before_the_end("sums[0] = sums[0] ^ pyrtl.RomBlock(m, 1, [0, 0])[a[0]]"),
        BUILD,
        "is a memory",
    ),
    ('f"{name}_{label}"', "label", BUILD, "the name 'a' must start with the argument `name`"),
    ('f"{name}_{label}"', "name", BUILD, "'unit'"),
    (FIELD, "lanes: int", None, "the field lanes is not a knob, and so needs a default"),
    (FIELD, "lanes: int = hx.parameter(4, [1, 2])", None, "the default 4 is not among"),
    (FIELD, "stages: int = 2", None, "the field stages is a knob, and gets the design's value"),
    (FIELD, "buswidth: int = 2", None, "cannot be told from the knob bus_width"),
    (FIELD, "area: int = 2", None, "the field area clashes with a column"),
    (FIELD, "jobs: int = 2", None, "the field jobs clashes with an option"),
]


@pytest.mark.parametrize(("old", "new", "blamed", "message"), FAULTS, ids=[x[3] for x in FAULTS])
def test_a_fault_is_one_line_with_its_place(old, new, blamed, message):
    line = edit(old, new)
    status, out, err = hwsw("run", *OWN)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert err.startswith(f"hwsw: own_unit.py, line {line_of(blamed) if blamed else line}: ")
    assert message in err


@pytest.mark.parametrize("command", ["check", "export", "explain", "show"])
def test_every_command_reports_it(command):
    line = edit(CYCLES, "return missing")
    error = f"hwsw: own_unit.py, line {line}: NameError: name 'missing' is not defined\n"
    assert hwsw(command, *OWN) == (2, "", error)


@pytest.mark.parametrize(
    ("value", "message"),
    [
        ("own_unit.py:Split", "own_unit.py: unknown class 'Split'. Accepted: SplitMultiplier"),
        ("own_unit.py:select", "needs a class that derives from hx.Unit"),
        ("own_unit.py", "solinas, or FILE.py:Class"),
        ("gone.py:Split", "cannot read gone.py: No such file or directory"),
        ("python:Split", "was made in Python, so give the class itself again"),
        ("lds", "Did you mean 'lsd'?"),
    ],
)
def test_a_name_that_leads_to_no_unit(value, message):
    status, _, err = hwsw("run", CURVE, f"multiplier_kind={value}")
    assert (status, err.count("\n")) == (2, 1)
    assert message in err


def wrong_product(text):
    """The factors in a message, after checking its claims with the field's own arithmetic."""
    found = re.search(r"fails at mul: operands (\w+), (\w+); expected (\w+); actual (\w+)", text)
    a, b, expected, actual = (int(each, 16) for each in found.groups())
    assert TINY.field.mul(a, b) == expected != actual
    return a, b


@pytest.mark.parametrize("command", ["run", "check", "export"])
def test_a_wrong_product_gives_its_operands(command):
    edit("s ^ term", "s | term")
    status, _, err = hwsw(command, *OWN)
    assert (status, err.count("\n")) == (1, 1)
    wrong_product(err)


def test_a_unit_cannot_excuse_itself_with_a_model_of_its_own():
    edit(LAST_LINE, "        return Const(0, m)\n\n    def model(self, *_):\n        return 0")
    wrong_product(hwsw("check", *OWN).err)


def test_a_fault_that_only_the_run_meets_gives_the_runs_operands():
    knobs = {"curve": TINY, "inverters": 1, "inverter_kind": "fermat.py:Fermat", "factors": 10}
    knobs |= {"formulas": "ec-affine", "scalar": 2, "method": "binary", "fixed_length": False}
    x = hx.evaluate(**knobs | {"scalar": 1}).result[0]  # which a doubling inverts
    spoilt = f'total ^ (state["power"] == {x})}}'
    edit("total}", spoilt, "fermat.py")
    assert hx.check(**{name: knobs[name] for name in knobs if name != "scalar"}).passed
    assert f"fermat.py:Fermat fails at inv: operands {x:#x};" in hx.evaluate(**knobs).reason
