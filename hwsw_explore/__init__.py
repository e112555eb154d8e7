"""Explore hardware/software co-designs of curve cryptography over binary and prime fields.

The names in `__all__` are the public ones. All modules but `wires` are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hwsw_explore.errors import (
    CheckError,
    DesignError,
    ExceptionalInputError,
    FormulaError,
    HwswError,
    HwswWarning,
    InfeasibleError,
    PluginError,
)
from hwsw_explore.version import __version__

if TYPE_CHECKING:
    from hwsw_explore import wires
    from hwsw_explore.algebra.prime_field import PrimeField
    from hwsw_explore.algebra.residues import Residues
    from hwsw_explore.algorithms.methods.base import Method
    from hwsw_explore.algorithms.recoding.recoder import Recoder
    from hwsw_explore.algorithms.traced import formulas
    from hwsw_explore.api.check import check
    from hwsw_explore.api.curve import curve
    from hwsw_explore.api.evaluate import evaluate
    from hwsw_explore.api.explain import explain
    from hwsw_explore.api.export import export
    from hwsw_explore.api.leakage import leakage
    from hwsw_explore.api.load import load
    from hwsw_explore.api.plot import plot
    from hwsw_explore.api.reproduce import reproduce
    from hwsw_explore.api.search import search
    from hwsw_explore.api.sweep import sweep
    from hwsw_explore.api.table import table
    from hwsw_explore.design.design import Design
    from hwsw_explore.evaluation.result import Result
    from hwsw_explore.files.markup import Latex
    from hwsw_explore.ir.graph import Kind
    from hwsw_explore.plugins.parameter import parameter
    from hwsw_explore.units.base import Controls, Latching, Unit
    from hwsw_explore.units.iterative import IterativeUnit, Variable

__all__ = [
    "CheckError",
    "Controls",
    "Design",
    "DesignError",
    "ExceptionalInputError",
    "FormulaError",
    "HwswError",
    "HwswWarning",
    "InfeasibleError",
    "IterativeUnit",
    "Kind",
    "Latching",
    "Latex",
    "Method",
    "PluginError",
    "PrimeField",
    "Recoder",
    "Residues",
    "Result",
    "Unit",
    "Variable",
    "__version__",
    "check",
    "curve",
    "evaluate",
    "explain",
    "export",
    "formulas",
    "leakage",
    "load",
    "parameter",
    "plot",
    "reproduce",
    "search",
    "sweep",
    "table",
    "wires",
]

# Imported on first use, so that `hwsw --help` does not wait for pandas and PyRTL.
_MODULES = {
    "Controls": "units.base",
    "Design": "design.design",
    "IterativeUnit": "units.iterative",
    "Kind": "ir.graph",
    "Latching": "units.base",
    "Latex": "files.markup",
    "Method": "algorithms.methods.base",
    "PrimeField": "algebra.prime_field",
    "Recoder": "algorithms.recoding.recoder",
    "Residues": "algebra.residues",
    "Result": "evaluation.result",
    "Unit": "units.base",
    "Variable": "units.iterative",
    "check": "api.check",
    "curve": "api.curve",
    "evaluate": "api.evaluate",
    "explain": "api.explain",
    "export": "api.export",
    "formulas": "algorithms.traced",
    "leakage": "api.leakage",
    "load": "api.load",
    "parameter": "plugins.parameter",
    "plot": "api.plot",
    "reproduce": "api.reproduce",
    "search": "api.search",
    "sweep": "api.sweep",
    "table": "api.table",
}


def __getattr__(name: str) -> Any:
    if name == "wires":
        return import_module(f"{__name__}.{name}")
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
