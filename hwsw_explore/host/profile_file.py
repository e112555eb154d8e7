"""Profile files: their keys, and the values that each accepts."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from hwsw_explore.errors import DesignError, brief
from hwsw_explore.files.names import known_keys, known_name, under
from hwsw_explore.files.text import read_text
from hwsw_explore.files.toml import in_file, parse_toml
from hwsw_explore.host.cpus.registry import CPUS
from hwsw_explore.machine.machine import Bus
from hwsw_explore.rtl.buses.registry import BUSES

CPU_NAMES = tuple(CPUS)
#: The ranges of what both a profile and a knob can set.
CLOCK_MHZ, BUS_WIDTH, BUS_CYCLES = (0.001, 1_000_000), (1, 2048), (2, 1024)
#: With this, the cycles of the longest scalar multiplication fit a table's 64-bit column.
MAX_STEP_CYCLES = 10**10

_REQUIRED_KEYS = ("clock_mhz", "bus", "bus_width", "bus_cycles", "cycles")
_KEYS = (*_REQUIRED_KEYS, "word_bits", "delay_step", "cpu", "wait_states", "description")
_REQUIRED_COSTS = ("mul", "sqr", "add", "send", "receive", "command", "digit")
_ROUTINE_RATES = ("fixed", "per_word", "per_word_squared", "per_word_and_term", "several_words")
_PRIME_RATES = ("fixed", "per_word", "per_word_squared", "several_words")
_MONTGOMERY_RATES = (*_PRIME_RATES, "per_round", "per_word_and_round")
_TRANSFER_RATES = ("fixed", "per_bus_word", "several_words")
_CONTROL_COSTS = ("digit", "branch", "block", "select", "choice", "repeat", "verdict")
#: The costs of recoding, each with its default in additions of one word.
_RECODING_SHARES = {
    "recoder": 1,
    "unpack": 0.5,
    "recode": 1,
    "tap": 0.25,
    "rewrite": 1,
    "tau_rewrite": 1.5,
}
#: The rates that each cost may have.
RATES = {
    **dict.fromkeys(("mul", "sqr", "add", "copy", "guard", "withhold"), _ROUTINE_RATES),
    **dict.fromkeys(("fetch", "fetch_constant"), _ROUTINE_RATES),
    **dict.fromkeys(("prime_mul", "prime_sqr"), _MONTGOMERY_RATES),
    **dict.fromkeys(("prime_add", "prime_sub", "prime_reduce"), _PRIME_RATES),
    **dict.fromkeys(("send", "receive", "command", "entry"), _TRANSFER_RATES),
    **dict.fromkeys((*_CONTROL_COSTS, "host_loop", "core_loop", "call", "round"), ("fixed",)),
    **dict.fromkeys(_RECODING_SHARES, ("fixed",)),
    "divide": ("fixed", "per_word"),
    "order_mul": _MONTGOMERY_RATES,
    **dict.fromkeys(("order_add", "integer"), _PRIME_RATES),
    "expand": ("fixed", "per_word", "per_round", "per_word_and_round"),
}
#: The cost that stands in for a prime field's routine that a file leaves out.
PRIME_DEFAULTS = {"prime_sqr": "prime_mul", "prime_sub": "prime_add", "prime_reduce": "prime_add"}
#: The same for other costs. If that one is left out too, it is `digit`.
_STAND_INS = {
    "withhold": "copy",
    "choice": "select",
    "fetch": "copy",
    "fetch_constant": "copy",
    "entry": "command",
    "call": "block",
    "round": "repeat",
}


def read_profile(path: Path) -> tuple[dict[str, Any], dict[str, dict[str, float]]]:
    """The fields of a `Profile` but for its name and costs, and the rates of each cost."""
    text = read_text(path)
    raw = parse_toml(text, path)
    with in_file(path, text):
        table = _checked_keys("key", raw, _KEYS, _REQUIRED_KEYS)
        settings = _settings(table)
        with under("cycles"):
            return settings, _costs(table["cycles"])


def _settings(table: Mapping[str, Any]) -> dict[str, Any]:
    bus = Bus(
        _name("bus", table["bus"], BUSES),
        _whole("bus_width", table["bus_width"], *BUS_WIDTH),
        _whole("bus_cycles", table["bus_cycles"], *BUS_CYCLES),
    )
    if not isinstance(description := table.get("description", ""), str):
        raise _refusal("description", f"must be text, not {brief(description)}")
    if (cpu := table.get("cpu")) is not None:
        cpu = _name("cpu", "8051" if cpu == 8051 else cpu, CPU_NAMES)
    waiting = [name for name, each in CPUS.items() if each.has_wait_states]
    if "wait_states" in table and cpu not in waiting:
        accepted = " or ".join(f'"{name}"' for name in waiting)
        raise _refusal("wait_states", f"is only for firmware with cpu = {accepted}")
    return {
        "clock_mhz": float(_number("clock_mhz", table["clock_mhz"], *CLOCK_MHZ)),
        "bus": bus,
        "word_bits": _whole("word_bits", table.get("word_bits", bus.width), *BUS_WIDTH),
        "delay_step": _whole("delay_step", table.get("delay_step", 1), 1, 1024),
        "cpu": cpu,
        "wait_states": _whole("wait_states", table.get("wait_states", 0), 0, 15),
        "description": description,
    }


def _costs(table: object) -> dict[str, dict[str, float]]:
    if not isinstance(table, dict):
        raise DesignError(f"cycles must be a table, under the line [cycles], not {brief(table)}")
    given = _checked_keys("cost", table, RATES, _REQUIRED_COSTS)
    costs = {name: _rates(name, value) for name, value in given.items()}
    stand_ins = {name: costs[other] for name, other in PRIME_DEFAULTS.items() if other in costs}
    costs = {"copy": costs["add"], "select": {}, **stand_ins, **costs}
    like = {name: costs.get(other, costs["digit"]) for name, other in _STAND_INS.items()}
    return like | _recoding_defaults(costs["add"]) | _integer_defaults(costs) | costs


def _integer_defaults(costs: Mapping[str, dict[str, float]]) -> dict[str, dict[str, float]]:
    """The costs of the routines on integers, from those that are most like them."""
    product, add = costs.get("prime_mul", costs["mul"]), costs["add"]
    # A Montgomery product of w words has 2 w^2 products of words.
    pairs = sum(product.get(rate, 0) for rate in ("per_word_squared", "per_word_and_round"))
    expand = {"fixed": product.get("fixed", 0) / 2, "per_word_and_round": pairs / 2}
    expand |= {"per_word": add.get("per_word", 0), "per_round": product.get("per_round", 0) / 2}
    adding = costs.get("prime_add", add)
    return {"order_mul": product, "order_add": adding, "integer": add, "expand": expand}


def _recoding_defaults(add: Mapping[str, float]) -> dict[str, dict[str, float]]:
    """Like an addition of one word, each step of recoding loads, computes a little, and stores."""
    unit = sum(add.values()) - add.get("several_words", 0)
    shares = {name: {"fixed": share * unit} for name, share in _RECODING_SHARES.items()}
    return shares | {"divide": {"fixed": 2 * unit, "per_word": unit}}


def _rates(name: str, value: object) -> dict[str, float]:
    if not isinstance(value, dict):
        return {"fixed": _number(name, value, 0, MAX_STEP_CYCLES)}
    with under(name):
        rates = known_keys(f"rate of {name}", value, RATES[name])
    return {key: _number(f"{name}.{key}", rate, 0, MAX_STEP_CYCLES) for key, rate in rates.items()}


def _checked_keys(
    what: str, raw: Mapping[str, Any], accepted: Iterable[str], required: Iterable[str]
) -> dict[str, Any]:
    table = known_keys(what, raw, accepted)
    if missing := [key for key in required if key not in table]:
        raise DesignError(f"missing {what}{'s' * (len(missing) > 1)}: {', '.join(missing)}")
    return table


def _whole(key: str, value: object, least: int, most: int) -> int:
    if type(value) is not int or not least <= value <= most:
        raise _refusal(key, f"must be a whole number from {least} to {most}, not {brief(value)}")
    return value


def _number(key: str, value: object, least: float, most: int) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        raise _refusal(key, f"must be a number from {least} to {most:,}, not {brief(value)}")
    return value


def _name(key: str, value: object, accepted: Iterable[str]) -> str:
    with under(key):
        return known_name(key, value, accepted)


def _refusal(key: str, problem: str) -> DesignError:
    error = DesignError(f"{key} {problem}")
    error.keys = tuple(key.split("."))
    return error
