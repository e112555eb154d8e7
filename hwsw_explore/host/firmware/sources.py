"""The C files of the firmware library."""

from collections.abc import Mapping

from hwsw_explore.compile import address_map as names
from hwsw_explore.compile.address_map import AddressMap
from hwsw_explore.compile.host_program import (
    MUL,
    ON_INTEGERS,
    SQR,
    Command,
    Compute,
    Fetch,
    Guard,
    HostProgram,
    SendEntry,
)
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.host.crossing import DIRECT, Crossing
from hwsw_explore.host.firmware.arithmetic import field_files, order_files
from hwsw_explore.host.firmware.header import private_header, public_header
from hwsw_explore.host.firmware.multiplication import multiplication_source
from hwsw_explore.host.firmware.naming import DEFAULT_NAME, with_name
from hwsw_explore.host.firmware.operation import Interface
from hwsw_explore.host.firmware.platforms import Platform, platform_for
from hwsw_explore.host.firmware.text import template
from hwsw_explore.host.firmware.unrolling import port_driver
from hwsw_explore.host.firmware.wiping import wipe_source
from hwsw_explore.protocols.base import CurveOperation

_STATUS_BITS = 32
_HEADERS = ("bus.h", "field.h", "order.h", "firmware.h")


def c_sources(
    system: System,
    constants: Mapping[str, int],
    cpu: str | None = None,
    crossing: Crossing = DIRECT,
    name: str = DEFAULT_NAME,
    operation: CurveOperation | None = None,
) -> dict[str, str]:
    """The text of each file of a library that multiplies by scalars. `NAME.h` says how.

    Without a `cpu` it is portable C99, and calls two functions of the user's for bus transfers.
    A CPU's delays are counted for the clocks of the `crossing`. The `name` starts every symbol,
    and must be a C identifier that is not among `RESERVED_C_NAMES`.
    With the `operation` of a protocol, the interface is that one's, on strings of bytes.
    Raises `InfeasibleError` if the firmware of that CPU cannot drive the design's bus.
    """
    platform = platform_for(cpu)
    if names.FIRST_GUARD_BIT + len(system.host.causes) > _STATUS_BITS:
        raise InfeasibleError(
            f"firmware can tell {_STATUS_BITS - names.FIRST_GUARD_BIT} causes of failure apart,"
            f" and these formulae have {len(system.host.causes)}. The built-in formulae work"
        )
    interface = Interface.of(system, operation)
    files = {
        f"{name}.h": public_header(system, constants, platform, crossing, interface),
        "platform.h": template(f"platform_{platform.name}.h"),
        "firmware.h": private_header(system, platform, interface),
    }
    if system.coprocessor:
        platform.check_drives(system.coprocessor)
        files |= _driver(system.host, system.coprocessor.address_map, platform)
    if routines := _routines(system.host):
        products = bool(routines & {MUL, SQR})
        files |= field_files(system.field, platform, products, system.value_bits)
    if routines & {*ON_INTEGERS}:
        assert system.order is not None
        files |= order_files(system.order, platform)
    headers = (header for header in _HEADERS if header in files)
    includes = "".join(f'#include "{header}"\n' for header in headers)
    body = multiplication_source(system, constants, platform, crossing)
    if interface:
        body += f"\n{wipe_source(system, routines)}"
        files["operation.c"] = interface.source()
    files["firmware.c"] = f"{includes}\n{body}"
    return {file: with_name(text, name, platform.on_stack) for file, text in files.items()}


def _driver(host: HostProgram, address_map: AddressMap, platform: Platform) -> dict[str, str]:
    """The text of `bus.h` and `bus.c`. Commands are written in line, and need no routine."""
    if platform.unrolls:
        moves = (each for each in host.actions() if not isinstance(each, Command | SendEntry))
        return port_driver(address_map, moves)
    return {f"bus.{kind}": template(f"bus_{platform.driver}.{kind}") for kind in "hc"}


def _routines(host: HostProgram) -> set[str]:
    """The routines that the host's program calls."""
    return {
        action.routine if isinstance(action, Compute) else type(action).__name__
        for action in host.actions()
        if isinstance(action, Compute | Fetch | Guard)
    }
