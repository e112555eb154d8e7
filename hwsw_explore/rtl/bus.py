"""The bus slaves. Each turns its protocol into a `HostAccess`."""

from collections.abc import Callable

from pyrtl import Const, Input, Output, Register, WireVector, select

from hwsw_explore.compile.address_map import STATUS, AddressMap
from hwsw_explore.rtl.host_access import HostAccess
from hwsw_explore.rtl.logic import equals, named, plus

# The bits of the instruction port. A transfer is asked for by toggling the strobe.
STROBE_BIT, WRITE_BIT, FIRST_CHUNK_BIT = 0, 1, 2
PORT_BITS = 8


def build_apb(
    address_map: AddressMap, cycles: int, busy: WireVector, read_data: WireVector
) -> HostAccess:
    """AMBA APB, with addresses that count bus words. PREADY makes the master wait for the core."""
    selected, enabled, writing = (Input(1, name) for name in ("PSEL", "PENABLE", "PWRITE"))
    address = Input(address_map.window_bits + address_map.chunk_bits, "PADDR")
    data = Input(address_map.width, "PWDATA")
    window = address[address_map.chunk_bits :]
    ready = _last_cycle(address_map, cycles, selected, window, busy)
    _output("PREADY", ready)
    _output("PRDATA", read_data)
    write = named("bus_write", selected & enabled & writing & ready)
    return HostAccess(address_map, window, address[: address_map.chunk_bits], data, write)


def build_ports(
    address_map: AddressMap, cycles: int, busy: WireVector, read_data: WireVector
) -> HostAccess:
    """Four ports with a one-way handshake, as in Batina et al. 2006.

    The address port names a window, whose chunks follow one another. Nothing makes the host wait:
    if it goes on too early, it reads old data.
    """
    instruction = Input(PORT_BITS, "instruction")
    window = Input(max(PORT_BITS, address_map.window_bits), "address")
    data = Input(address_map.width, "data_in")
    strobe = instruction[STROBE_BIT]
    served = Register(1, "bus_strobe", reset_value=0)
    ready = _last_cycle(address_map, cycles, strobe ^ served, window, busy)
    served.next <<= select(ready, strobe, served)

    following = Register(address_map.chunk_bits, "bus_chunk", reset_value=0)
    chunk = select(instruction[FIRST_CHUNK_BIT], 0, following)
    following.next <<= select(ready, plus(chunk, 1), following)
    held = Register(address_map.width, "bus_data", reset_value=0)  # it may be part of a secret
    offered = select(ready, read_data, held)
    held.next <<= offered
    _output("data_out", offered)
    return HostAccess(
        address_map, window, chunk, data, named("bus_write", ready & instruction[WRITE_BIT])
    )


BUSES: dict[str, Callable[[AddressMap, int, WireVector, WireVector], HostAccess]] = {
    "apb": build_apb,
    "ports": build_ports,
}


def _last_cycle(
    address_map: AddressMap, cycles: int, asked: WireVector, window: WireVector, busy: WireVector
) -> WireVector:
    """High in a transfer's last cycle. While the core is busy, only the status is served."""
    served = asked & (~busy | equals(window, address_map.number(STATUS)))
    age = Register((cycles - 1).bit_length(), "bus_age", reset_value=0)
    # Served to the end, or a master could write to a working core by changing the address late.
    ready = served & equals(age, cycles - 1)
    age.next <<= select(served & ~ready, plus(age, 1), Const(0, len(age)))
    return ready


def _output(name: str, value: WireVector) -> None:
    port = Output(len(value), name)
    port <<= value
