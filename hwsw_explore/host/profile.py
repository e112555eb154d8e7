"""Host profiles: the cycles that a processor spends on each step of its program."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from hwsw_explore.algebra.field import Field
from hwsw_explore.compile import address_map as names
from hwsw_explore.compile import host_program as steps
from hwsw_explore.compile.host_program import Action, Step, Steps
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.data import DATA, match_name, read_toml
from hwsw_explore.errors import DesignError, unknown_name
from hwsw_explore.machine.machine import Bus
from hwsw_explore.rtl.bus import BUSES

FOLDER = DATA / "profiles"
CPU_NAMES = ("arm7tdmi", "avr", "8051")


class Cost(NamedTuple):
    """Cycles as a sum over the sizes of a step. `sizes` gives those in the same order."""

    fixed: float = 0
    per_word: float = 0
    per_word_squared: float = 0
    per_word_and_term: float = 0
    per_bus_word: float = 0

    def at(self, sizes: Iterable[int] = (1,)) -> int:
        """Halves are rounded up."""
        return int(sum(rate * size for rate, size in zip(self, sizes, strict=False)) + 0.5)


def sizes(field: Field, word_bits: int, bus_words: int = 0) -> tuple[int, ...]:
    words = -(-field.m // word_bits)
    return 1, words, words**2, words * len(field.exponents), bus_words


_FREE = Cost()


@dataclass(frozen=True)
class Costs:
    """The host's own cycles. The bus's and the coprocessor's come on top."""

    mul: Cost = _FREE
    sqr: Cost = _FREE
    add: Cost = _FREE
    copy: Cost = _FREE
    guard: Cost = _FREE
    send: Cost = _FREE
    receive: Cost = _FREE
    command: Cost = _FREE
    digit: Cost = _FREE
    branch: Cost = _FREE
    block: Cost = _FREE
    select: Cost = _FREE
    repeat: Cost = _FREE


_ALL_FREE = Costs()
_COST_OF = {
    steps.Guard: "guard",
    steps.Send: "send",
    steps.SendDigits: "send",
    steps.Receive: "receive",
    steps.ReadStatus: "receive",
    steps.Command: "command",
}


def windows_of(action: Action) -> tuple[str, ...]:
    """The windows that an action transfers."""
    match action:
        case steps.Send(window) | steps.Receive(window) | steps.Command(window):
            return (window,)
        case steps.SendDigits():
            return (names.DIGITS, names.DIGIT_COUNT)
        case steps.ReadStatus():
            return (names.STATUS,)
    return ()


def depends_on_select(step: Step) -> bool:
    if isinstance(step, steps.Repeat):
        return any(map(depends_on_select, step.steps))
    return isinstance(step, steps.Either)


@dataclass(frozen=True)
class Profile:
    """`bus` and `clock_mhz` are the defaults of a design with this host.

    The host can pause only for multiples of `delay_step` cycles. Firmware needs a `cpu`.
    `wait_states` slow down its fetches from program memory.
    """

    name: str
    clock_mhz: float | None
    bus: Bus
    word_bits: int = 32
    costs: Costs = _ALL_FREE
    delay_step: int = 1
    cpu: str | None = None
    wait_states: int = 0
    description: str = ""

    def cycles(self, action: Action, system: System, field: Field) -> int:
        """The host's own cycles for an action: the bus's and the coprocessor's come on top."""
        if isinstance(action, steps.Wait):
            return -(action.cycles or 0) % self.delay_step
        name = action.routine if isinstance(action, steps.Compute) else _COST_OF[type(action)]
        cost: Cost = getattr(self.costs, name)
        if not (windows := windows_of(action)):
            return cost.at(sizes(field, self.word_bits))
        assert system.coprocessor is not None
        bus = system.coprocessor.machine.bus
        # Ports cannot hold the host back, so it pauses for each transfer.
        overshoot = -bus.cycles % self.delay_step if bus.kind == "ports" else 0
        return sum(
            cost.at(sizes(field, self.word_bits, chunks)) + chunks * overshoot
            for chunks in map(system.coprocessor.address_map.chunks, windows)
        )

    def digit_cycles(self, system: System) -> int:
        """The cycles of one round of the scalar loop, its blocks aside."""
        branches = len(system.host.table) > 1
        return self.costs.digit.at() + branches * self.costs.branch.at()

    def control_cycles(self, block: Steps) -> int:
        """The cycles of a block's call, its test of the select bit and its loops."""
        costs, rounds = self.costs, (step.count for step in block if isinstance(step, steps.Repeat))
        return (
            bool(block) * costs.block.at()
            + any(map(depends_on_select, block)) * costs.select.at()
            + sum(rounds) * costs.repeat.at()
        )


NO_HOST = Profile("none", None, Bus("apb", 32, 2))


