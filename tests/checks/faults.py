"""Units with faults. Each wraps a sound one, and is known to the checks only as a `Unit`."""

import random
from dataclasses import dataclass

import pyrtl

from hwsw_explore.checks.bench import Arrival, UnitBench
from hwsw_explore.checks.units import check_unit
from hwsw_explore.units.base import Unit
from hwsw_explore.units.wires import resize


@dataclass(frozen=True)
class Faulty(Unit):
    """`fault(controls, result)` may change the working block, and returns the result's wire."""

    inner: Unit
    fault: object

    operations = property(lambda self: self.inner.operations)
    pipeline_cycles = property(lambda self: self.inner.pipeline_cycles)

    def compute_cycles(self, kind):
        return self.inner.compute_cycles(kind)

    def build(self, controls, latching, name):
        return self.fault(controls, self.inner.build(controls, latching, name))


def faulty(unit, fault):
    return Faulty(unit.field, unit, fault)


def one_changed_gate(seed):
    """In one bit of one net, an XOR becomes an OR or an AND, or a multiplexer an OR of its inputs.

    The bit may be one that is constant or that nothing reads, and then nothing changes.
    """

    def fault(controls, result):
        rng, block = random.Random(seed), pyrtl.working_block()
        nets = sorted(block.logic_subset("^x"), key=lambda net: int(net.dests[0].name[3:]))
        net = rng.choice(nets)
        (wire,), place = net.dests, rng.randrange(len(net.dests[0]))
        a, b = (each[place] for each in net.args[-2:])
        sound = pyrtl.WireVector(len(wire))
        bits = list(sound)
        bits[place] = a & b if net.op == "^" and rng.random() < 0.5 else a | b
        block.logic.remove(net)
        block.add_net(pyrtl.LogicNet(net.op, None, net.args, (sound,)))
        block.add_net(pyrtl.LogicNet("w", None, (pyrtl.concat_list(bits),), (wire,)))
        return result

    return fault


RARE_BITS = range(3, 83, 2)


def rare_fault(controls, result):
    """The lowest bit flips for one operand in 2^42, which is no edge value."""
    a = controls.operands[0]
    trigger = pyrtl.rtl_all(*(a[place] for place in RARE_BITS), ~a[4], a[6])
    return result ^ resize(trigger, len(result))


def verdicts(unit, latching, kinds=None, **storing):
    """The checks of a unit whose operands all arrive together."""
    kinds = tuple(kinds or unit.operations)
    start = int(latching.inputs)
    arrivals = {kind: [Arrival((0,) * kind.arity, start, **storing)] for kind in kinds}
    return check_unit("unit", UnitBench(unit, latching, kinds), arrivals)
