"""The register map's sections on ports and on the bus."""

from collections.abc import Iterator

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.exporter.markdown import paragraph
from hwsw_explore.files.markup import markup_table
from hwsw_explore.rtl.bus import FIRST_CHUNK_BIT, PORT_BITS, STROBE_BIT, WRITE_BIT
from hwsw_explore.rtl.top import DONE, IDLE

Port = tuple[str, str, int, str]

_COMMON_PORTS: list[Port] = [
    ("clk", "in", 1, "The clock. Everything happens at its rising edge"),
    (
        "rst",
        "in",
        1,
        "Synchronous reset, active high, for a cycle or more. It ends any run",
    ),
    (DONE, "out", 1, "High in the last cycle of a run"),
    (IDLE, "out", 1, "High when no run is under way"),
]


def bus_sections(hardware: Coprocessor) -> Iterator[str]:
    ports, protocol = _PROTOCOLS[hardware.machine.bus.kind](hardware)
    rows = [(f"`{name}`", *rest) for name, *rest in (*_COMMON_PORTS, *ports)]
    yield from ("## Ports", markup_table(("Port", "Direction", "Bits", "Meaning"), rows))
    yield from ("## Protocol", *protocol)


def _apb(hardware: Coprocessor) -> tuple[list[Port], list[str]]:
    bus, layout = hardware.machine.bus, hardware.address_map
    ports = [
        ("PSEL", "in", 1, "High throughout a transfer"),
        ("PENABLE", "in", 1, "High from a transfer's second cycle"),
        ("PWRITE", "in", 1, "1 writes, 0 reads"),
        ("PADDR", "in", layout.window_bits + layout.chunk_bits, "The address, in bus words"),
        ("PWDATA", "in", bus.width, "The data to write"),
        ("PREADY", "out", 1, "High in a transfer's last cycle"),
        ("PRDATA", "out", bus.width, "The data read, valid with `PREADY`"),
    ]
    return ports, [
        paragraph(
            f"""AMBA APB, without `PSLVERR`. A transfer takes {bus.cycles} cycles. During a run only
            `status` is served: for any other window, `PREADY` stays low until the run is over."""
        ),
        paragraph(
            """**`PADDR` counts bus words, not bytes.** On a bus with byte addresses, leave out the
            low address bits. Chunk n of a window is at the window's address plus n."""
        ),
    ]


def _ports(hardware: Coprocessor) -> tuple[list[Port], list[str]]:
    bus, layout = hardware.machine.bus, hardware.address_map
    bits = f"Bit {STROBE_BIT}: strobe. Bit {WRITE_BIT}: write. Bit {FIRST_CHUNK_BIT}: first chunk"
    ports = [
        ("instruction", "in", PORT_BITS, bits),
        ("address", "in", max(PORT_BITS, layout.window_bits), "The window's address"),
        ("data_in", "in", bus.width, "The data to write"),
        ("data_out", "out", bus.width, "The data read, held until the next transfer ends"),
    ]
    return ports, [
        paragraph(
            f"""Four ports with a one-way handshake. Hold the strobe at 0 during reset. For each
            chunk, set `address` and `data_in`, then write `instruction` with the strobe toggled.
            Set its write bit to write, and its first-chunk bit for a window's chunk 0; without that
            bit, the transfer goes to the next chunk. Keep the inputs steady for {bus.cycles}
            cycles. `data_out` is valid from the last of them."""
        ),
        paragraph(
            """**Nothing makes the host wait.** During a run only `status` is served, and a host
            that goes on too early loses writes and reads old data."""
        ),
    ]


_PROTOCOLS = {"apb": _apb, "ports": _ports}
