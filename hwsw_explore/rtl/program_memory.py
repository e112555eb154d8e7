"""Where the words of a program are read from: a ROM, banks of logic, or a RAM."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

from pyrtl import Const, WireVector

from hwsw_explore.compile import address_map as windows
from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.rtl.component import Component, Composition, Driver, Instance, Outputs, Widths
from hwsw_explore.rtl.host_access import HostRegister
from hwsw_explore.rtl.logic import any_of, equals, index_bits
from hwsw_explore.rtl.ram import MICROCODE, RamArray
from hwsw_explore.rtl.rom import Rom, RomBank
from hwsw_explore.units.wires import gate, hold

#: With a pipeline, a program is logic if it fits these banks, since block RAM is slow to read.
#: Each bit of a bank is then one of the smallest look-up tables.
_BANKS, _BANK_WORDS = 8, 16


@dataclass(frozen=True)
class BankMultiplexer(Component):
    """The word of the bank that the high bits of `address` named when it was last enabled.

    Attributes:
        live: For each bank, a mask of the bits that are not always zero.
    """

    bits: int
    live: tuple[int, ...]
    low_bits: int

    def inputs(self) -> Widths:
        address_bits = self.low_bits + index_bits(len(self.live))
        return {"address": address_bits, "enable": 1, "words": [self.bits] * len(self.live)}

    def build(
        self, name: str, address: WireVector, enable: WireVector, words: list[WireVector]
    ) -> Outputs:
        bank = address[self.low_bits :]
        lines = (hold(f"{name}{n}_chosen", enable, equals(bank, n)) for n in range(len(words)))
        terms = zip(lines, words, self.live, strict=True)
        return {
            "out": any_of(gate(line, word & Const(live, self.bits)) for line, word, live in terms)
        }


def rom_banks(design: Coprocessor) -> list[Rom]:
    """The banks of the program. There are none if the host uploads or writes the words."""
    microcode, hardwired = design.microcode, design.machine.control == "hardwired"
    words, bits = microcode.words, microcode.format.bits
    if not words or design.machine.control == "ram":
        return []
    size = max(_BANK_WORDS, (1 << microcode.address_bits) // _BANKS)
    if not design.machine.timing.pipeline or (size > _BANK_WORDS and not hardwired):
        return [Rom(words, bits, hardwired)]
    return [RomBank(words[n : n + size], bits) for n in range(0, len(words), size)]


def add_roms(core: Composition, roms: Sequence[Rom], address: Driver, enable: Driver) -> Driver:
    """Returns the word that was last read."""
    if len(roms) == 1:
        return core.add("program", roms[0], "word", address=address, enable=enable)["out"]
    words: list[Driver] = [
        core.add("program", rom, f"bank{number}", address=address, enable=enable)["out"]
        for number, rom in enumerate(roms)
    ]
    live = tuple(reduce(or_, rom.words) for rom in roms)
    banks = BankMultiplexer(roms[0].bits, live, roms[0].address_bits)
    chosen = core.add("program", banks, "bank", address=address, enable=enable, words=words)
    return core.label(chosen["out"], "bank_word")


def add_host_register(
    core: Composition, design: Coprocessor, slave: Instance, window: str, line: str
) -> Driver:
    """The register behind a window that only the host writes."""
    register = HostRegister(design.address_map.window(window).bits, design.address_map.width)
    strobes = slave[f"strobes {window}"]
    return core.add(line, register, window, strobes=strobes, data=slave["data"])["out"]


def add_program_ram(
    core: Composition,
    design: Coprocessor,
    slave: Instance,
    counter: Instance,
    address: Driver,
    enable: Driver,
) -> Driver:
    """The RAM to which the host uploads the program. Returns the word that was last read."""
    counter.connect(
        uploaded=slave[f"completes {windows.UPLOAD_WORD}"],
        strobes=slave[f"strobes {windows.UPLOAD_ADDRESS}"],
        data=slave["data"],
    )
    uploaded = add_host_register(core, design, slave, windows.UPLOAD_WORD, "program upload")
    depth, bits = len(design.microcode.words), design.microcode.format.bits
    return core.add(
        "program",
        RamArray(depth, bits, reads=1, writes=1, read_registers=("word",), enabled=True),
        MICROCODE,
        read_addresses=[address],
        read_enable=enable,
        write_addresses=[counter["address"]],
        write_data=[uploaded],
        write_enables=[counter["stores"]],
    )["0"]
