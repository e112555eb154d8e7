"""AMBA APB."""

from pyrtl import Input, WireVector

from hwsw_explore.compile.address_map import AddressMap
from hwsw_explore.errors import CheckError
from hwsw_explore.rtl.buses.protocol import BusMaster, BusProtocol, HostAccess, Pin, last_cycle
from hwsw_explore.rtl.logic import output

_SIGNALS = """\
reg PSEL = 0, PENABLE = 0, PWRITE = 0;
reg [WINDOW_BITS+CHUNK_BITS-1:0] PADDR = 0;
reg [BUS_WIDTH-1:0] PWDATA = 0;
wire PREADY;
wire [BUS_WIDTH-1:0] PRDATA;
"""
_TRANSFER = """\
task transfer(input integer window, input integer chunk, input writing,
              input [BUS_WIDTH-1:0] data);
  integer age;
  begin
    PSEL = 1;
    PWRITE = writing;
    PADDR = window << CHUNK_BITS | chunk;
    PWDATA = data;
    tick(0);
    PENABLE = 1;
    for (age = 2; age <= BUS_CYCLES; age = age + 1) begin
      tick(0);
      if (saw_ready !== (age == BUS_CYCLES)) fail("PREADY is early, late or unknown");
    end
    PSEL = 0;
    PENABLE = 0;
  end
endtask
"""


def _slave(
    address_map: AddressMap, cycles: int, busy: WireVector, read_data: WireVector
) -> HostAccess:
    """The slave, with addresses that count bus words. PREADY makes the master wait for the core."""
    selected, enabled, writing = (Input(1, name) for name in ("PSEL", "PENABLE", "PWRITE"))
    address = Input(address_map.window_bits + address_map.chunk_bits, "PADDR")
    data = Input(address_map.width, "PWDATA")
    window = address[address_map.chunk_bits :]
    ready = last_cycle(address_map, cycles, selected, window, busy)
    output("PREADY", ready)
    output("PRDATA", read_data)
    write = selected & enabled & writing & ready
    return HostAccess(window, address[: address_map.chunk_bits], data, write)


class ApbMaster(BusMaster):
    """An AMBA APB master: a setup phase, then an access phase that lasts until PREADY."""

    def write(self, window: str, value: int) -> None:
        (number, shifts), mask = self._windows[window], self._mask
        for chunk, shift in enumerate(shifts):
            self.transfer(number, chunk, 1, value >> shift & mask)

    def read(self, window: str) -> int:
        number, shifts = self._windows[window]
        return sum(self.transfer(number, at, 0, 0) << shift for at, shift in enumerate(shifts))

    def transfer(self, window: int, chunk: int, writing: int, data: int) -> int:
        """Simulate one transfer, and return what the slave offers as read data."""
        simulator = self.simulator
        simulator.drive(
            PSEL=1, PADDR=window << self.chunk_bits | chunk, PWRITE=writing, PWDATA=data
        )
        simulator.step()
        simulator.drive(PENABLE=1)
        if not simulator.run_until("PREADY", self.patience):
            raise CheckError(f"the coprocessor did not answer within {self.patience} cycles")
        simulator.drive(PSEL=0, PENABLE=0)
        return simulator.read("PRDATA")


def _pins(layout: AddressMap) -> list[Pin]:
    return [
        Pin("PSEL", "in", 1, "High throughout a transfer"),
        Pin("PENABLE", "in", 1, "High from a transfer's second cycle"),
        Pin("PWRITE", "in", 1, "1 writes, 0 reads"),
        Pin("PADDR", "in", layout.window_bits + layout.chunk_bits, "The address, in bus words"),
        Pin("PWDATA", "in", layout.width, "The data to write"),
        Pin("PREADY", "out", 1, "High in a transfer's last cycle"),
        Pin("PRDATA", "out", layout.width, "The data read, valid with `PREADY`"),
    ]


APB = BusProtocol(
    _slave,
    ApbMaster,
    _pins,
    read_data="PRDATA",
    ready="PREADY",
    addresses_chunks=True,
    testbench_signals=_SIGNALS,
    testbench_task=_TRANSFER,
    description=(
        """AMBA APB, without `PSLVERR`. A transfer takes {cycles} cycles. During a run only
        `status` is served: for any other window, `PREADY` stays low until the run is over.""",
        """**`PADDR` counts bus words, not bytes.** On a bus with byte addresses, leave out the
        low address bits. Chunk n of a window is at the window's address plus n.""",
    ),
    c_addressing="A chunk's PADDR is the window's ADDRESS_ plus the chunk's number.",
)
