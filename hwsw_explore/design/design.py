"""The knobs."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, InstanceOf, TypeAdapter, ValidationError

from hwsw_explore.algebra import catalog as curves
from hwsw_explore.algebra.curve import Curve
from hwsw_explore.algorithms import catalog as formula_sets
from hwsw_explore.algorithms.formula_set import FormulaSet
from hwsw_explore.algorithms.methods import METHODS
from hwsw_explore.compile.partitions import PARTITIONS
from hwsw_explore.cost.target_file import target_names
from hwsw_explore.design.presets import presets
from hwsw_explore.errors import DesignError, brief
from hwsw_explore.files.names import known_keys, known_name, match_name
from hwsw_explore.host.profile import profile_names
from hwsw_explore.host.profile_file import BUS_CYCLES, BUS_WIDTH, CLOCK_MHZ
from hwsw_explore.rtl.bus import BUSES
from hwsw_explore.schedule.program import SCHEDULERS
from hwsw_explore.units.registry import INVERTER_KINDS, MULTIPLIER_KINDS

MAX_SCALAR_BITS = 16384


def _knob(meaning: str, default: str, accepted: str, **more: Any) -> Any:
    extra = {"default_text": default, "accepted": accepted, "choices": more.pop("choices", None)}
    return Field(None, description=meaning, json_schema_extra=extra, **more)


def _count(meaning: str, default: str, low: int, high: int) -> Any:
    return _knob(meaning, default, f"a whole number from {low} to {high}", ge=low, le=high)


def _choice(meaning: str, default: str, choices: Iterable[str]) -> Any:
    return _knob(meaning, default, ", ".join(choices), choices=list(choices))


def _switch(meaning: str, default: str = "false") -> Any:
    return _knob(meaning, default, "true, false")


class Design(BaseModel):
    """One point of the design space. Only `curve` or `preset` is required.

    A knob that is left out gets a default that follows from the others when the design is
    evaluated. An unknown knob, or a value that is wrong in any design, raises `DesignError`.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    preset: str | None = _knob("A published design to start from", "none", "PAPER/DESIGN")
    curve: str | InstanceOf[Curve] | None = _knob(
        "The curve", "", "a name, a curve file, an OpenSSL file, FILE.json:NAME or hx.curve(...)"
    )
    constants: str | None = _choice(
        "Whether the curve is wired in, or written by the host", "fixed", ["fixed", "loadable"]
    )
    method: str | None = _choice(
        "The scalar method", "ladder if the formulae have one, else window", METHODS
    )
    fixed_length: bool | None = _switch(
        "Every scalar takes the same cycles; needs ladder or window",
        "true if the method and the formulae allow it",
    )
    recoding: str | None = _choice(
        "Who makes digits of the scalar: the core and its C library, or their caller",
        "hardware with ladder or window, else host",
        ["hardware", "host"],
    )
    validation: bool | None = _switch("A point that is not on the curve gives no output", "true")
    formulas: str | InstanceOf[FormulaSet] | None = _knob(
        "The group formulae",
        "the first built-in set that suits curve and method",
        "a name, a formula file, an EFD folder or hx.formulas(...)",
    )
    output: str | None = _choice("The result's coordinates", "affine", ["affine", "projective"])
    scalar_bits: int | None = _count(
        "The longest scalar", "the order's length, else gm", 1, MAX_SCALAR_BITS
    )
    scalar_weight: int | None = _count(
        "Ones in the default scalar", "half of scalar_bits", 1, MAX_SCALAR_BITS
    )
    multipliers: int | None = _count("Multipliers", "1", 1, 64)
    digit: int | None = _count(
        "Bits that a multiplier takes per cycle, up to m", "16, or m", 1, 2048
    )
    multiplier_kind: str | None = _choice(
        "Low or high digit first, full width, or unified with an inverter (UMI)",
        "lsd",
        MULTIPLIER_KINDS,
    )
    latch_cycles: int | None = _count(
        "Cycles to load and unload a multiplier or inverter", "0", 0, 64
    )
    latch_overlap: bool | None = _switch("One operation loads while the last one unloads")
    stages: int | None = _count("Pipeline depth of a karatsuba", "1", 1, 16)
    mac: bool | None = _switch("Multipliers do ab + c as one operation")
    chain: bool | None = _switch("Sums and squarings share a product's cycle; needs registers")
    adders: int | None = _count("Adders", "1", 1, 64)
    squarers: int | None = _count("Squarers; with 0, multipliers square", "1", 0, 64)
    inverters: int | None = _count("Inverters, UMIs aside", "0", 0, 64)
    dividers: int | None = _count("Dividers", "0", 0, 64)
    inverter_kind: str | None = _choice(
        "The inverters' and dividers' algorithm", "left-shift", INVERTER_KINDS
    )
    inverter_digit: int | None = _count("Euclid steps per cycle, also of umi1", "2", 1, 4096)
    storage: str | None = _choice(
        "Flip-flops and multiplexers, or RAM", "registers", ["registers", "ram"]
    )
    read_ports: int | None = _count("The RAM's read ports", "2", 1, 16)
    write_ports: int | None = _count("The RAM's write ports", "1", 1, 16)
    access_cycles: int | None = _count("Cycles of one RAM access", "1", 1, 64)
    max_registers: int | None = _count(
        "A limit on registers, curve constants aside", "no limit", 1, 4096
    )
    control: str | None = _choice(
        "Where words come from; with ram, the host uploads them", "rom", ["hardwired", "rom", "ram"]
    )
    issue: str | None = _choice(
        "Whether an instruction may start before the last has ended",
        "overlapped",
        ["overlapped", "blocking"],
    )
    issue_cycles: int | None = _count(
        "Fetch and decode cycles; with 0, operations may start together", "0", 0, 64
    )
    scheduler: str | None = _choice(
        "exact proves its result; written keeps the formula file's order and steps",
        "list",
        SCHEDULERS,
    )
    partition: str | None = _choice(
        "The largest thing that hardware does alone", "full", PARTITIONS
    )
    host: str | None = _knob(
        "The processor", "none", f"{', '.join(profile_names())}, or a profile file"
    )
    bus: str | None = _choice("The slave's protocol", "the host's", BUSES)
    bus_width: int | None = _count("Bits per transfer", "the host's; 32 without one", *BUS_WIDTH)
    bus_cycles: int | None = _count("Cycles per transfer", "the host's; 2 without one", *BUS_CYCLES)
    target: str | None = _choice("The technology", "artix7", target_names())
    clock_mhz: float | None = _knob(
        "The clock, up to fmax_mhz",
        "the host's; fmax_mhz without one",
        "a number from {} to {}".format(*CLOCK_MHZ),
        ge=CLOCK_MHZ[0],
        le=CLOCK_MHZ[1],
    )

    def __init__(self, /, **knobs: Any) -> None:
        given = known_keys("knob", knobs, KNOBS)
        super().__init__(**{name: check_knob(name, value) for name, value in given.items()})
        if self.curve is None and self.preset is None:
            raise DesignError("a design needs a curve or a preset, such as curve=B-163")

    def knobs(self) -> dict[str, Any]:
        """The knobs that are set."""
        return {name: value for name, value in self if value is not None}

    def __repr_args__(self) -> Iterable[tuple[str, Any]]:
        return {name: shown(value) for name, value in self.knobs().items()}.items()

    def _repr_html_(self) -> str:
        from hwsw_explore.report.notebook import design_html

        return design_html(self)


