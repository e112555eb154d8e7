"""Knobs: the parameters of a design, each declared by the module that uses it.

`Design`, its defaults, the command line, the columns of results and the manual all follow from
the declarations. This one gives a multiplier's field `stages` its value:

    declare("stages", "Pipeline depth", Count(1, 16), 1, part=Hardware.UNITS)
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cache
from typing import Any, ClassVar, NamedTuple, ParamSpec

from hwsw_explore.files.names import match_name
from hwsw_explore.files.spelling import spell

#: A design's values by the knobs' names. A knob that names a file has the file's contents,
#: and one that names a user's class has its `Plugin`.
Knobs = Mapping[str, Any]


@dataclass(frozen=True)
class Count:
    """The whole numbers from `low` to `high`, or of those `only` some."""

    low: int
    high: int
    only: tuple[int, ...] = ()
    kind: ClassVar[type] = int

    def __str__(self) -> str:
        if self.only:
            return ", ".join(map(str, self.only))
        return f"a whole number from {self.low} to {self.high}"


@dataclass(frozen=True)
class Real:
    """The numbers from `low` to `high`."""

    low: float
    high: float
    kind: ClassVar[type] = float

    def __str__(self) -> str:
        return f"a number from {self.low} to {self.high}"


@dataclass(frozen=True)
class Switch:
    """True or false."""

    kind: ClassVar[type] = bool

    def __str__(self) -> str:
        return "true, false"


@dataclass(frozen=True)
class OneOf:
    """The names of a list or a registry. `summary` stands for them if they are too many to show."""

    names: Collection[str]
    summary: str = ""
    kind: ClassVar[type] = str

    def __str__(self) -> str:
        return self.summary or ", ".join(self.names)


@dataclass(frozen=True, kw_only=True)
class NameOrPlugin(OneOf):
    """A name of a registry, or a user's class that derives from `base`.

    The class's fields are knobs, or its own parameters, or `supplied` by the package. A field
    that is a knob has no default, except that the class sets those of the knobs `defaults`.
    """

    base: type
    supplied: Collection[str] = ()
    defaults: Collection[str] = ()

    def __str__(self) -> str:
        return f"{', '.join(self.names)}, or FILE.py:Class"


@dataclass(frozen=True)
class NameOrFile:
    """A built-in name or a user's file, which `load` reads into a record that has a `name`.

    Python may give the record itself if its class is `record`. `aliases` are further names.
    """

    summary: str
    load: Callable[[str], Any]
    builtin_names: Callable[[], Sequence[str]]
    record: type | None = None
    aliases: Mapping[str, str] | None = None
    kind: ClassVar[type] = str

    def __str__(self) -> str:
        return self.summary

    def builtin_spelling(self, word: str) -> str | None:
        """The usual spelling of a built-in name, or None if `word` is not one."""
        aliases = self.aliases or {}
        known = match_name(word, [*self.builtin_names(), *aliases])
        return known and aliases.get(known, known)


class Derived(NamedTuple):
    """A default that `value` computes from the knobs `sources`, and that `text` describes.

    A row of results or an exported design spells it out only if it is `pinned`; otherwise it goes
    on following its sources. A preset's own value holds for other sources unless it is `tied`.
    """

    text: str
    sources: tuple[str, ...]
    value: Callable[[Knobs], Any]
    pinned: bool = False
    tied: bool = False


class Requirement(NamedTuple):
    """What other knobs must be for one to have an effect.

    `holds` reads only the knobs `reads`, and treats all numbers from `threshold` upwards alike.
    """

    text: str
    reads: tuple[str, ...]
    holds: Callable[[Knobs], bool]
    threshold: int = 1


def only_with(knob: str, value: str) -> Requirement:
    return Requirement(f"{knob}={value}", (knob,), lambda knobs: knobs[knob] == value)


class Hardware(Enum):
    """The parts of a coprocessor that a partition may lack."""

    BUS = auto()
    UNITS = auto()
    DATAPATH = auto()
    CONTROL = auto()


class Redoes(IntEnum):
    """The dearest work that a change of a knob undoes. A sweep changes the dearest most seldom."""

    PROGRAM = auto()
    UNIT = auto()
    SCHEDULE = auto()
    NOTHING = auto()


@dataclass(frozen=True)
class Knob:
    """The declaration of one knob.

    Attributes:
        default: A value, None, or how it is derived.
        default_text: How the manual puts a default of None.
        after: The knob that it follows among the columns. Without one it comes last.
        part: The hardware that it describes. In a partition without that, it has no effect.
        requires: What else it needs in order to have an effect.
        disables: The other knobs that its value leaves without effect, with what each needs.
        adapt: The value that its own stands for, given the sources of its default.
        check: Raises `InfeasibleError` if its value cannot be had with the other knobs'.
        title: Its name on the axis of a plot, with the unit.
        optional: Whether it may stay empty, so that being empty is a choice.
        tunable: Whether `explain` may change it. A knob that states the job, the platform or a
            protection is not tunable.
        worth_trying: The values that `explain` chooses from, if not all, numbers rising. It is
            given the design's knobs and figures.
        steps: The count that its value decides, if time follows that count and not the value.
            A search learns from both.
    """

    name: str
    meaning: str
    values: Count | Real | Switch | OneOf | NameOrFile
    default: Any = None
    default_text: str = ""
    after: str | None = None
    part: Hardware | None = None
    requires: Requirement | None = None
    disables: Callable[[Knobs], Mapping[str, str]] | None = None
    adapt: Callable[[Knobs], Any] | None = None
    check: Callable[[Knobs], None] | None = None
    redoes: Redoes = Redoes.SCHEDULE
    title: str = ""
    optional: bool = False
    tunable: bool = True
    worth_trying: Callable[[Knobs], Sequence[Any]] | None = None
    steps: Callable[[Knobs], int] | None = None

    @property
    def derived(self) -> Derived | None:
        return self.default if isinstance(self.default, Derived) else None

    @property
    def choices(self) -> list[str]:
        """The built-in names that it accepts. There are none for a number, nor for a file knob."""
        return list(self.values.names) if isinstance(self.values, OneOf) else []

    @property
    def usual(self) -> str:
        """The default, in words."""
        return self.derived.text if self.derived else self.default_text or spell(self.default)


_DECLARED: dict[str, Knob] = {}
_Fields = ParamSpec("_Fields")


def _registering(make: Callable[_Fields, Knob]) -> Callable[_Fields, None]:
    def register(*fields: _Fields.args, **named: _Fields.kwargs) -> None:
        knob = make(*fields, **named)
        assert knob.name not in _DECLARED, f"{knob.name} is declared twice"
        assert not declared.cache_info().currsize, f"{knob.name} is declared after Design"
        _DECLARED[knob.name] = knob

    return register


#: Add a knob to every design. The arguments are those of `Knob`.
declare = _registering(Knob)


@cache
def declared() -> Mapping[str, Knob]:
    """Every knob, in the order of the columns, which does not depend on the order of imports."""

    def chain(knob: Knob) -> list[Knob]:
        following = (chain(each) for each in _DECLARED.values() if each.after == knob.name)
        # A knob that was put between two others is the shorter chain.
        chains = sorted(following, key=lambda knobs: (len(knobs), knobs[0].name))
        return [knob, *(each for knobs in chains for each in knobs)]

    firsts = (chain(knob) for knob in _DECLARED.values() if knob.after not in _DECLARED)
    chains = sorted(firsts, key=lambda knobs: (-len(knobs), knobs[0].name))
    return {knob.name: knob for knobs in chains for knob in knobs}
