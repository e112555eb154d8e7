"""The core as a programmer sees it: each window and each status bit, with its place and meaning.

Every description of the registers is written from this one record.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hwsw_explore.algorithms.formula_set import affine_names
from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.address_map import AddressWindow
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.host.firmware.text import identifiers
from hwsw_explore.ir.graph import IDENTITY, INVALID
from hwsw_explore.rtl.buses.registry import BUSES
from hwsw_explore.rtl.interrupt import IRQ

_MEANINGS = {
    names.STATUS: "Whether a run is under way, and how the last one ended",
    names.SCALAR: "The scalar",
    names.BLINDING: "Random bits, new for each run: the factor of the order in the blinded scalar",
    names.DIGITS: "The recoded scalar",
    names.DIGIT_COUNT: "The number of digits",
    names.COMMAND: "An instruction word, in the format that the listing gives",
    names.BUNDLED: "The next word's bits above those of command. They are 0 again after its run",
    names.TABLE_ENTRY: "The entry of the method's table that the following runs look up",
    names.UPLOAD_ADDRESS: "Where the next microcode word goes",
    names.UPLOAD_WORD: "A microcode word. Its last chunk stores it and steps the address",
    names.ENTRIES: "The microcode's entry addresses",
    names.INTERRUPT_ENABLE: f"1 lets a pending interrupt raise {IRQ}",
    names.INTERRUPT_PENDING: "Set by the end of every run. Write 1 to clear it",
}
#: Those of the program's integers and random inputs.
_STATE_MEANINGS = {
    "key": "The private key, from 1 to the order less one",
    "nonce": "The nonce, from 1 to the order less one. It must be secret, and never used twice",
    "digest": "The number in the digest's leftmost bits, as many as the order has",
    "r": "The signature's r",
    "s": "The signature's s",
    "signature_r": "The signature's r",
    "signature_s": "The signature's s",
    "verified": "1 if the signature is right, and else 0",
    "x": "The x of the multiple, which the host reduces modulo the order",
    "has_u1": "1 if the base's multiple counts in the sum, and 0 if its scalar is 0",
    "random_z": "Random bits, new for each run and not all 0: the factor of the coordinates",
}
_RESET_TO_ZERO = (
    *names.ALWAYS_SERVED,
    names.SCALAR,
    names.BLINDING,
    names.DIGITS,
    names.DIGIT_COUNT,
)
_NEVER_SET = "Always 0"


class WindowEntry(NamedTuple):
    """One window of the register map.

    Attributes:
        number: Its place in the map.
        address: What the address pins carry for its first chunk.
        starts: Whether writing its last chunk starts a run.
        resets: Whether it is 0 after a reset. Otherwise it is unknown until it is written.
        meaning: Plain text, which may hold a user's words.
    """

    name: str
    number: int
    address: int
    bits: int
    chunks: int
    readable: bool
    writable: bool
    starts: bool
    resets: bool
    meaning: str

    @property
    def access(self) -> str:
        return ", ".join(["read"] * self.readable + ["write"] * self.writable)


class StatusEntry(NamedTuple):
    """One bit of the status. Any write to that window clears the bits that are `clearable`."""

    name: str
    bit: int
    clearable: bool
    meaning: str

    @property
    def is_used(self) -> bool:
        return self.meaning != _NEVER_SET


@dataclass(frozen=True)
class RegisterMap:
    """The windows and the status bits of a core on a bus of `width` bits.

    Attributes:
        stride: The step between the addresses of two chunks, or 0 if addresses name only windows.
        span: The chunks that each window has room for.
    """

    width: int
    stride: int
    span: int
    windows: tuple[WindowEntry, ...]
    status: tuple[StatusEntry, ...]


def describe_registers(system: System, constants: Mapping[str, int]) -> RegisterMap:
    """The register map of a system's coprocessor, for a curve with these constants."""
    hardware = system.coprocessor
    assert hardware is not None
    layout, protocol = hardware.address_map, BUSES[hardware.machine.bus.kind]
    windows = tuple(
        WindowEntry(
            window.name,
            number,
            protocol.address(layout, window.name),
            window.bits,
            layout.chunks(window.name),
            window.readable,
            window.writable,
            starts=window.starts is not None,
            # A core that holds a key shows no result after a reset.
            resets=window.name in _RESET_TO_ZERO or bool(hardware.digits and not window.writable),
            meaning=". ".join(_sentences(system, hardware, constants, window)),
        )
        for number, window in enumerate(layout.windows)
    )
    stride, span = protocol.stride(layout.width), 1 << layout.chunk_bits
    return RegisterMap(layout.width, stride, span, windows, tuple(_status(hardware)))


