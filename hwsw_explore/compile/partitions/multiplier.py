"""Only products in hardware: operands cross the bus for each, and the last word starts it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.address_map import AddressMap, AddressWindow, Start
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.datapath import wire_datapath
from hwsw_explore.compile.host_program import (
    Command,
    ReadStatus,
    Receive,
    Send,
    Step,
    Steps,
    Wait,
    for_both_selects,
)
from hwsw_explore.compile.microcode import assemble_routines
from hwsw_explore.compile.partitions.base import CompileRequest, System
from hwsw_explore.compile.partitions.software import HostMemory, host_timing
from hwsw_explore.ir.builder import Builder
from hwsw_explore.ir.flow import DigitLoop
from hwsw_explore.ir.graph import Block, Input, Kind, Temp, Value
from hwsw_explore.ir.program import Program
from hwsw_explore.machine.machine import Machine
from hwsw_explore.netlist.order import natural_order
from hwsw_explore.schedule.dataflow import dataflow
from hwsw_explore.schedule.program import SCHEDULERS, schedule_program
from hwsw_explore.schedule.records import BlockSchedule


@dataclass(frozen=True)
class _Invocation:
    """One start of the coprocessor. `sent` has each operand that crosses the bus, by register.

    Each of a multiplier's ports has a register of its own, so only an operand that is shared or
    kept needs a multiplexer.
    """

    ops: tuple[int, ...]
    sent: dict[str, Value]
    routine: Block


def partition_multiplier(request: CompileRequest) -> System:
    machine = request.machine
    schedule = request.schedule(host_timing(machine.timing.pools))
    keeps_results = machine.timing.offers(Kind.MAC)
    calls = {each.block.name: list(_calls(each, keeps_results)) for each in schedule.blocks}
    coprocessor = _hardware(machine, [call for each in calls.values() for call in each])
    memory = HostMemory(schedule)

    def run(scheduled: BlockSchedule) -> Iterator[Steps]:
        by_ops = {call.ops: call for call in calls[scheduled.block.name]}
        fetched = _needed_by_host(scheduled.block, list(by_ops.values()))
        for instruction in scheduled.instructions:
            if (call := by_ops.get(instruction.ops)) is None:
                yield memory.compute(scheduled, instruction.ops[0])
            else:
                length = coprocessor.schedule.block(call.routine.name).length
                wait = Wait(length + machine.timing.run_latency())
                yield for_both_selects(partial(_steps, memory, scheduled, call, wait, fetched))

    # The status tells whether the host ever came too early.
    host = memory.program(run, first=(Command(names.STATUS, 0),), last=(ReadStatus(),))
    return System(schedule, host, coprocessor, request.scalars, machine.field, machine.order)


def _calls(scheduled: BlockSchedule, keeps_results: bool) -> Iterator[_Invocation]:
    block = scheduled.block
    kept: dict[Value, str] = {}
    ports_each = (Kind.MAC if keeps_results else Kind.MUL).arity
    for instruction in scheduled.instructions:
        if block.on_integers or block.ops[instruction.ops[0]].kind.is_additive:
            continue
        builder = Builder()
        sent: dict[str, Value] = {}
        words: list[str] = []
        known = dict(kept)
        ops = [block.ops[index] for index in instruction.ops]
        for place, op in enumerate(ops):
            reused = {*known, *(each for later in ops[place + 1 :] for each in later.operands)}
            # Factors commute, so a multiplexer in front of the second is enough.
            factors = op.operands[:2]
            factors = (*sorted(factors, key=reused.__contains__),) if op.kind.commutes else factors
            operands = [*factors, *op.operands[2:]]
            ports = (f"in{place * ports_each + position}" for position in range(len(operands)))
            registers = [known.get(*pair) for pair in zip(operands, ports, strict=True)]
            pairs = dict(zip(registers, operands, strict=True))
            sent |= {name: operand for name, operand in pairs.items() if operand not in known}
            known |= dict(zip(operands, registers, strict=True))
            builder.emit(op.kind, *map(Input, registers))
            words += [str(op.kind), *registers]
        results = {f"out{place}": Temp(place) for place in range(len(instruction.ops))}
        yield _Invocation(instruction.ops, sent, builder.finish("_".join(words), results))
        if keeps_results:
            kept = dict(zip(map(Temp, instruction.ops), results, strict=True))


def _needed_by_host(block: Block, calls: list[_Invocation]) -> set[int]:
    """The results that must be fetched, because not only the coprocessor's next start uses them."""
    call_of = {op: call for call in calls for op in call.ops}
    flow = dataflow(block)
    return set(flow.writers.values()) | {
        op
        for op in call_of
        for user, position in flow.result_reads[op]
        if user not in call_of
        or block.ops[user].guard
        or block.ops[user].operands[position] in call_of[user].sent.values()
    }


def _steps(
    memory: HostMemory,
    scheduled: BlockSchedule,
    call: _Invocation,
    wait: Wait,
    fetched: set[int],
    select: int,
) -> list[Step]:
    ops = [scheduled.block.ops[index] for index in call.ops]
    steps = [guard for op in ops for guard in memory.guard(scheduled, op, select)]
    for number, (register, operand) in reversed(list(enumerate(call.sent.items()))):
        window = register if number else _start_window(call)
        steps.append(Send(window, memory.cell(scheduled, operand, select)))
    if not call.sent:
        steps.append(Command(_start_window(call), 1))
    results = [(f"out{place}", op) for place, op in enumerate(call.ops) if op in fetched]
    return [*steps, wait, *(Receive(window, scheduled.registers[op]) for window, op in results)]


def _start_window(call: _Invocation) -> str:
    return f"run_{call.routine.name}"


def _in_order(registers: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(registers), key=natural_order))


def _hardware(machine: Machine, calls: list[_Invocation]) -> Coprocessor:
    """Operand registers, multipliers and result registers, with a word for each kind of call."""
    distinct = {call.routine.name: call for call in calls}
    program = Program(
        inputs=_in_order(name for call in calls for name in call.sent),
        outputs=tuple(f"out{n}" for n in range(max(len(call.ops) for call in calls))),
        prologue=Block("start"),
        body=tuple(call.routine for call in distinct.values()),
        flow=(DigitLoop(tuple((name,) for name in distinct)),),
        epilogue=Block("finish"),
    )
    schedule = schedule_program(program, machine.timing, SCHEDULERS["written"])
    datapath = wire_datapath(schedule, crossbar=False)
    microcode = assemble_routines(schedule, datapath, [schedule.block(name) for name in distinct])

    m, register = machine.field.bits, schedule.homes.index
    windows = [AddressWindow(names.STATUS, names.FIRST_GUARD_BIT, readable=True, writable=True)]
    windows += [
        AddressWindow(name, m, writable=True, register=register(name))
        for name in _in_order(name for call in calls for name in list(call.sent)[1:])
    ]
    windows += [
        AddressWindow(name, m, readable=True, register=register(name)) for name in program.outputs
    ]
    for entry, call in enumerate(distinct.values()):
        bits, target = (m, register(next(iter(call.sent)))) if call.sent else (1, None)
        windows.append(AddressWindow(_start_window(call), bits, False, True, target, Start(entry)))
    address_map = AddressMap.with_interrupt(machine.bus.width, windows)
    return Coprocessor(machine, schedule, datapath, microcode, None, address_map)
