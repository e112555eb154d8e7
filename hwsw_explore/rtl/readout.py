"""What the host can read: the status, and the elements that are its to see."""

from collections.abc import Sequence
from typing import NamedTuple

from pyrtl import Const, Register, WireVector, concat_list, select

from hwsw_explore.compile.address_map import SCALAR, STATUS
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.ir.graph import IDENTITY, INVALID
from hwsw_explore.rtl.host_access import HostAccess
from hwsw_explore.rtl.logic import any_of, component, equals, named
from hwsw_explore.rtl.sequencer import Sequencer
from hwsw_explore.units.wires import delayed, gate


class ZeroTest(NamedTuple):
    """Whether a unit's first operand is zero, and the number of its guard, while it `loads` it."""

    loads: WireVector
    zero: WireVector
    guard: WireVector


def build_readout(
    design: Coprocessor,
    host: HostAccess,
    sequencer: Sequencer,
    busy: WireVector,
    tests: Sequence[ZeroTest],
    element: WireVector,
) -> WireVector:
    """The bus's read data. `element` is what the storage has for the address."""
    program = design.schedule.program
    # A core that holds a key clears its guards itself, so that no write can hide one.
    clear = sequencer.start if design.digits else host.writes(STATUS)
    fired = dict.fromkeys((IDENTITY, INVALID), Const(0, 1))
    for number, guard in enumerate(program.guards(), 1):
        fires = any_of(
            loads & (~zero if guard == INVALID else zero) & equals(chosen, number)
            for loads, zero, chosen in tests
        )
        flag = fired[guard] = Register(1, f"guard{number}", reset_value=0)
        flag.next <<= fires | flag & ~clear
    identity, invalid, *exceptions = fired.values()
    if not design.digits:
        status = concat_list([busy, identity, invalid, *exceptions])
        with component("bus slave"):
            return select(host.addresses(STATUS), host.read(status), host.read(element))

    # This is `verdict`. It is shown only after the run: when a guard fired would tell of the key.
    invalid = invalid | sequencer.bad_digits | _badly_written(design, host, sequencer.start)
    exceptions = [flag & ~invalid & ~sequencer.zero_scalar for flag in exceptions]
    failed = any_of([invalid, *exceptions])
    identity = (identity | sequencer.zero_scalar) & ~failed
    finished = _set_until("finished", sequencer.done, sequencer.start)
    reported = _set_until("reported", sequencer.done, sequencer.start | host.writes(STATUS))
    failures = gate(reported, concat_list([invalid, *exceptions]))
    status = concat_list([busy, finished & identity, failures])

    results = (each.name for each in design.address_map.windows if each.readable)
    visible = named("result_valid", finished & ~failed & ~identity)
    visible = visible & any_of(host.within(name) for name in results if name != STATUS)
    ram = design.machine.timing.ram
    if ram and ram.access_cycles > 1:
        # The RAM's read register still holds the element of the last cycle's address.
        visible = visible & delayed("result_visible", visible, 1)
    with component("bus slave"):
        return gate(host.within(STATUS), host.read(status)) | gate(visible, host.read(element))


def _set_until(name: str, sets: WireVector, clears: WireVector) -> Register:
    flag = Register(1, name, reset_value=0)
    flag.next <<= sets | flag & ~clears
    return flag


def _badly_written(design: Coprocessor, host: HostAccess, start: WireVector) -> WireVector:
    """Whether this run began with a scalar that is too long, or without a whole new point.

    A run keeps secrets in the registers of its point, and the next one must not start from those.
    With validation, a coordinate that is too long does not count as written.
    """
    program, layout = design.schedule.program, design.address_map
    faults = []
    for name in program.inputs:
        strobes = [host.writes_chunk(name, number) for number in range(layout.chunks(name))]
        written = Register(len(strobes), f"written_{layout.number(name)}", reset_value=0)
        bits = written | concat_list(strobes)
        if INVALID in program.guards():
            last = select(strobes[-1], ~host.overflows(name), written[-1])
            bits = concat_list([bits[:-1], last] if len(bits) > 1 else [last])
        written.next <<= gate(~start, bits)
        faults.append(~equals(written, (1 << len(written)) - 1))
    if any(window.name == SCALAR for window in layout.windows):
        too_long = Register(1, "scalar_too_long", reset_value=0)
        too_long.next <<= ~start & select(host.completes(SCALAR), host.overflows(SCALAR), too_long)
        faults.append(too_long)
    refused = Register(1, "input_refused")
    refused.next <<= select(start, any_of(faults), refused)
    return refused