def status_names(causes: Sequence[str]) -> list[str]:
    """An identifier for each status bit, from bit 0 up. A guard's has its cause's first clause.

    >>> status_names(["z is zero, as for the identity"])
    ['busy', 'identity', 'invalid', 'guard_z_is_zero']
    """
    guards = identifiers(causes, lambda cause: cause.partition(",")[0].lower())
    return ["busy", "identity", "invalid", *(f"guard_{name}" for name in guards.values())]


def _sentences(
    system: System, hardware: Coprocessor, constants: Mapping[str, int], window: AddressWindow
) -> Iterator[str]:
    """The sentences that describe a window."""
    schedule, program = hardware.schedule, hardware.schedule.program
    if window.name in _MEANINGS:
        yield _MEANINGS[window.name]
    elif window.register is None:
        assert window.starts is not None
        yield "A write of any value starts a run" + ", with the select bit 1" * window.starts.select
        return
    elif window.register >= schedule.registers:
        name = schedule.parameters[window.register - schedule.registers]
        yield f"The curve's constant {name}; here {constants[name]:#x}"
    elif system.values_in_host:
        yield f"{'Operand' if window.writable else 'Product'} {schedule.homes[window.register]}"
    elif (state := schedule.homes[window.register]) in {*program.integers, *program.random_inputs}:
        yield _STATE_MEANINGS[state]
    else:
        affine = affine_names(max(len(program.coordinates) // 2, 1))
        if state in program.inputs:
            yield f"The point's {affine[program.coordinates.index(state)]}"
        if state in program.outputs and program.aliases:
            yield f"The result's {affine[program.outputs.index(state)]}"
        elif state in program.outputs:
            yield "A projective coordinate, which the conversion to affine form reads by this name"
    if window.starts is not None:
        yield "Writing the last chunk starts a run"


def _status(hardware: Coprocessor) -> Iterator[StatusEntry]:
    program, holds_key = hardware.schedule.program, hardware.digits is not None
    identity = _NEVER_SET
    if holds_key and not (program.aliases or program.order):
        identity = "The scalar is 0. Any other identity shows only in the conversion to affine form"
    elif (holds_key and not program.order) or IDENTITY in program.guards():
        identity = "The result is the identity"
    faults = ", or ".join(_input_faults(hardware))
    meanings = {
        names.BUSY_BIT: "A run is under way",
        names.IDENTITY_BIT: identity,
        names.INVALID_BIT: f"Invalid input: {faults}" if faults else _NEVER_SET,
        **{bit: f"Guard: {why}" for bit, why in enumerate(program.causes(), names.FIRST_GUARD_BIT)},
    }
    kept = (names.BUSY_BIT, names.IDENTITY_BIT) if holds_key else (names.BUSY_BIT,)
    for (bit, meaning), name in zip(meanings.items(), status_names(program.causes()), strict=True):
        clearable = bit not in kept and meaning != _NEVER_SET
        yield StatusEntry(name, bit, clearable, meaning)


def _input_faults(hardware: Coprocessor) -> list[str]:
    """All that makes the core call its input invalid."""
    program, digits = hardware.schedule.program, hardware.digits
    binary = hardware.machine.field.characteristic == 2
    validates = bool(program.coordinates) and any(
        op.guard == INVALID for block in program.blocks if not block.on_integers for op in block.ops
    )
    faults = ["the point is not on the curve"] * validates
    if validates and program.takes_x_alone:
        faults = ["x is 0" if binary else "its y is 0", "no point of the curve has this x"]
    faults += ["a coordinate is not below the prime"] * (validates and not binary)
    # With a cofactor, verification tests the subgroup, and so may a blinded kP.
    if validates and (program.order or (binary and digits and digits.scalars.random_bits)):
        faults.append("the point is outside the subgroup, where that is tested")
    if digits and program.order:
        numbers = "the key or the nonce" if "nonce" in program.inputs else "r or s"
        faults.append(f"{numbers} is 0 or not below the order")
    if digits:
        subject = "the point" if program.inputs == program.coordinates else "an input"
        unwritten = f"{subject} was not written whole since the last start or reset"
        faults += [unwritten] * bool(program.inputs)
        faults += ["a coordinate is too long"] * (validates and binary)
        faults += ["the scalar is too long"] * bool(digits.scalars.recoder and not program.order)
        faults += ["the digits never set the result"] * bool(digits.setting_rows)
        if not (scalars := digits.scalars).recoder:
            too_few = scalars.min_digits > 1 and not scalars.fixed_length
            faults += ["the digits are too few"] * too_few
            faults += ["an entry is beyond the table"] * (digits.entries < 1 << digits.entry_bits)
    else:
        faults.append("a transfer was lost, as when it comes during a run")
    return faults
