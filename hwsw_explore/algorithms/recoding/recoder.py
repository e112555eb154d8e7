"""A recoder as a finite-state machine, from whose table its model, hardware and C all follow."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, Self

from hwsw_explore.algorithms.recoding.rewriter import NafRewriter
from hwsw_explore.errors import DesignError, InfeasibleError
from hwsw_explore.ir.flow import Digit

#: The most rows of a table. Its logic is found from all of them, and the C holds them.
MAX_TRANSITIONS = 1 << 15
#: The largest signed digit. A digit must fit one byte of the C.
MAX_DIGIT = 127

#: From the state, the bits in view, and whether the loop ends here, to the digit and the new state.
Step = Callable[[Any, int, bool], tuple[Digit | None, Hashable]]


class Transition(NamedTuple):
    """What a step gives: a digit, or None before the leading one, and the next state."""

    digit: Digit | None
    state: int


def signed_digit(value: int) -> Digit:
    """The digit that adds this odd multiple of the point, or with 0 adds nothing."""
    return Digit(int(value != 0), int(value < 0), abs(value) // 2)


@dataclass(frozen=True)
class Recoder:
    """A machine that reads a scalar of up to `bits` bits, and gives a digit in each step.

    Build one with `Recoder.signed`.

    Attributes:
        taps: The places that it sees in its first step. Those outside the scalar hold zeros.
        stride: By how many places the taps move down in each step. With -1 they move up instead,
            and the steps end one above the scalar's leading one.
        closing: The table is told when just so many steps are left. 0 if it makes no difference.
        transitions: The table, by the state from 0 up, then that signal, then the bits in view.
        rewriter: What first turns the scalar into the string that the taps see.
    """

    bits: int
    steps: int
    taps: tuple[int, ...]
    stride: int
    closing: int
    transitions: tuple[Transition, ...]
    rewriter: NafRewriter | None = None

    def __hash__(self) -> int:
        return hash((self.bits, self.steps, self.taps, self.transitions[-8:]))

    @classmethod
    def signed(
        cls,
        step: Callable[[Any, int], tuple[int, Hashable]],
        bits: int,
        lookahead: int,
        start: Hashable = 0,
    ) -> Self:
        """The recoder of a left-to-right method whose digits are 0 or odd, of either sign.

        Args:
            step: A function of a state and the bits in view, which returns a digit and the next
                state. It is called for each place, from the one above the scalar down to the
                lowest. A state is any hashable value. The function must depend on nothing else.
            bits: The length of the longest scalar.
            lookahead: How many bits below the place are in view. The place's own is the highest.
            start: The first state.

        Examples:
            >>> import hwsw_explore as hx
            >>> booth = hx.Recoder.signed(lambda _, seen: ((seen & 1) - (seen >> 1), 0), 3, 1)
            >>> booth.signed_digits(7)
            [1, 0, 0, -1]
        """
        if lookahead < 0:
            raise DesignError(f"lookahead={lookahead} is not accepted. Accepted: 0 or more")

        def checked(state: tuple[bool, Any], seen: int, ends: bool) -> tuple[Digit | None, Any]:
            started, own = state
            value, own = (0, own) if ends else step(own, seen)
            if value not in (0, *range(-MAX_DIGIT, MAX_DIGIT + 1, 2)):
                raise DesignError(
                    f"the recoder gives the digit {value!r} for the bits {seen:0{lookahead + 1}b}."
                    f" Accepted: 0, and the odd numbers from -{MAX_DIGIT} to {MAX_DIGIT}"
                )
            started = started or bool(value)
            return signed_digit(int(value)) if started else None, (started, own)

        taps = range(bits - lookahead, bits + 1)
        return cls.tabulated(checked, bits, bits + 2, taps, start=(False, start))

    @classmethod
    def tabulated(
        cls,
        step: Step,
        bits: int,
        steps: int,
        taps: Sequence[int],
        stride: int = 1,
        closing: int = 1,
        start: Hashable = 0,
        rewriter: NafRewriter | None = None,
    ) -> Self:
        """The recoder whose table has what `step` gives in every state that it can reach."""
        states, numbers = [start], {start: 0}
        halves: tuple[list[list[Transition]], ...] = [], []
        for state in states:
            if len(states) << len(taps) + 1 > MAX_TRANSITIONS:
                raise InfeasibleError(
                    f"the recoder is too large: it sees {len(taps)} bits, and with all its states"
                    f" its table has more than {MAX_TRANSITIONS:,} rows. A narrower window may work"
                )
            for ends, half in enumerate(halves):
                half.append([])
                for seen in range(1 << len(taps)):
                    digit, following = step(state, seen, bool(ends))
                    if following not in numbers:
                        numbers[following] = len(states)
                        states.append(following)
                    half[-1].append(Transition(digit, numbers[following]))
        if halves[0] == halves[1]:
            halves, closing = halves[:1], 0
        table = tuple(each for rows in zip(*halves, strict=True) for row in rows for each in row)
        return cls(bits, steps, tuple(taps), stride, closing, table, rewriter)

    @property
    def length(self) -> int:
        """The places of the register in which the taps lie."""
        return max(self.taps) + 1 if self.stride > 0 else self.bits

    @property
    def input_bits(self) -> int:
        """The bits of the table's index below the state."""
        return len(self.taps) + bool(self.closing)

    @property
    def states(self) -> int:
        return len(self.transitions) >> self.input_bits

    @cached_property
    def skips(self) -> bool:
        """Whether the steps before the leading digit give none."""
        return any(digit is None for digit, _ in self.transitions)

    @cached_property
    def entries(self) -> int:
        """How many entries of a table its digits name."""
        return 1 + max(digit.entry for digit, _ in self.transitions if digit)

    @property
    def rewriting_steps(self) -> int:
        return self.rewriter.steps if self.rewriter else 0

    def steps_for(self, scalar: int) -> int:
        return self.steps if self.stride > 0 else scalar and scalar.bit_length() + 1

    def digits(self, scalar: int) -> tuple[Digit, ...]:
        """The model of what the hardware and the generated C do."""
        string = self.rewriter.rewrite(scalar) if self.rewriter else scalar
        ones = {place for place, bit in enumerate(f"{string:b}"[::-1]) if bit == "1"}
        found, state, steps = [], 0, self.steps_for(scalar)
        for done in range(steps):
            index = state << 1 | (steps - done == self.closing) if self.closing else state
            for tap in reversed(self.taps):
                index = index << 1 | (tap - done * self.stride in ones)
            digit, state = self.transitions[index]
            found.append(digit)
        return tuple(digit for digit in found if digit)

    def signed_digits(self, scalar: int) -> list[int]:
        """The digits of a `signed` recoder as numbers, the most significant first."""
        digits = self.digits(scalar)[:-1]
        return [row * (1 - 2 * select) * (2 * entry + 1) for row, select, entry in digits]

    def outcomes(self, state: int, done: int) -> list[Transition]:
        """What a step can give in this state, after so many others, whatever the scalar."""
        top = self.rewriter.length if self.rewriter else self.bits
        inside = (0 <= tap - done * self.stride < top for tap in self.taps)
        visible = sum(each << number for number, each in enumerate(inside))
        first = state << self.input_bits | (self.steps - done == self.closing) << len(self.taps)
        return _outcomes(self, first, visible)

    def slowest_digits(self) -> tuple[Digit, ...]:
        """The most digits above row 0, and then the most digits, that its table can give.

        The bits in view are taken as free in each step, so no scalar is slower.
        """
        # For each state: those two counts, and the digits as a linked list, the last one first.
        best: dict[int, tuple[tuple[int, int], Any]] = {0: ((0, 0), None)}
        for done in range(self.steps):
            before, best = best, {}
            for state, ((heavy, length), path) in before.items():
                for digit, following in self.outcomes(state, done):
                    counts = heavy, length
                    if digit:
                        counts = heavy + (digit.row > 0 and done + 1 < self.steps), length + 1
                    if following not in best or counts > best[following][0]:
                        best[following] = counts, (digit, path) if digit else path
        _, path = max(best.values(), key=lambda pair: pair[0])
        digits = []
        while path:
            digit, path = path
            digits.append(digit)
        return tuple(reversed(digits))


@lru_cache(maxsize=1024)
def _outcomes(recoder: Recoder, first: int, visible: int) -> list[Transition]:
    """One transition for each row and next state, of those whose bits in view are `visible`."""
    found = (
        recoder.transitions[first | seen] for seen in range(visible + 1) if not seen & ~visible
    )
    return list({(each.digit and each.digit.row, each.state): each for each in found}.values())
