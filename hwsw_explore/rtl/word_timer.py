"""The timers that count out a word's cycles, and that say when a run begins and ends."""

from dataclasses import dataclass

from pyrtl import Const, Register, WireVector, select

from hwsw_explore.compile.word_format import Next
from hwsw_explore.rtl.component import Component, Outputs, Widths
from hwsw_explore.rtl.logic import any_of, equals, named, output, plus
from hwsw_explore.units.wires import delayed, gate, hold, resize

DONE, IDLE = "done", "idle"


@dataclass(frozen=True)
class RunTimer(Component):
    """The flags of a run, which begins with one of the `starts`, and the counters of its words.

    Attributes:
        lag: The cycles from the last word's end to `done`. With any, the `starts` come a cycle
            after the bus says that a run is `starting`.

    Outputs:
        start, done: The strobe that begins a run, and its last cycle.
        launch: The strobe with which the program counter takes its first address.
        busy, idle: Whether a run is under way.
        fire: The controllers take the word.
        advance: The last cycle of a word's last repeat.
        fetching, fetches: The program counter is in use, and it steps.
    """

    starts: int
    wait_bits: int
    repeat_bits: int
    next_bits: int
    lag: int

    def inputs(self) -> Widths:
        fields = {"wait": self.wait_bits, "repeat": self.repeat_bits, "next_field": self.next_bits}
        return {"starts": [1] * self.starts, "starting": min(self.lag, 1), **fields}

    def _flags(self, starting: WireVector, ending: WireVector, running: Register) -> Outputs:
        """The pins and outputs that follow from the cycle in which the last word is `ending`."""
        done = delayed("ending", ending, self.lag, reset_value=0)
        running.next <<= starting | running & ~done
        idle = ~running
        output(DONE, done)
        output(IDLE, idle)
        return {"busy": running, "idle": idle, "done": done}


@dataclass(frozen=True)
class WordTimer(RunTimer):
    """The timer that compares its counters with the current word.

    Without a `next` field, every word ends the run.
    """

    fire_cycle: int

    def build(
        self,
        name: str,
        starts: list[WireVector],
        starting: WireVector | None,
        wait: WireVector,
        repeat: WireVector | None,
        next_field: WireVector | None,
    ) -> Outputs:
        counting = running = Register(1, "busy", reset_value=0)
        if self.lag:
            counting = Register(1, "counting", reset_value=0)
        elapsed = Register(self.wait_bits, "elapsed")
        advance = waited = counting & (elapsed == wait)
        elapsed.next <<= select(counting & ~waited, plus(elapsed, 1), 0)
        if repeat is not None:
            repeated = Register(self.repeat_bits, "repeated")
            advance = waited & (repeated == repeat)
            counted = select(waited, plus(repeated, 1), repeated)
            repeated.next <<= select(counting & ~advance, counted, 0)
        start, advance = named("start", any_of(starts)), named("advance", advance)
        ending = advance if next_field is None else advance & equals(next_field, Next.END)
        if self.lag:
            counting.next <<= start | counting & ~ending
        return {
            **self._flags(start if starting is None else starting, ending, running),
            "start": start,
            "fire": named("fire", counting & equals(elapsed, self.fire_cycle)),
            "advance": advance,
            "launch": start,
            "fetching": counting,
            "fetches": start | advance & ~ending,
        }


@dataclass(frozen=True)
class PrefetchTimer(RunTimer):
    """The timer of a sequencer in which a word is addressed, fetched, ahead and then issued.

    All four stages move on with `advance`, which stays high while the last is empty. The inputs
    are the fetched word's fields, and the output `next_field` is that of the word ahead: a jump
    has the fetched and the addressed word as its delay slots.

    The counters run down to -1, so that each decision is the sign bit of a register.
    """

    def build(
        self,
        name: str,
        starts: list[WireVector],
        starting: WireVector,
        wait: WireVector,
        repeat: WireVector | None,
        next_field: WireVector,
    ) -> Outputs:
        start, advance = named("start", any_of(starts)), WireVector(1, "advance")

        def staged(name: str, value: WireVector) -> Register:
            register = Register(len(value), name, reset_value=0)
            register.next <<= select(advance, value, register)
            return register

        launch = delayed("launch", start, 1, reset_value=0)
        fetching = Register(1, "fetching", reset_value=0)
        fetched = staged("fetched_valid", fetching)
        ahead = staged("ahead_valid", fetched)
        issued = staged("issued_valid", ahead)
        # An empty stage is a word of one cycle that does nothing.
        next_field = staged("ahead_next", gate(fetched, next_field))
        fetching.next <<= launch | fetching & ~(advance & equals(next_field, Next.END))

        cycles, period = _countdown("cycles_left", staged("ahead_wait", gate(fetched, wait)))
        waited, final = cycles[-1], Const(1, 1)
        if repeat is not None:
            repeats, first = _countdown(
                "repeats_left", staged("ahead_repeat", gate(fetched, repeat))
            )
            final = repeats[-1]
            repeats.next <<= select(waited, select(final, first, plus(repeats, -1)), repeats)
            period = select(final, period, hold("period", advance, period))
        cycles.next <<= select(waited, period, plus(cycles, -1))
        advance <<= waited & final
        return {
            **self._flags(starting, advance & issued & ~ahead, Register(1, "busy", reset_value=0)),
            "start": start,
            "fire": delayed("fire", select(advance, ahead, waited), 1, reset_value=0),
            "advance": advance,
            "fetching": fetching,
            "launch": launch,
            "fetches": launch | advance & fetching,
            "next_field": next_field,
        }


def _countdown(name: str, count: WireVector) -> tuple[Register, WireVector]:
    """A counter that a reset leaves at -1, and the value from which it gets there in `count`."""
    bits = len(count) + 1
    return Register(bits, name, reset_value=(1 << bits) - 1), plus(resize(count, bits), -1)
