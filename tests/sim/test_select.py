import subprocess
import sys

import pyrtl
import pytest

from hwsw_explore.errors import DesignError
from hwsw_explore.sim.select import make_simulator
from tests.sim.blocks import counter, new_block, output


@pytest.mark.parametrize(
    ("choice", "cycles", "name"),
    [("auto", 10, "pyrtl"), ("auto", 3000, "jit"), ("pyrtl", 10**6, "pyrtl"), ("jit", 1, "jit")],
)
def test_choice(choice, cycles, name):
    assert make_simulator(counter(), choice, cycles).name == name


def test_unknown_choice():
    with pytest.raises(DesignError, match=r"unknown simulator 'jitt'.*Accepted: auto, pyrtl, jit"):
        make_simulator(counter(), "jitt")


def test_a_huge_memory_is_left_to_pyrtl():
    with new_block() as block:
        output("word", pyrtl.MemBlock(32, 32)[pyrtl.Input(32)])
    assert make_simulator(block, "auto", 10**6).name == "pyrtl"
    with pytest.raises(DesignError, match="at most 64 MiB of memories; use 'pyrtl'"):
        make_simulator(block, "jit")


def test_llvmlite_is_imported_only_when_needed():
    code = "import sys, hwsw_explore.sim.select; sys.exit('llvmlite' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
