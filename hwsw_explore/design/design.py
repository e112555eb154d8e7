"""A design: a value for some of the knobs."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, create_model

# These declare the knobs, or import the modules that do.
import hwsw_explore.algebra.catalog
import hwsw_explore.algorithms.formula_choice
import hwsw_explore.algorithms.point_validation
import hwsw_explore.cost.target_file
import hwsw_explore.design.presets
import hwsw_explore.design.scalars
import hwsw_explore.host.knobs
import hwsw_explore.machine.assemble
import hwsw_explore.protocols.registry  # noqa: F401
from hwsw_explore.design.parameters import parameters_in, plugins_among
from hwsw_explore.errors import DesignError, brief
from hwsw_explore.files.html import html_table
from hwsw_explore.files.names import known_keys, known_name, match_name
from hwsw_explore.files.text import is_path
from hwsw_explore.knobs import Count, Knob, NameOrFile, NameOrPlugin, Real, declared
from hwsw_explore.plugins.plugin import Plugin, name_of_class, split_reference

#: Every knob by its name, in the order of the columns.
KNOBS = declared()
#: The knobs that take a file.
FILE_KNOBS: Mapping[str, NameOrFile] = {
    name: knob.values for name, knob in KNOBS.items() if isinstance(knob.values, NameOrFile)
}
#: The knobs that take a user's class.
PLUGIN_KNOBS = tuple(name for name, knob in KNOBS.items() if isinstance(knob.values, NameOrPlugin))

if TYPE_CHECKING:

    class _KnobFields(BaseModel):
        def __getattr__(self, name: str) -> Any: ...

else:
    _TYPES = {name: knob.values.kind | None for name, knob in KNOBS.items()}
    _TYPES |= dict.fromkeys([*FILE_KNOBS, *PLUGIN_KNOBS], Any)
    _KnobFields = create_model("_KnobFields", **{name: (_TYPES[name], None) for name in KNOBS})


class Design(_KnobFields):
    """One point of the design space. Only `curve` or `preset` is required.

    A knob that is left out gets a default that follows from the others when the design is
    evaluated. An unknown knob, or a value that is wrong in any design, raises `DesignError`.
    The parameters of a plug-in that it names are knobs like the others.

    Examples:
        >>> import hwsw_explore as hx
        >>> hx.Design(curve="B-163", digit="8", multiplier_kind="MSD")
        Design(curve='B-163', digit=8, multiplier_kind='msd')
    """

    model_config = ConfigDict(frozen=True, extra="allow")

    def __init__(self, /, **knobs: Any) -> None:
        named = ((name, value) for key, value in knobs.items() if (name := plugin_knob(key)))
        own = parameters_in(plugins_among((name, check_knob(name, x)) for name, x in named))
        given = known_keys("knob", knobs, [*KNOBS, *own])
        checked = {name: check_knob(name, x, own.get(name, ())) for name, x in given.items()}
        super().__init__(**{name: value for name, value in checked.items() if value is not None})
        if self.curve is None and self.preset is None:
            raise DesignError("a design needs a curve or a preset, such as curve=B-163")
        for name, values in FILE_KNOBS.items():
            # What can be made in Python may have any name. Otherwise a bare word is a built-in one.
            if not values.record and (word := getattr(self, name)) and not is_path(word):
                values.load(word)

    def knobs(self) -> dict[str, Any]:
        """The knobs that are set."""
        return {name: value for name, value in self if value is not None}

    def __repr_args__(self) -> Iterable[tuple[str, Any]]:
        return {name: shown(value) for name, value in self.knobs().items()}.items()

    def _repr_html_(self) -> str:
        rows = {
            name: (shown(value), KNOBS[name].meaning if name in KNOBS else "A plug-in's parameter")
            for name, value in self
        }
        return html_table("knob", rows)


def design_from(knobs: Mapping[str, Any]) -> Design:
    """The design of checked knobs, without the parameters of plug-ins that it does not name."""
    own = parameters_in(plugins_among(knobs.items()))
    return Design(**{name: value for name, value in knobs.items() if name in KNOBS or name in own})


def plugin_knob(key: object) -> str | None:
    """The knob that a user's key spells, if that takes a plug-in."""
    return match_name(key, PLUGIN_KNOBS) if isinstance(key, str) else None


def check_knob(name: str, value: Any, declarations: Sequence[Knob] = ()) -> Any:
    """The value in its proper type and spelling. Text is read as a command line's would be.

    A plug-in's parameter has `declarations`, of which one must accept it.
    """
    *others, last = declarations or [KNOBS[name]]
    for knob in others:
        with suppress(DesignError):
            return _checked(knob, value)
    return _checked(last, value)


def _checked(knob: Knob, value: Any) -> Any:
    name, kind = knob.name, knob.values.kind
    if name in PLUGIN_KNOBS and isinstance(value, Plugin | type):
        return value
    if value is None or (name in FILE_KNOBS and isinstance(value, FILE_KNOBS[name].record or ())):
        return value
    if isinstance(value, Path | str):
        if not (value := str(value).strip()):
            raise _refusal(knob, value)
    elif kind is str and isinstance(value, Integral) and value == 8051:
        value = "8051"  # the one name that needs no quotes
    if isinstance(value, str) and name in PLUGIN_KNOBS:
        if split_reference(value):
            return value
        if ".py" in value or ":" in value:
            raise _refusal(knob, value)
    if isinstance(value, str) and knob.choices:
        return known_name(name, value, knob.choices)
    if isinstance(value, str) and name in FILE_KNOBS:
        return FILE_KNOBS[name].builtin_spelling(value) or value
    if isinstance(value, bytes) or (isinstance(value, bool) and kind is not bool):
        raise _refusal(knob, value)
    try:
        limits = knob.values if isinstance(knob.values, Count | Real) else kind
        value = _adapter(limits).validate_python(value)
    except ValidationError:
        raise _refusal(knob, value) from None
    if isinstance(knob.values, Count) and knob.values.only and value not in knob.values.only:
        raise _refusal(knob, value)
    return value


def shown(value: Any) -> Any:
    """A knob's value as it stands in a table: a curve, formulae or a class give their name."""
    return name_of_class(value) if isinstance(value, type) else getattr(value, "name", value)


@cache
def _adapter(values: Count | Real | type) -> TypeAdapter[Any]:
    if isinstance(values, type):
        return TypeAdapter(values)
    annotation: Any = Annotated[values.kind, Field(ge=values.low, le=values.high)]
    return TypeAdapter(annotation)


def _refusal(knob: Knob, value: Any) -> DesignError:
    text = str(value).lower() if isinstance(value, bool) else brief(value).strip("'")
    return DesignError(f"{knob.name}={text} is not accepted. Accepted: {knob.values}")
