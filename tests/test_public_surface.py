"""What users may rely on. No released line of public_surface.txt is ever changed or removed."""

import inspect
from pathlib import Path

from typer.main import get_command

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import builtin_curves
from hwsw_explore.cli.main import app
from hwsw_explore.cost.record import BreakdownEntry
from hwsw_explore.design.design import FILE_KNOBS, KNOBS
from hwsw_explore.evaluation.result import COLUMNS
from hwsw_explore.papers.compare import Row

PINNED = set(Path(__file__).with_name("public_surface.txt").read_text("utf-8").splitlines())


def python_names():
    for name in hx.__all__:
        thing = getattr(hx, name)
        yield f"hx.{name}"
        if inspect.isfunction(thing):
            yield from parameters(f"hx.{name}", thing)
        elif name.endswith(("Error", "Warning")):
            yield from (f"hx.{name} derives from {base.__name__}" for base in thing.__mro__[1:-2])
    for cls in (hx.Design, hx.Result):
        members = [*vars(cls), *vars(cls).get("__dataclass_fields__", ())]
        own = (m for m in members if not m.startswith(("_", "model_")) and m not in COLUMNS)
        yield from (f"hx.{cls.__name__}.{member}" for member in own)
    yield from (f"hx.Result.breakdown[].{name}" for name in BreakdownEntry._fields)


def parameters(name, function):
    for place, each in enumerate(inspect.signature(function).parameters.values()):
        where = f" at {place}" if each.kind is each.POSITIONAL_OR_KEYWORD else ""
        yield f"{name}({each.replace(annotation=each.empty)}){where}"


def command_line():
    main = get_command(app)
    yield from (f"hwsw {option.opts[0]}" for option in main.params)
    for name, command in main.commands.items():
        for each in command.params:
            if each.param_type_name == "argument":
                yield f"hwsw {name} {each.metavar}"
            else:
                default = "required" if each.required else each.default
                yield f"hwsw {name} {each.opts[0]} ({default})"


def knobs_and_columns():
    yield from (f"knob {name}: {KNOBS[name].values.kind.__name__}" for name in KNOBS)
    yield from (f"column {name}" for name in COLUMNS if name not in KNOBS)
    yield from (f"reproduction column {name}" for name in Row._fields)


def named_values():
    curves = [name for curve in builtin_curves() for name in (curve.name, *curve.aliases)]
    values = {name: KNOBS[name].choices for name in KNOBS}
    values |= {name: each.builtin_names() for name, each in FILE_KNOBS.items()} | {"curve": curves}
    return {f"{knob}={value}" for knob, names in values.items() for value in names}


def names():
    return {*python_names(), *command_line(), *knobs_and_columns()}


def test_nothing_that_was_offered_is_gone():
    assert sorted(PINNED - names() - named_values()) == []


def test_a_new_name_is_pinned_on_purpose():
    assert sorted(names() - PINNED) == []
