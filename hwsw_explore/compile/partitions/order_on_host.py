"""Placing a program on two sides: its blocks on integers on the host, and the rest in the core."""

from dataclasses import replace

from hwsw_explore.compile.host_program import Conclude, Receive, Send, Steps, with_repeats
from hwsw_explore.compile.partitions.base import CompileRequest, System
from hwsw_explore.compile.partitions.software import HostMemory, host_timing
from hwsw_explore.ir.graph import Block
from hwsw_explore.ir.program import Program


def for_the_core(request: CompileRequest) -> CompileRequest:
    """The request with the core's share of the program. The integers that cross get windows."""
    whole = request.program
    if not whole.order:
        return request
    core = _one_side(whole, on_integers=False)
    taken = [name for name in whole.state() if name in whole.integers & _read(core)]
    given = [name for name in whole.state() if name in whole.integers & _written(core)]
    inputs = (name for name in whole.inputs if name not in whole.integers)
    core = replace(core, inputs=(*inputs, *taken), outputs=tuple(given))
    return replace(request, program=core, whole=whole)


def with_order_on_host(system: System, request: CompileRequest) -> System:
    """The system whose host also runs the blocks that its core was not given."""
    if (whole := request.whole) is None:
        return system
    core, host = request.program, system.host
    # The core reads and writes some of these at its own times, so none is ever dead.
    integers = tuple(name for name in whole.state() if name in whole.integers)
    own = replace(_one_side(whole, on_integers=True), inputs=integers, outputs=integers)
    schedule = replace(request, program=own, max_registers=None, scheduler="list").schedule(
        host_timing(())
    )
    causes = tuple(dict.fromkeys((*host.causes, *own.causes())))
    memory = HostMemory(schedule, first_cell=host.cells, causes=causes)

    def steps(name: str, in_core: Steps) -> Steps:
        scheduled = schedule.block(name)
        computed = (memory.compute(scheduled, each.ops[0]) for each in scheduled.instructions)
        block = next((each for each in core.blocks if each.name == name), Block(name))
        sent = (Send(each, memory.home(each)) for each in integers if each in block.reads())
        received = (Receive(each, memory.home(each)) for each in integers if each in block.writes())
        return (*sent, *in_core, *received, *with_repeats(computed))

    body = tuple((name, steps(name, in_core)) for name, in_core in host.body)
    last = steps(
        whole.epilogue.name, tuple(s for s in host.epilogue if not isinstance(s, Conclude))
    )
    sent_first, outputs = iter(host.inputs), tuple(map(memory.home, whole.outputs))
    joined = replace(
        host,
        cells=memory.cells,
        constants=(*host.constants, *memory.constants),
        inputs=tuple(memory.home(n) if n in integers else next(sent_first) for n in whole.inputs),
        outputs=outputs,
        body=body,
        epilogue=(*last, Conclude(outputs)),
        causes=causes,
    )
    return replace(system, host=joined, whole=whole)


def _one_side(program: Program, on_integers: bool) -> Program:
    """The program with the other side's blocks left empty."""
    prologue, *body, epilogue = (
        block if block.on_integers == on_integers else Block(block.name) for block in program.blocks
    )
    return replace(program, prologue=prologue, body=tuple(body), epilogue=epilogue)


def _read(program: Program) -> set[str]:
    return set().union(*(block.reads() for block in program.blocks))


def _written(program: Program) -> set[str]:
    return set().union(*(block.writes() for block in program.blocks))
