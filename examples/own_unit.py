"""A multiplier of your own. Try it beside the built-in ones:

hwsw sweep curve=B-163 multiplier_kind=lsd,examples/own_unit.py:SplitMultiplier lanes=2,4,8
"""

from dataclasses import dataclass

from pyrtl import Const, Register, select

import hwsw_explore as hx


@dataclass(frozen=True)
class SplitMultiplier(hx.Unit):
    """Bit-serial multipliers side by side, one for each piece of b.

    With pieces of n bits, ab is the sum of a * piece[j] * x^(jn). The lanes share one register
    for a * x^i, and their sums are moved into place only at the output.
    """

    lanes: int = hx.parameter(4, range(1, 65))

    operations = (hx.Kind.MUL,)

    def compute_cycles(self, kind):
        return -(-self.field.m // self.lanes)

    def build(self, controls, latching, name):
        field, m, n = self.field, self.field.m, self.compute_cycles(hx.Kind.MUL)

        def variable(label, initial, load, step):
            """A register that is loaded and then stepped: its value now, and as a result."""
            register = Register(m, f"{name}_{label}")
            # Without latched inputs, the operands arrive in the first compute cycle.
            now = register if latching.inputs else select(load, initial, register)
            stepped = step(now)
            kept = select(controls.run, stepped, register)
            register.next <<= select(load, initial, kept) if latching.inputs else kept
            return now, register if latching.output else stepped

        (a, b), (load_a, load_b) = controls.operands, controls.loads
        a, _ = variable("a", a, load_a, lambda a: hx.wires.times_x(field, a))
        b, _ = variable("b", b, load_b, lambda b: hx.wires.resize(b[1:], m))
        sums = []
        for low in range(0, m, n):
            term = hx.wires.gate(b[low], a)
            _, total = variable(f"sum{low}", Const(0, m), load_a, lambda s, term=term: s ^ term)
            sums.append(hx.wires.times_x(field, total, low))
        return hx.wires.xor_tree(sums)
