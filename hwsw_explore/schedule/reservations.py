"""Which unit and port is taken in which cycle."""

from collections.abc import Sequence

from hwsw_explore.machine.template import Claim
from hwsw_explore.machine.timing import ISSUE
from hwsw_explore.schedule.problem import Problem


class Reservations:
    """One bit for each cycle of each unit and port. With a `period`, time wraps around."""

    def __init__(self, problem: Problem, period: int | None = None) -> None:
        capacities = problem.timing.capacities()
        self._taken = {resource: [0] * count for resource, count in capacities.items()}
        self._period, self._demand = period, problem.demand

    def find(self, claims: Sequence[Claim], earliest: int) -> tuple[int, tuple[int, ...]] | None:
        """The first start at which all claims can be met, and the member that meets each."""
        period = self._period
        if period and any(claim.length > period for claim in claims):
            return None
        start = earliest
        while not period or start < earliest + period:
            members: list[int] = []
            for _ in claims:
                member, delay = self._free_member(claims, members, start)
                if delay:
                    start += delay
                    break
                members.append(member)
            else:
                return start, tuple(members)
        return None

    def take(self, claims: Sequence[Claim], start: int, members: Sequence[int]) -> None:
        period = self._period
        for (resource, offset, length), member in zip(claims, members, strict=True):
            cycles = (1 << length) - 1
            if period:
                # Three copies, so that a window which wraps around is still one run of bits.
                cycles <<= (start + offset) % period
                cycles = cycles >> period | cycles | cycles << period
            else:
                cycles <<= start + offset
            self._taken[resource][member] |= cycles

    def _free_member(
        self, claims: Sequence[Claim], chosen: Sequence[int], start: int
    ) -> tuple[int, int]:
        """A member for the claim after the `chosen` ones, or the least delay that might help."""
        resource, offset, length = claims[len(chosen)]
        first = start + offset
        if self._period:
            first %= self._period
            # An instruction is issued from one word, so it cannot lie across the loop's end.
            if resource == ISSUE and first + length > self._period:
                return 0, self._period - first
        window = (1 << length) - 1
        delays = []
        for member, taken in enumerate(self._taken[resource]):
            clash = (taken >> first & window).bit_length()
            if clash:
                beyond = taken >> first + clash
                delays.append(clash + (~beyond & beyond + 1).bit_length() - 1)
            elif member in chosen and any(
                (other.resource, other_member) == (resource, member)
                and other.offset < offset + length
                and offset < other.offset + other.length
                for other, other_member in zip(claims, chosen, strict=False)
            ):
                delays.append(1)
            else:
                if member >= self._demand[resource]:
                    self._demand[resource] = member + 1
                return member, 0
        return 0, min(delays)
