import pytest

from hwsw_explore.ir.graph import Kind
from hwsw_explore.machine.template import lone, make_template
from hwsw_explore.machine.timing import Pool, Ram, Timing

N = 6
POOLS = (
    Pool("multiplier", 2, ((Kind.MUL, N),)),
    Pool("adder", 1, ((Kind.ADD, 0),)),
    Pool("squarer", 1, ((Kind.SQR, 0),)),
)
ONE_BUS = Timing(POOLS, Ram(1, 1, 2), blocking=True)


@pytest.mark.parametrize(("kind", "cycles"), [(Kind.MUL, N + 6), (Kind.SQR, 4), (Kind.ADD, 6)])
def test_pontows_field_operations(kind, cycles):
    assert make_template(ONE_BUS, lone(kind)).length == cycles


@pytest.mark.parametrize(("second", "cycles"), [((2, 3), N + 12), ((1, 2), N + 10)])
def test_a_pair_reads_a_shared_operand_once(second, cycles):
    assert make_template(ONE_BUS, ((Kind.MUL, (0, 1)), (Kind.MUL, second))).length == cycles


@pytest.mark.parametrize(("overlap", "held"), [(False, N + 2), (True, N + 1)])
def test_jiangs_multiplier(overlap, held):
    timing = Timing(POOLS, latch_cycles=2, latch_overlap=overlap)
    template = make_template(timing, lone(Kind.MUL))
    assert (template.length, [claim.length for claim in template.claims]) == (N + 2, [held])
    assert make_template(timing, lone(Kind.ADD)).length == 1


def test_issue_cycles_come_first_and_hold_only_the_issue_slot():
    template = make_template(Timing(POOLS, issue_cycles=3), lone(Kind.MUL))
    assert template.claims == (("issue", 0, 3), ("multiplier", 3, N))
