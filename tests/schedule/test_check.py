"""The checker refuses each way in which a schedule can be wrong."""

from dataclasses import replace

import pytest

import hwsw_explore as hx
from hwsw_explore.errors import CheckError
from hwsw_explore.evaluation.build import build
from hwsw_explore.machine.template import make_template
from hwsw_explore.schedule.bundle import shape_of
from hwsw_explore.schedule.check import check_schedule


def schedule_of(preset):
    return build(hx.Design(preset=f"jiang2008/{preset}")).system.schedule


def with_step(schedule, **changes):
    start, step, finish = schedule.blocks
    return replace(schedule, blocks=(start, replace(step, **changes), finish))


def with_instruction(schedule, target, **changes):
    """The schedule with a change to the instruction that computes the named value."""
    step = schedule.block("step")
    instructions = tuple(
        each._replace(**changes) if step.block.ops[each.ops[0]].origin.target == target else each
        for each in step.instructions
    )
    return with_step(schedule, instructions=instructions)


def test_an_operand_read_before_it_is_written():
    schedule = schedule_of("original-d42")
    check_schedule(schedule)
    with pytest.raises(CheckError, match="does not find its operand"):
        check_schedule(with_instruction(schedule, "T3", start=0))


def test_a_unit_used_twice():
    schedule = schedule_of("original-d42")
    for target in ("T1", "T2"):
        schedule = with_instruction(schedule, target, members=(0,))
    with pytest.raises(CheckError, match="multiplier 0 is used twice"):
        check_schedule(schedule)


def test_a_unit_that_does_not_exist():
    with pytest.raises(CheckError, match="there is no multiplier 3"):
        check_schedule(with_instruction(schedule_of("original-d42"), "T1", members=(3,)))


def test_a_template_of_another_machine():
    faster = schedule_of("variant1-d42").block("step").instructions[0].template
    with pytest.raises(CheckError, match="does not keep to the machine's timing"):
        check_schedule(with_instruction(schedule_of("variant1-d16"), "T1", template=faster))


def test_a_missing_operation():
    schedule = schedule_of("original-d42")
    with pytest.raises(CheckError, match="every operation once"):
        check_schedule(with_step(schedule, instructions=schedule.block("step").instructions[1:]))


def test_a_block_that_ends_too_soon():
    with pytest.raises(CheckError, match="lies outside the block"):
        check_schedule(with_step(schedule_of("original-d42"), length=15, interval=15))


def test_iterations_that_overlap_too_far():
    with pytest.raises(CheckError, match="multiplier 0 is used twice"):
        check_schedule(with_step(schedule_of("variant1-d42"), interval=29))


@pytest.mark.parametrize("preset", ["original-d42", "variant1-d42"])
def test_any_result_that_overwrites_the_base_point(preset):
    schedule = schedule_of(preset)
    registers = schedule.block("step").registers
    for op in range(len(registers)):
        moved = (*registers[:op], schedule.homes.index("P_y"), *registers[op + 1 :])
        with pytest.raises(CheckError, match="P_y is not in its register"):
            check_schedule(with_step(schedule, registers=moved))


def pipelined(**knobs):
    return build(hx.Design(curve="B-163", multiplier_kind="karatsuba", **knobs)).system.schedule


def test_a_read_that_only_forwarding_would_serve():
    schedule = pipelined(pipeline=2, forwarding=True)
    check_schedule(schedule)
    timing = replace(schedule.timing, forwarding=False)

    def retimed(scheduled):
        instructions = (
            each._replace(template=make_template(timing, shape_of(scheduled.block, each.ops)))
            for each in scheduled.instructions
        )
        return replace(scheduled, instructions=tuple(instructions))

    blocks = tuple(map(retimed, schedule.blocks))
    with pytest.raises(CheckError, match="does not find its operand"):
        check_schedule(replace(schedule, timing=timing, blocks=blocks))


def test_a_block_without_room_for_delay_slots():
    schedule = pipelined(pipeline=1)
    with pytest.raises(CheckError, match="too short for the delay slots"):
        check_schedule(with_step(schedule, length=2, interval=2))
