"""A microcontroller's I/O ports as a bus."""

from pyrtl import Const, Input, Register, WireVector, select

from hwsw_explore.compile.address_map import AddressMap
from hwsw_explore.rtl.buses.protocol import (
    BusMaster,
    BusProtocol,
    HostAccess,
    Pin,
    last_cycle,
    locked,
    refusal,
)
from hwsw_explore.rtl.logic import output, plus

# The bits of the instruction port. A transfer is asked for by toggling the strobe.
STROBE_BIT, WRITE_BIT, FIRST_CHUNK_BIT = 0, 1, 2
PORT_BITS = 8
_STROBE, _WRITE, _FIRST_CHUNK = 1 << STROBE_BIT, 1 << WRITE_BIT, 1 << FIRST_CHUNK_BIT

_TRANSFER = """\
task transfer(input integer window, input integer chunk, input writing,
              input [BUS_WIDTH-1:0] data);
  begin
    address = window;
    data_in = data;
    instruction[WRITE_BIT] = writing;
    instruction[FIRST_CHUNK_BIT] = chunk == 0;
    instruction[STROBE_BIT] = !instruction[STROBE_BIT];
    repeat (BUS_CYCLES) tick(0);
  end
endtask
"""


def _slave(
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
    asked = strobe ^ served
    ready = last_cycle(cycles, asked)
    refused = refusal(locked(address_map, window, busy), asked, ready)
    accepted = ready & ~refused
    # A refused request is used up too. Left pending, it would cancel the next toggle.
    served.next <<= select(ready, strobe, served)

    following = Register(address_map.chunk_bits, "bus_chunk", reset_value=0)
    chunk = select(instruction[FIRST_CHUNK_BIT], 0, following)
    following.next <<= select(ready, plus(chunk, 1), following)
    held = Register(address_map.width, "bus_data", reset_value=0)  # it may be part of a secret
    offered = select(accepted, read_data, held)
    held.next <<= offered
    output("data_out", offered)
    write = accepted & instruction[WRITE_BIT]
    return HostAccess(window, chunk, data, write, Const(0, 1), ready & refused)


class PortsMaster(BusMaster):
    """A master on a microcontroller's I/O ports. Each transfer toggles a strobe bit.

    A run can take a million transfers, so the loops drive only the ports that change.
    """

    _strobe = 0

    def write(self, window: str, value: int) -> None:
        (number, shifts), mask, cycles = self._windows[window], self._mask, self.bus.cycles
        drive, step = self.simulator.drive, self.simulator.step
        drive(address=number)
        instruction = self._strobe | _WRITE | _FIRST_CHUNK
        for shift in shifts:
            instruction ^= _STROBE
            drive(instruction=instruction, data_in=value >> shift & mask)
            step(cycles)
            instruction &= ~_FIRST_CHUNK
        self._strobe = instruction & _STROBE

    def read(self, window: str) -> int:
        (number, shifts), cycles = self._windows[window], self.bus.cycles
        drive, step, read = self.simulator.drive, self.simulator.step, self.simulator.read
        drive(address=number)
        value, instruction = 0, self._strobe | _FIRST_CHUNK
        for shift in shifts:
            instruction ^= _STROBE
            drive(instruction=instruction)
            step(cycles)
            value |= read("data_out") << shift
            instruction &= _STROBE
        self._strobe = instruction
        return value


def _pins(layout: AddressMap) -> list[Pin]:
    bits = f"Bit {STROBE_BIT}: strobe. Bit {WRITE_BIT}: write. Bit {FIRST_CHUNK_BIT}: first chunk"
    return [
        Pin("instruction", "in", PORT_BITS, bits),
        Pin("address", "in", max(PORT_BITS, layout.window_bits), "The window's address"),
        Pin("data_in", "in", layout.width, "The data to write"),
        Pin("data_out", "out", layout.width, "The data read, held until the next transfer ends"),
    ]


PORTS = BusProtocol(
    _slave,
    PortsMaster,
    _pins,
    read_data="data_out",
    title=lambda width: "Four I/O ports",
    testbench_task=_TRANSFER,
    description=(
        """{title}, with a one-way handshake. Hold the strobe at 0 during reset. For each
        chunk, set `address` and `data_in`, then write `instruction` with the strobe toggled.
        Set its write bit to write, and its first-chunk bit for a window's chunk 0; without that
        bit, the transfer goes to the next chunk. Keep the inputs steady for {cycles}
        cycles. `data_out` is valid from the last of them.""",
        """**Nothing makes the host wait.** During a run only `status` and the interrupt's windows
        are served, and a host that goes on too early loses writes and reads old data.""",
        """The drivers expect `instruction`, `address`, `data_in` and `data_out` on P1, P0, P2 and
        P3 of an 8051, and on ports A, B, C and D of an AVR. An AVR's pins float until the driver's
        set-up, so give the strobe a pull-down resistor.""",
        """**On an 8051, port 0 is open-drain** and cannot drive a 1. It carries `address`, so give
        each of its pins a pull-up resistor, such as 10 kilohms to the supply, small enough that
        a pin rises within a machine cycle. Port 3 reads `data_out`, and its latch must hold ones.
        Ports 0 and 2 cannot also serve external memory, nor port 3 the serial line or the
        interrupt pins. A reset sets every port to ones: while no window has the address 0xff,
        the transfer that this asks for has no effect.""",
    ),
    verilog_constants={
        "STROBE_BIT": STROBE_BIT,
        "WRITE_BIT": WRITE_BIT,
        "FIRST_CHUNK_BIT": FIRST_CHUNK_BIT,
    },
    c_constants={
        "INSTRUCTION_STROBE": _STROBE,
        "INSTRUCTION_WRITE": _WRITE,
        "INSTRUCTION_FIRST_CHUNK": _FIRST_CHUNK,
    },
    firmware_window_bits=PORT_BITS,
)
