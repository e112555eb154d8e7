"""The reservation table: which unit and port is taken in which cycle."""

from collections.abc import Mapping, Sequence

from hwsw_explore.machine.template import Claim
from hwsw_explore.machine.timing import ISSUE


class ReservationTable:
    """A row for each unit and port, kept as an integer with a bit for each cycle.

    With a `period` it is a modulo reservation table: cycles that are a period apart share a bit.

    >>> table, product = ReservationTable({"multiplier": 1}), [Claim("multiplier", 0, 3)]
    >>> table.take(product, start=2, members=[0])
    >>> table.find(product, earliest=0)
    (5, (0,))
    """

    def __init__(self, capacities: Mapping[str, int], period: int | None = None) -> None:
        self._rows = {resource: [0] * count for resource, count in capacities.items()}
        self._period = period
        #: How many members of each resource `find` has offered.
        self.usage = dict.fromkeys(capacities, 0)

    def find(self, claims: Sequence[Claim], earliest: int) -> tuple[int, tuple[int, ...]] | None:
        """The first start at which all claims can be met, and the member that meets each."""
        period, start = self._period, earliest
        while not period or start < earliest + period:
            members: tuple[int, ...] = ()
            for resource, offset, length in claims:
                first = start + offset
                if period:
                    if not members and max(claim.length for claim in claims) > period:
                        return None
                    first %= period
                    # An instruction comes from one word, so its issue cannot cross the loop's end.
                    if resource == ISSUE and first + length > period:
                        start += period - first
                        break
                window, least_delay, member = (1 << length) - 1, 0, 0
                for row in self._rows[resource]:
                    if clash := (row >> first & window).bit_length():
                        # Skip to the first free cycle after the last one that clashes.
                        beyond = row >> first + clash
                        delay = clash + (beyond ^ beyond + 1).bit_length() - 1
                    elif member in members and _holds_already(claims, members, member):
                        delay = 1
                    else:
                        break
                    if delay < least_delay or not member:
                        least_delay = delay
                    member += 1
                else:
                    start += least_delay
                    break
                if member >= self.usage[resource]:
                    self.usage[resource] = member + 1
                members += (member,)
            else:
                return start, members
        return None

    def take(self, claims: Sequence[Claim], start: int, members: Sequence[int]) -> None:
        period = self._period
        for place, (resource, offset, length) in enumerate(claims):
            cycles = (1 << length) - 1
            if period:
                # Three copies, so that a window which wraps around is still one run of bits.
                cycles <<= (start + offset) % period
                cycles = cycles >> period | cycles | cycles << period
            else:
                cycles <<= start + offset
            self._rows[resource][members[place]] |= cycles


def _holds_already(claims: Sequence[Claim], chosen: Sequence[int], member: int) -> bool:
    """Whether an instruction's earlier claims hold `member` during the claim after the `chosen`."""
    resource, offset, length = claims[len(chosen)]
    for place, other_member in enumerate(chosen):
        if other_member == member:
            other, first, cycles = claims[place]
            if other == resource and first < offset + length and offset < first + cycles:
                return True
    return False
