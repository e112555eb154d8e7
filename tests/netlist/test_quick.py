"""`QuickBlock` refuses exactly the nets that PyRTL's own block refuses."""

import random
from collections import Counter

import pyrtl

from hwsw_explore.netlist.quick import QuickBlock


def accepts(check, block, net):
    try:
        check(block, net)
    except pyrtl.PyrtlInternalError:
        return False
    return True


def test_random_nets_get_the_same_verdict():
    rng, block, verdicts = random.Random(1), QuickBlock(), Counter()
    kinds = [pyrtl.WireVector] * 8 + [pyrtl.Input, pyrtl.Output, pyrtl.Register]
    wires = [kind(width, block=block) for kind in kinds for width in (1, 2)]
    wires += [pyrtl.Const(1, 1, block=block), pyrtl.WireVector(1, block=pyrtl.Block())]
    for _ in range(20_000):
        op = rng.choice("w~&|^=xcsr")
        positions = tuple(rng.choices([-1, 0, 0, 1, 1, 2], k=rng.randint(1, 2)))
        parameter = positions if (op == "s") != (rng.random() < 0.1) else None
        arguments = tuple(rng.choices(wires, k=rng.randint(1, 3)))
        results = tuple(rng.choices(wires, k=rng.choice([1, 1, 1, 1, 0, 2])))
        net = pyrtl.LogicNet(op, parameter, arguments, results)
        expected = accepts(pyrtl.Block.sanity_check_net, block, net)
        assert accepts(QuickBlock.sanity_check_net, block, net) == expected, net
        verdicts[op, expected] += 1
    assert len(verdicts) == 20
