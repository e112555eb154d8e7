"""The interrupt that tells the host of the end of a run."""

from dataclasses import dataclass

from pyrtl import Register, WireVector, select

from hwsw_explore.compile.address_map import INTERRUPT_ENABLE, INTERRUPT_PENDING
from hwsw_explore.rtl.component import Component, Composition, Driver, Instance, Outputs, Widths
from hwsw_explore.rtl.logic import flag, output

IRQ = "irq"


@dataclass(frozen=True)
class Interrupt(Component):
    """A flag that `done` sets and a written 1 clears, and an enable that lets it drive the pin.

    The output `addressed` is the flag or the enable if the host addresses it, and else 0.
    """

    def inputs(self) -> Widths:
        lines = ("done", "bit", "at_enable", "writes_enable", "at_pending", "writes_pending")
        return dict.fromkeys(lines, 1)

    def build(self, name: str, **lines: WireVector) -> Outputs:
        enabled = Register(1, INTERRUPT_ENABLE, reset_value=0)
        enabled.next <<= select(lines["writes_enable"], lines["bit"], enabled)
        pending = flag(INTERRUPT_PENDING, lines["done"], lines["writes_pending"] & lines["bit"])
        output(IRQ, enabled & pending)
        return {"addressed": lines["at_enable"] & enabled | lines["at_pending"] & pending}


def add_interrupt(core: Composition, slave: Instance, done: Driver) -> Driver:
    """Returns the bit that a read of one of the interrupt's windows gives."""
    return core.add(
        "bus slave",
        Interrupt(),
        "interrupt",
        done=done,
        bit=slave["pin data"],
        at_enable=slave[f"at {INTERRUPT_ENABLE}"],
        writes_enable=slave[f"writes {INTERRUPT_ENABLE}"],
        at_pending=slave[f"at {INTERRUPT_PENDING}"],
        writes_pending=slave[f"writes {INTERRUPT_PENDING}"],
    )["addressed"]
