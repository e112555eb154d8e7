"""A user's method behind a guard, which holds each of its answers to the interface."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from hwsw_explore.algebra.curve import Curve
from hwsw_explore.algorithms.formula_set import FormulaSet
from hwsw_explore.algorithms.methods.arithmetic import Arithmetic
from hwsw_explore.algorithms.methods.base import Method, Output
from hwsw_explore.algorithms.methods.recipe import Recipe
from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.errors import InfeasibleError, PluginError, brief
from hwsw_explore.knobs import Knobs
from hwsw_explore.plugins.plugin import Plugin


def plugged_method(plugin: Plugin) -> type[Method]:
    """A subclass of the user's class. Each version of its code has another, which caches see."""
    return _subclass(plugin, plugin.cls)


@lru_cache(maxsize=64)
def _subclass(plugin: Plugin, own: Any) -> type[Method]:
    @contextmanager
    def resolving(member: str) -> Iterator[None]:
        """A fault while knobs are resolved is a conflict, so that a sweep goes on."""
        try:
            with plugin.running(member):
                yield
        except PluginError as error:
            raise InfeasibleError(str(error)) from error

    @dataclass(frozen=True, kw_only=True)
    class PluggedMethod(own):  # type: ignore[misc]
        # The hardware and the C follow the recoder, so the model must too.
        recode, slowest_digits = Method.recode, Method.slowest_digits

        def __post_init__(self) -> None:
            with plugin.running("__post_init__"):
                getattr(super(), "__post_init__", lambda: None)()

        @classmethod
        def missing(cls, formulas: FormulaSet) -> list[str]:
            with resolving("missing"):
                return list(map(str, super().missing(formulas)))

        @classmethod
        def varies_because(cls, formulas: FormulaSet, curve: Curve) -> Any:
            with resolving("varies_because"):
                return super().varies_because(formulas, curve)

        @classmethod
        def check(cls, knobs: Knobs) -> None:
            with resolving("check"):
                super().check(knobs)

        @property
        def recoding(self) -> str:
            with plugin.running("recoding"):
                return str(super().recoding)

        def recoder(self) -> Recoder:
            with plugin.running("recoder"):
                found = super().recoder()
            if not isinstance(found, Recoder):
                problem = f"recoder must give a Recoder, not {brief(found)}"
            elif found.bits != self.scalar_bits:
                problem = f"the recoder is for {found.bits} bits, and not for self.scalar_bits"
            elif not any(digit for digit, _ in found.transitions):
                problem = "the recoder gives only zeros"
            else:
                return found
            raise plugin.fault("recoder", problem)

        def recipe(self, arithmetic: Arithmetic, output: Output) -> Recipe:
            with plugin.running("recipe"):
                found = super().recipe(arithmetic, output)
            if not isinstance(found, Recipe):
                raise plugin.fault("recipe", f"recipe must give a Recipe, not {brief(found)}")
            return found

        def hoisted(self, *arguments: Any) -> Any:
            with plugin.running("hoisted"):
                return super().hoisted(*arguments)

    return PluggedMethod
