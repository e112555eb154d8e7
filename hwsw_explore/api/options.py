"""The options that several functions and commands share, each declared once.

The command line reads this module for `--help`, so it imports nothing that is slow.
"""

from collections.abc import Callable
from dataclasses import Field, dataclass, field, fields
from functools import wraps
from inspect import Parameter, cleandoc, signature
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

#: The name of an export that is given none.
EXPORT_NAME = "coprocessor"
TRACES, LEAKAGE_PLOT = 2000, "leakage.png"

_Options = TypeVar("_Options")
_Returned = TypeVar("_Returned")
_Rest = ParamSpec("_Rest")


def _option(default: Any, meaning: str, value: str | None = None, kind: object = None) -> Any:
    """A field that is an option. On a command line, `value` names it and `kind` is its type."""
    return field(default=default, metadata={"meaning": meaning, "value": value, "kind": kind})


@dataclass(frozen=True)
class MeasureOptions:
    """How one design is measured."""

    simulator: str = _option(
        "auto", "What simulates the netlist: auto, pyrtl or jit.", "auto|pyrtl|jit", str
    )
    firmware: bool = _option(
        False, "Run compiled C on a simulated CPU, not the host's profile.", kind=bool
    )
    synthesize: bool = _option(False, "Take the area from Yosys, not the estimate.", kind=bool)
    liberty: str | Path | None = _option(
        None, "The cell library for synthesis on asic.", "FILE", Path | None
    )
    route: bool = _option(
        False,
        "Synthesise, place and route on target=ecp5, and take the clock from that.",
        kind=bool,
    )
    route_seeds: int = _option(
        1, "Route with the seeds 1 to N, and take the median clock.", "N", int
    )


@dataclass(frozen=True)
class ExploreOptions(MeasureOptions):
    """How and where the designs of a sweep or a search are evaluated."""

    store: str | Path | None = _option(
        None,
        "A file of finished rows, so that a rerun computes only what is new."
        " Default: store.sqlite in the out folder, if there is one.",
        "FILE",
        Path | None,
    )
    jobs: int | None = _option(
        None, "Worker processes. Default: one for each core.", "N", int | None
    )
    cluster: str | None = _option(
        None, "The address of a Dask scheduler to run on.", "ADDRESS", str | None
    )
    executor: object = _option(None, "A Dask client or a `concurrent.futures.Executor` to run on.")
    time_limit: float | None = _option(
        None,
        "The seconds after which a point becomes an error row."
        " Default: 600, or 3600 with synthesis, firmware or the simulator pyrtl."
        " A route gets 3600 for each seed.",
        "SECONDS",
        float | None,
    )
    progress: Callable[[int, int], None] | None = _option(
        None,
        "A function that is told how many points are done, and how many there are."
        " Default: a bar in a notebook or on a terminal.",
    )


def with_options(
    record: type[_Options], annotate: Callable[[Field[Any]], object] = lambda option: option.type
) -> Callable[[Callable[Concatenate[_Options, _Rest], _Returned]], Callable[_Rest, _Returned]]:
    """A decorator that offers a record's fields as keywords, and passes them on as the record.

    `annotate` gives each keyword's annotation, or None if it is not to be offered.
    """
    options: Any = record
    offered = {each.name: each for each in fields(options) if annotate(each)}
    keywords = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=each.default, annotation=annotate(each))
        for name, each in offered.items()
    ]
    meanings = "".join(
        f"\n    {name}: {each.metadata['meaning']}" for name, each in offered.items()
    )

    def decorate(
        function: Callable[Concatenate[_Options, _Rest], _Returned],
    ) -> Callable[_Rest, _Returned]:
        @wraps(function)
        def call(*arguments: Any, **given: Any) -> _Returned:
            chosen = {name: given.pop(name) for name in offered if name in given}
            return function(record(**chosen), *arguments, **given)

        own = signature(function)
        parameters = sorted([*own.parameters.values(), *keywords][1:], key=lambda each: each.kind)
        vars(call)["__signature__"] = own.replace(parameters=parameters)
        call.__annotations__ = {each.name: each.annotation for each in parameters}
        # Python 3.13 takes the indentation off docstrings.
        head, returns, rest = cleandoc(function.__doc__ or "").partition("\n\nReturns:")
        call.__doc__ = head + meanings + returns + rest if returns else head
        return call

    return decorate
