"""What the C for each processor can drive."""

from typing import NamedTuple

from hwsw_explore.compile.coprocessor import Coprocessor
from hwsw_explore.errors import DesignError, InfeasibleError, unknown_name
from hwsw_explore.files.names import match_name
from hwsw_explore.host.cpus.registry import CPUS
from hwsw_explore.rtl.buses.registry import BUSES


class Platform(NamedTuple):
    """A processor as C sees it. `name` and `driver` pick the templates.

    Without `bus_widths`, any bus will do. `ram_qualifier` names the memory of the elements.
    `word_product` picks the template by which it multiplies two words. `on_stack` follows the
    parameters of a function that is seldom called, to spare the 8051's internal RAM.
    """

    name: str
    word_bits: int
    driver: str
    bus_widths: tuple[int, ...] = ()
    ram_qualifier: str = ""
    word_product: str = "plain"
    on_stack: str = ""

    @property
    def unrolls(self) -> bool:
        """Whether its transfers and additions are straight-line code."""
        return self.word_bits == 8

    def check_drives(self, coprocessor: Coprocessor) -> None:
        bus = coprocessor.machine.bus
        if not self.bus_widths:
            return
        buses = [
            name for name, each in BUSES.items() if each.is_mapped == (self.driver == "mapped")
        ]
        if bus.kind not in buses:
            raise InfeasibleError(
                f"the firmware for {self.name} cannot drive bus={bus.kind}. bus={buses[0]} works"
            )
        if bus.width not in self.bus_widths:
            raise InfeasibleError(
                f"the firmware for {self.name} cannot drive bus_width={bus.width}."
                f" Accepted: {', '.join(map(str, self.bus_widths))}"
            )
        if coprocessor.address_map.window_bits > BUSES[bus.kind].firmware_window_bits:
            raise InfeasibleError(
                f"the coprocessor has more windows than the address port of {self.name} can name."
                " host=arm7tdmi works"
            )


PORTABLE = Platform("portable", 32, "portable")
PLATFORMS = {
    name: Platform(
        name,
        cpu.word_bits,
        cpu.driver,
        cpu.bus_widths,
        cpu.ram_qualifier,
        cpu.word_product,
        f" {cpu.stack_qualifier}".rstrip(),
    )
    for name, cpu in CPUS.items()
}


def platform_for(cpu: str | None) -> Platform:
    if cpu is None:
        return PORTABLE
    if (name := match_name(cpu, PLATFORMS)) is None:
        raise DesignError(unknown_name("cpu", cpu, PLATFORMS))
    return PLATFORMS[name]