@cache
def profile_names() -> tuple[str, ...]:
    others = sorted({path.stem for path in FOLDER.glob("*.toml")} - set(CPU_NAMES))
    return (NO_HOST.name, *CPU_NAMES, *others)


def builtin_profile_name(name: str) -> str | None:
    return match_name(name, profile_names())


def load_profile(name_or_path: str) -> Profile:
    """A built-in profile, or else a file's, which is named by its path."""
    if name := builtin_profile_name(name_or_path):
        return _builtin(name)
    path = Path(name_or_path)
    if not path.suffix and len(path.parts) < 2 and not os.path.isfile(path):
        raise DesignError(
            f"{unknown_name('host', name_or_path, profile_names())}, or a profile file"
        )
    return _read(path, name_or_path)


@cache
def _builtin(name: str) -> Profile:
    return NO_HOST if name == NO_HOST.name else _read(FOLDER / f"{name}.toml", name)


_REQUIRED_KEYS = ("clock_mhz", "bus", "bus_width", "bus_cycles", "cycles")
_KEYS = (*_REQUIRED_KEYS, "word_bits", "delay_step", "cpu", "wait_states", "description")
_REQUIRED_COSTS = ("mul", "sqr", "add", "send", "receive", "command", "digit")
_MAX_RATE = 10**12
_ROUTINE_RATES = ("fixed", "per_word", "per_word_squared", "per_word_and_term")
#: The rates that each cost may have.
RATES = {
    **dict.fromkeys(("mul", "sqr", "add", "copy", "guard"), _ROUTINE_RATES),
    **dict.fromkeys(("send", "receive", "command"), ("fixed", "per_bus_word")),
    **dict.fromkeys(("digit", "branch", "block", "select", "repeat"), ("fixed",)),
}


def _read(path: Path, name: str) -> Profile:
    data = read_toml(path)
    try:
        return _parse(data, name)
    except DesignError as error:
        raise DesignError(f"{path}: {error}") from None


def _parse(data: dict[str, Any], name: str) -> Profile:
    _check_keys(data, "key", _KEYS, _REQUIRED_KEYS)
    bus = Bus(
        _choice("bus", data["bus"], BUSES),
        _whole("bus_width", data["bus_width"], 1, 2048),
        _whole("bus_cycles", data["bus_cycles"], 2, 1024),
    )
    if not _is_number(clock := data["clock_mhz"]) or not 0 < clock <= 1e6:
        raise DesignError(f"clock_mhz must be a number above 0 and up to 1,000,000, not {clock!r}")
    if not isinstance(description := data.get("description", ""), str):
        raise DesignError(f"description must be text, not {description!r}")
    cpu = _choice("cpu", data["cpu"], CPU_NAMES) if "cpu" in data else None
    if "wait_states" in data and cpu != "arm7tdmi":
        raise DesignError('wait_states is only for firmware with cpu = "arm7tdmi"')
    return Profile(
        name,
        float(clock),
        bus,
        _whole("word_bits", data.get("word_bits", bus.width), 1, 2048),
        _costs(data["cycles"]),
        _whole("delay_step", data.get("delay_step", 1), 1, 1024),
        cpu,
        _whole("wait_states", data.get("wait_states", 0), 0, 15),
        description,
    )


def _costs(table: object) -> Costs:
    if not isinstance(table, dict):
        raise DesignError(f"cycles must be a table, under the line [cycles], not {table!r}")
    _check_keys(table, "cost", RATES, _REQUIRED_COSTS)
    costs = {name: _cost(name, value) for name, value in table.items()}
    return Costs(**{"copy": costs["add"], **costs})


def _cost(name: str, value: object) -> Cost:
    rates: dict[str, Any] = value if isinstance(value, dict) else {"fixed": value}
    _check_keys(rates, f"rate of {name}", RATES[name], ())
    for key, rate in rates.items():
        if not _is_number(rate) or not 0 <= rate <= _MAX_RATE:
            where = f"{name}.{key}" if rates is value else name
            raise DesignError(f"{where} must be a number from 0 to {_MAX_RATE:,}, not {rate!r}")
    return Cost(**rates)


def _check_keys(
    table: Mapping[str, object], what: str, accepted: Iterable[str], required: Iterable[str]
) -> None:
    for key in table:
        if key not in accepted:
            raise DesignError(unknown_name(what, key, accepted))
    if missing := [key for key in required if key not in table]:
        raise DesignError(f"missing {what}{'s' * (len(missing) > 1)}: {', '.join(missing)}")


def _choice(key: str, value: object, accepted: Iterable[str]) -> str:
    if (name := match_name(str(value), accepted)) is None:
        raise DesignError(unknown_name(key, value, accepted))
    return name


def _whole(key: str, value: object, least: int, most: int) -> int:
    if type(value) is not int or not least <= value <= most:
        raise DesignError(f"{key} must be a whole number from {least} to {most}, not {value!r}")
    return value


def _is_number(value: Any) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))
