"""The jumps that depend on no digit: counted repeats, calls and returns."""

from dataclasses import dataclass

from pyrtl import Register, WireVector, select

from hwsw_explore.compile.microcode import Jump, JumpKind
from hwsw_explore.compile.word_format import Next
from hwsw_explore.rtl.component import Component, Outputs, Widths
from hwsw_explore.rtl.logic import equals, index_bits, plus
from hwsw_explore.units.wires import hold


@dataclass(frozen=True)
class FlowControl(Component):
    """Adds its `sites` to the scalar loop's `jumps` and `target`.

    Each repeat has a counter, and each routine a register for the address of its call. In a
    sequencer that prefetches, that `address` is the last delay slot's. `entries` has the target of
    each jump but the returns.
    """

    sites: tuple[Jump, ...]
    next_bits: int
    address_bits: int

    def inputs(self) -> Widths:
        entries = [self.address_bits for each in self.sites if each.kind is not JumpKind.RETURN]
        addresses = dict.fromkeys(("address", "target"), self.address_bits)
        lines = {"next_field": self.next_bits, "advance": 1, "jumps": 1}
        return {**lines, **addresses, "entries": entries}

    def build(
        self,
        name: str,
        next_field: WireVector,
        advance: WireVector,
        jumps: WireVector,
        address: WireVector,
        target: WireVector,
        entries: list[WireVector],
    ) -> Outputs:
        lines = {site: equals(next_field, code) for code, site in enumerate(self.sites, Next.JUMP)}
        waiting = iter(entries)
        for site, here in lines.items():
            taken = here
            if site.kind is JumpKind.RETURN:
                calls = advance & lines[site._replace(kind=JumpKind.CALL)]
                own = hold(f"{site.name}_return", calls, plus(address, 1))
            else:
                own = next(waiting)
            if site.kind is JumpKind.AGAIN:
                rounds = Register(index_bits(site.rounds), f"{site.name}_rounds", reset_value=0)
                taken = here & ~equals(rounds, site.rounds - 1)
                rounds.next <<= select(advance & here, select(taken, plus(rounds, 1), 0), rounds)
            jumps, target = jumps | taken, select(here, own, target)
        return {"jumps": jumps, "target": target}
