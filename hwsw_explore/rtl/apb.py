"""An AMBA APB slave. Its addresses count bus words."""

from pyrtl import Const, Input, Output, Register, WireVector, select

from hwsw_explore.compile.address_map import STATUS, AddressMap
from hwsw_explore.rtl.host_access import HostAccess
from hwsw_explore.rtl.logic import equals, plus


def build_apb_slave(
    address_map: AddressMap, cycles: int, busy: WireVector, read_data: WireVector
) -> HostAccess:
    """A transfer takes `cycles`. While the core is busy, all but the status waits for it."""
    selected, enabled, writing = (Input(1, name) for name in ("PSEL", "PENABLE", "PWRITE"))
    address = Input(address_map.window_bits + address_map.chunk_bits, "PADDR")
    data = Input(address_map.width, "PWDATA")
    window = address[address_map.chunk_bits :]

    served = selected & (~busy | equals(window, address_map.number(STATUS)))
    age = Register((cycles - 1).bit_length(), "bus_age", reset_value=0)
    ready = equals(age, cycles - 1)
    age.next <<= select(served & ~ready, plus(age, 1), Const(0, len(age)))

    ready_port, read_port = Output(1, "PREADY"), Output(address_map.width, "PRDATA")
    ready_port <<= ready
    read_port <<= read_data
    write = selected & enabled & writing & ready
    return HostAccess(address_map, window, address[: address_map.chunk_bits], data, write)
