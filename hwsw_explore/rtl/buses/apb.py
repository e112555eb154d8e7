"""AMBA 3 APB, and the same handshake at widths that AMBA does not have."""

from pyrtl import Input, WireVector

from hwsw_explore.compile.address_map import AddressMap
from hwsw_explore.rtl.buses.protocol import (
    BusProtocol,
    HostAccess,
    MappedMaster,
    Pin,
    address_bits,
    last_cycle,
    locked,
    refusal,
    split_address,
)
from hwsw_explore.rtl.logic import output

_AMBA_WIDTHS = (8, 16, 32)
_TRANSFER = """\
task transfer(input integer window, input integer chunk, input writing,
              input [BUS_WIDTH-1:0] data);
  integer age;
  begin
    PSEL = 1;
    PWRITE = writing;
    PADDR = (window << CHUNK_BITS | chunk) * STRIDE;
    PWDATA = data;
    tick(0);
    PENABLE = 1;
    for (age = 2; age <= BUS_CYCLES; age = age + 1) begin
      tick(0);
      if (saw_handshake[1] !== (age == BUS_CYCLES)) fail("PREADY is early, late or unknown");
    end
    if (saw_handshake[0] !== 0) fail("PSLVERR is high or unknown");
    PSEL = 0;
    PENABLE = 0;
  end
endtask
"""


def _slave(layout: AddressMap, cycles: int, busy: WireVector, read_data: WireVector) -> HostAccess:
    selected, enabled, writing = (Input(1, name) for name in ("PSEL", "PENABLE", "PWRITE"))
    address = Input(address_bits(layout, ApbMaster.stride(layout.width)), "PADDR")
    data = Input(layout.width, "PWDATA")
    window, chunk = split_address(layout, address)
    ready = last_cycle(cycles, selected)
    refused = refusal(locked(layout, window, busy), selected, ready)
    output("PREADY", ready)
    output("PSLVERR", failed := ready & refused)
    output("PRDATA", read_data)
    return HostAccess(window, chunk, data, enabled & writing & ready & ~refused, refused, failed)


class ApbMaster(MappedMaster):
    """An APB master: a setup phase, then an access phase that lasts until PREADY."""

    @staticmethod
    def stride(width: int) -> int:
        return width // 8 if width in _AMBA_WIDTHS else 1

    def transfer(self, address: int, writing: int, data: int) -> int:
        simulator = self.simulator
        simulator.drive(PSEL=1, PADDR=address, PWRITE=writing, PWDATA=data)
        simulator.step()
        simulator.drive(PENABLE=1)
        self.await_pin("PREADY")
        simulator.drive(PSEL=0, PENABLE=0)
        return simulator.read("PRDATA")


def _pins(layout: AddressMap) -> list[Pin]:
    return [
        Pin("PSEL", "in", 1, "High throughout a transfer"),
        Pin("PENABLE", "in", 1, "High from a transfer's second cycle"),
        Pin("PWRITE", "in", 1, "1 writes, 0 reads"),
        Pin("PADDR", "in", address_bits(layout, ApbMaster.stride(layout.width)), "The address"),
        Pin("PWDATA", "in", layout.width, "The data to write"),
        Pin("PREADY", "out", 1, "High in a transfer's last cycle"),
        Pin("PRDATA", "out", layout.width, "The data read, valid with `PREADY`"),
        Pin("PSLVERR", "out", 1, "High with `PREADY` if the transfer is refused"),
    ]


APB = BusProtocol(
    _slave,
    ApbMaster,
    _pins,
    read_data="PRDATA",
    title=lambda width: "AMBA APB3" if width in _AMBA_WIDTHS else "APB's handshake",
    description=(
        """{title}. Connect `PCLK` to `clk`, and the inverse of `PRESETn` to `rst`. Every
        transfer takes {cycles} cycles and moves a whole bus word.""",
        """During a run only `status` and the interrupt's windows are served. A transfer that
        begins then and names another is refused with `PSLVERR`: a write has no effect, and a
        read gives zero.""",
    ),
    testbench_task=_TRANSFER,
    handshake=("PREADY", "PSLVERR"),
)
