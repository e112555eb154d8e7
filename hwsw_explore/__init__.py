"""Explore hardware/software co-designs of curve cryptography over binary and prime fields.

The names in `__all__` are the public ones. All modules are internal.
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
)
from hwsw_explore.version import __version__

if TYPE_CHECKING:
    from hwsw_explore.algorithms.traced import formulas
    from hwsw_explore.api.check import check
    from hwsw_explore.api.curve import curve
    from hwsw_explore.api.evaluate import evaluate
    from hwsw_explore.api.explain import explain
    from hwsw_explore.api.export import export
    from hwsw_explore.api.load import load
    from hwsw_explore.api.plot import plot
    from hwsw_explore.api.reproduce import reproduce
    from hwsw_explore.api.search import search
    from hwsw_explore.api.sweep import sweep
    from hwsw_explore.api.table import table
    from hwsw_explore.design.design import Design
    from hwsw_explore.evaluation.result import Result
    from hwsw_explore.files.markup import Latex

__all__ = [
    "CheckError",
    "Design",
    "DesignError",
    "ExceptionalInputError",
    "FormulaError",
    "HwswError",
    "HwswWarning",
    "InfeasibleError",
    "Latex",
    "Result",
    "__version__",
    "check",
    "curve",
    "evaluate",
    "explain",
    "export",
    "formulas",
    "load",
    "plot",
    "reproduce",
    "search",
    "sweep",
    "table",
]

# Imported on first use, so that `hwsw --help` does not wait for pandas and PyRTL.
_MODULES = {
    "Design": "design.design",
    "Latex": "files.markup",
    "Result": "evaluation.result",
    "check": "api.check",
    "curve": "api.curve",
    "evaluate": "api.evaluate",
    "explain": "api.explain",
    "export": "api.export",
    "formulas": "algorithms.traced",
    "load": "api.load",
    "plot": "api.plot",
    "reproduce": "api.reproduce",
    "search": "api.search",
    "sweep": "api.sweep",
    "table": "api.table",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