KNOBS = tuple(Design.model_fields)
_BUILTIN_NAMES: Mapping[str, Callable[[], Sequence[str]]] = {
    "curve": curves.builtin_names,
    "formulas": formula_sets.builtin_names,
    "host": profile_names,
}
NAMES_A_FILE = tuple(_BUILTIN_NAMES)
_ADAPTERS: Mapping[str, TypeAdapter[Any]] = {
    name: TypeAdapter(field.rebuild_annotation()) for name, field in Design.model_fields.items()
}


def knob_info(name: str) -> dict[str, Any]:
    """A knob's `meaning`, `default_text`, `accepted` values in words, and `choices`, if any."""
    field = Design.model_fields[name]
    assert isinstance(field.json_schema_extra, dict)
    return {"meaning": field.description, **field.json_schema_extra}


def knob_choices(name: str) -> list[str]:
    """All the names that a knob accepts. There are none for a number, nor if a file will do."""
    return list(presets() if name == "preset" else knob_info(name)["choices"] or ())


def builtin_names(knob: str) -> Sequence[str]:
    """What a knob that names a file also accepts."""
    return _BUILTIN_NAMES[knob]()


def builtin_spelling(knob: str, word: str) -> str | None:
    """The usual spelling of a value of one of `NAMES_A_FILE`, if it is built in."""
    return curves.builtin_name(word) if knob == "curve" else match_name(word, builtin_names(knob))


def knob_type(name: str) -> type:
    annotation = Design.model_fields[name].annotation
    return next((kind for kind in (bool, int, float) if annotation == kind | None), str)


def check_knob(name: str, value: Any) -> Any:
    """The value in its proper type and spelling. Text is read as a command line's would be."""
    if value is None:
        return None
    kind = knob_type(name)
    if isinstance(value, Path | str):
        if not (value := str(value).strip()):
            raise _refusal(name, value)
    elif kind is str and isinstance(value, Integral) and value == 8051:
        value = "8051"  # the one name that needs no quotes
    if isinstance(value, str) and (choices := knob_choices(name)):
        return known_name(name, value, choices)
    if isinstance(value, bytes) or (isinstance(value, bool) and kind is not bool):
        raise _refusal(name, value)
    try:
        return _ADAPTERS[name].validate_python(value)
    except ValidationError:
        raise _refusal(name, value) from None


def shown(value: Any) -> Any:
    """A knob's value as it stands in a table."""
    return value.name if isinstance(value, Curve | FormulaSet) else value


def _refusal(name: str, value: Any) -> DesignError:
    text = str(value).lower() if isinstance(value, bool) else brief(value).strip("'")
    return DesignError(f"{name}={text} is not accepted. Accepted: {knob_info(name)['accepted']}")
