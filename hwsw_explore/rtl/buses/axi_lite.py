"""AMBA AXI4-Lite."""

from pyrtl import Const, Input, Register, WireVector, concat, select

from hwsw_explore.compile.address_map import AddressMap
from hwsw_explore.rtl.buses.protocol import (
    BusProtocol,
    HostAccess,
    MappedMaster,
    Pin,
    address_bits,
    locked,
    split_address,
)
from hwsw_explore.rtl.logic import equals, output, plus
from hwsw_explore.units.wires import delayed, hold

_TRANSFER = """\
task transfer(input integer window, input integer chunk, input writing,
              input [BUS_WIDTH-1:0] data);
  begin
    AWADDR = (window << CHUNK_BITS | chunk) * STRIDE;
    ARADDR = AWADDR;
    WDATA = data;
    WSTRB = ~0;
    {AWVALID, WVALID, BREADY, ARVALID, RREADY} = writing ? 5'b11100 : 5'b00011;
    repeat (BUS_CYCLES - 2) begin
      tick(0);
      if (saw_handshake[8:4] !== 0) fail("a handshake is early or unknown");
    end
    tick(0);
    if (saw_handshake[8:4] !== (writing ? 5'b11000 : 5'b00100)) fail("the request is not taken");
    {AWVALID, WVALID, ARVALID} = 0;
    tick(0);
    if (saw_handshake[8:4] !== (writing ? 5'b00010 : 5'b00001)) fail("there is no response");
    if ((writing ? saw_handshake[3:2] : saw_handshake[1:0]) !== 0) fail("the response is not OKAY");
  end
endtask
"""


def _slave(layout: AddressMap, cycles: int, busy: WireVector, read_data: WireVector) -> HostAccess:
    """The slave, which serves one transaction at a time. No input reaches an output but by a clock.

    It registers a request in the first cycle, acknowledges it in the last but one, and makes the
    access and responds in the last. A read's data is then kept for a master that stalls.
    """
    pin = {
        each.name: Input(each.bits, each.name) for each in _pins(layout) if each.direction == "in"
    }
    age = Register((cycles - 1).bit_length(), "bus_age", reset_value=0)
    writing = Register(1, "bus_writing", reset_value=0)
    free, accepting, responding = (equals(age, each) for each in (0, cycles - 2, cycles - 1))

    # Reads and writes take turns if both are waiting.
    picks_write = pin["AWVALID"] & pin["WVALID"] & ~(pin["ARVALID"] & writing)
    begins = free & (picks_write | pin["ARVALID"])
    answered = responding & select(writing, pin["BREADY"], pin["RREADY"])
    counted = select(begins | ~(free | responding), plus(age, 1), age)
    age.next <<= select(answered, Const(0, len(age)), counted)
    writing.next <<= select(begins, picks_write, writing)

    written, asked = (concat(*split_address(layout, pin[name])) for name in ("AWADDR", "ARADDR"))
    address = hold("bus_address", free, select(picks_write, written, asked))
    window, chunk = split_address(layout, address)
    data = hold("bus_write_data", free, pin["WDATA"])

    # A run can end during a transaction, but cannot begin.
    refused = Register(1, "bus_refused", reset_value=0)
    partial = picks_write & ~equals(pin["WSTRB"], (1 << len(pin["WSTRB"])) - 1)
    refused.next <<= select(free, partial, refused | ~responding & locked(layout, window, busy))

    takes_write, takes_read = accepting & writing, accepting & ~writing
    held = Register(layout.width, "bus_data", reset_value=0)  # it may be part of a secret
    offered = select(delayed("bus_read_due", takes_read, 1, reset_value=0), read_data, held)
    held.next <<= offered
    response = concat(refused, Const(0, 1))  # SLVERR or OKAY
    driven = {"AWREADY": takes_write, "WREADY": takes_write, "ARREADY": takes_read}
    driven |= {"BVALID": responding & writing, "BRESP": response}
    driven |= {"RVALID": responding & ~writing, "RRESP": response, "RDATA": offered}
    for name, value in driven.items():
        output(name, value)

    write = delayed("bus_write_due", takes_write, 1, reset_value=0) & ~refused
    return HostAccess(window, chunk, data, write, refused, responding & refused)


class AxiLiteMaster(MappedMaster):
    """An AXI4-Lite master with one transaction at a time, which takes each response at once."""

    @staticmethod
    def stride(width: int) -> int:
        return width // 8

    def transfer(self, address: int, writing: int, data: int) -> int:
        drive = self.simulator.drive
        if writing:
            strobes = (1 << self._stride) - 1
            drive(AWVALID=1, AWADDR=address, WVALID=1, WDATA=data, WSTRB=strobes, BREADY=1)
        else:
            drive(ARVALID=1, ARADDR=address, RREADY=1)
        self.await_pin("AWREADY" if writing else "ARREADY")
        drive(AWVALID=0, WVALID=0, ARVALID=0)
        self.await_pin("BVALID" if writing else "RVALID")
        return self.simulator.read("RDATA")


def _pins(layout: AddressMap) -> list[Pin]:
    lanes = AxiLiteMaster.stride(layout.width)
    address = address_bits(layout, lanes)
    return [
        Pin("AWVALID", "in", 1, "A write's address is offered"),
        Pin("AWREADY", "out", 1, "It is taken, together with the data"),
        Pin("AWADDR", "in", address, "The address to write"),
        Pin("WVALID", "in", 1, "A write's data is offered"),
        Pin("WREADY", "out", 1, "It is taken, together with the address"),
        Pin("WDATA", "in", layout.width, "The data to write"),
        Pin("WSTRB", "in", lanes, "A bit for each byte. All must be 1"),
        Pin("BVALID", "out", 1, "A write's response is offered"),
        Pin("BREADY", "in", 1, "It is taken"),
        Pin("BRESP", "out", 2, "OKAY (0), or SLVERR (2) if the write is refused"),
        Pin("ARVALID", "in", 1, "A read's address is offered"),
        Pin("ARREADY", "out", 1, "It is taken"),
        Pin("ARADDR", "in", address, "The address to read"),
        Pin("RVALID", "out", 1, "A read's data is offered"),
        Pin("RREADY", "in", 1, "It is taken"),
        Pin("RDATA", "out", layout.width, "The data read"),
        Pin("RRESP", "out", 2, "OKAY (0), or SLVERR (2) if the read is refused"),
    ]


AXI_LITE = BusProtocol(
    _slave,
    AxiLiteMaster,
    _pins,
    read_data="RDATA",
    title=lambda width: "AMBA AXI4-Lite",
    description=(
        """{title}, without the optional `AWPROT` and `ARPROT`. Connect `ACLK` to `clk`, and the
        inverse of `ARESETn` to `rst`. The slave serves one transaction at a time, in {cycles}
        cycles if the master does not stall. Reads and writes take turns.""",
        """During a run only `status` and the interrupt's windows are served. A transaction that
        finds the core busy and names another is refused with SLVERR: a write has no effect, and
        a read gives zero. So is a write of less than a whole bus word, at any time.""",
    ),
    testbench_task=_TRANSFER,
    handshake=("AWREADY", "WREADY", "ARREADY", "BVALID", "RVALID", "BRESP", "RRESP"),
    widths=(32, 64),
    fewest_cycles=3,
)
