"""Empty blocks for the jumps that follow no block. A sequencer jumps only as a block ends."""

from dataclasses import replace

from hwsw_explore.ir.flow import Flow, Node, Repeat, block_names, with_sequences
from hwsw_explore.ir.graph import Block
from hwsw_explore.ir.program import Program

PAUSE = "pause"


def with_pauses(program: Program) -> Program:
    """The program in which a block comes before each call, digit and loop, and ends each body."""

    def closed(body: Flow) -> Flow:
        body = _spaced(body)
        return body if body and isinstance(body[-1], str) else (*body, PAUSE)

    flow = _spaced(with_sequences(program.whole_flow, closed))[1:-1]
    needed = PAUSE in block_names(flow) and PAUSE not in block_names(program.flow)
    return replace(program, flow=flow, body=program.body + (Block(PAUSE),) * needed)


def _spaced(flow: Flow) -> Flow:
    spaced: list[Node] = []
    for node in flow:
        if not isinstance(node, str | Repeat) and not (spaced and isinstance(spaced[-1], str)):
            spaced.append(PAUSE)
        spaced.append(node)
    return tuple(spaced)
