"""A user's folder with the example plug-ins in it, and ways to spoil them."""

import json
from pathlib import Path

from tests.support.cli import hwsw

EXAMPLES = Path(__file__).parents[2] / "examples"
UNIT = (EXAMPLES / "own_unit.py").read_text("utf-8")
SPLIT = "own_unit.py:SplitMultiplier"
MOF = "own_method.py:MutualOpposite"
CURVE = "curve=tiny.toml"
LAST_LINE = "        return hx.wires.xor_tree(sums)"
CYCLES = "return -(-self.field.m // self.lanes)"

INVERTER = """
from dataclasses import dataclass

from pyrtl import Const

import hwsw_explore as hx
from hwsw_explore.wires import product, reduce, square


@dataclass(frozen=True)
class Fermat(hx.IterativeUnit):
    factors: int = 1

    operations = (hx.Kind.INV,)
    result_variable = "product"

    def compute_cycles(self, kind):
        if (self.field.m - 1) % self.factors:
            raise hx.InfeasibleError("factors must divide m - 1")
        return (self.field.m - 1) // self.factors

    def variables(self, controls):
        one = Const(1, self.field.m)
        return {"power": hx.Variable(controls.operands[0]), "product": hx.Variable(one)}

    def step(self, state, controls):
        power, total = state["power"], state["product"]
        for _ in range(self.factors):
            power = square(self.field, power)
            total = reduce(self.field, product(total, power))
        return {"power": power, "product": total}
"""


def edit(old, new, path="own_unit.py"):
    """Change a file, and return the number of the last line of the new text."""
    text = Path(path).read_text("utf-8")
    assert text.count(old) == 1
    Path(path).write_text(text.replace(old, new), "utf-8")
    return (text[: text.index(old)] + new).count("\n") + 1


def line_of(text, path="own_unit.py"):
    return Path(path).read_text("utf-8").partition(text)[0].count("\n") + 1


def figures(*arguments):
    run = hwsw("run", *arguments, "--json")
    assert run.status == 0, run.err
    return json.loads(run.out)
