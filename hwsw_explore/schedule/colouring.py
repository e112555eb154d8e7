"""Register allocation for values whose lifetimes are known."""

from itertools import count

from hwsw_explore.schedule.lifetimes import Lifetimes

BEAM_WIDTHS = (1, 24)


def fewest_registers(lifetimes: Lifetimes) -> tuple[int, tuple[int, ...]]:
    """The least number of registers for which `colour` succeeds, and its result."""
    for registers in count(max(lifetimes.peak(), len(lifetimes.reserved))):
        if (found := colour(lifetimes, registers)) is not None:
            return registers, found
    raise AssertionError


def colour(lifetimes: Lifetimes, registers: int) -> tuple[int, ...] | None:
    """A register for each operation's result, if `registers` are found to suffice."""
    for width in BEAM_WIDTHS:
        chosen = _search(lifetimes, registers, width)
        if chosen is not None:
            result = dict(lifetimes.pinned)
            for (ops, _), register in zip(lifetimes.values, chosen, strict=True):
                result |= dict.fromkeys(ops, register)
            return tuple(result[op] for op in range(len(result)))
    return None


def _search(lifetimes: Lifetimes, registers: int, width: int) -> tuple[int, ...] | None:
    """A best-fit beam search: each value, in order of birth, takes the tightest gap.

    The gaps are those in the state's registers, between the old value's last read and the new one.
    """
    empty = (*lifetimes.reserved, *[0] * (registers - len(lifetimes.reserved)))
    beam: list[tuple[tuple[int, ...], tuple[int, ...]]] = [(empty, ())]
    for _, mask in lifetimes.values:
        past = 0 if lifetimes.wraps else (mask & -mask).bit_length() - 1
        grown: dict[tuple[int, ...], tuple[tuple[int, ...], tuple[int, ...]]] = {}
        for taken, chosen in beam:
            free = [register for register in range(registers) if not taken[register] & mask]
            for register in sorted(free, key=lambda each: _room_after(taken[each], mask))[:width]:
                filled = (*taken[:register], taken[register] | mask, *taken[register + 1 :])
                # Alternatives that leave the same gaps count as one.
                future = tuple(sorted([each >> past for each in filled])) if width > 1 else ()
                grown.setdefault(future, (filled, (*chosen, register)))
        beam = list(grown.values())[:width]
        if not beam:
            return None
    return beam[0][1]


def _room_after(taken: int, mask: int) -> float:
    later = taken >> mask.bit_length()
    return (later & -later).bit_length() if later else float("inf")
