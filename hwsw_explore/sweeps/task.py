"""What a worker is asked, what it answers, and how it gets from one to the other."""

import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from hwsw_explore.design.design import Design
from hwsw_explore.design.resolve import Resolved
from hwsw_explore.errors import CheckError, DesignError, ExceptionalInputError, InfeasibleError
from hwsw_explore.evaluation.evaluate import Options, evaluate_resolved
from hwsw_explore.evaluation.result import ERROR, INFEASIBLE, Result
from hwsw_explore.sweeps.points import Point
from hwsw_explore.sweeps.provenance import Needs, digest_of, tool_versions, tools_used
from hwsw_explore.tools import OPENSTA

Row = dict[str, Any]


@dataclass(frozen=True)
class Setup:
    """What all points of a run share. A worker needs no file besides the package's own.

    `code` and `tools` are the versions under which rows are stored.
    """

    options: Options
    time_limit_s: float
    code: str
    liberty: bytes | None = None
    needs: frozenset[Needs] = frozenset()
    tools: tuple[tuple[str, str], ...] = ()

    @property
    def uses_tools(self) -> bool:
        return self.options.synthesize or self.options.firmware

    def tools_here(self) -> tuple[tuple[str, str], ...]:
        return tuple(sorted(tool_versions(self.needs, self.options).items()))

    def store_key(self, point: Point, simulate: bool) -> str:
        """A hash of all that bears on the point's row."""
        simulation = [self.options.simulator, self.options.firmware] if simulate else None
        used = tools_used(point.needs, self.options, simulate)
        versions = [(name, version) for name, version in self.tools if name in used]
        liberty = self._liberty_digest if OPENSTA in used.values() else None
        synthesize = self.options.synthesize
        return digest_of([point.key, self.code, versions, synthesize, liberty, simulation])

    @cached_property
    def _liberty_digest(self) -> str:
        return sha256(self.liberty or b"").hexdigest()


class Outcome(NamedTuple):
    """A row is `lasting` if another run would give the same, so that it may be stored."""

    row: Row
    lasting: bool


def evaluate_row(resolved: Resolved, options: Options, simulate: bool = True) -> Row:
    """A design's row, whether or not it can be built."""
    try:
        return evaluate_resolved(resolved, options, simulate).row()
    except InfeasibleError as error:
        return Result(resolved.design, INFEASIBLE, str(error)).row()
    except (CheckError, ExceptionalInputError) as error:
        return Result(resolved.design, ERROR, str(error)).row()


def evaluate_point(point: Point, setup: Setup, simulate: bool) -> Outcome:
    """Raises only `DesignError`, for input that would fail at other points too."""
    try:
        curve, formulas, profile, target = _unpack(point.files)
        design = Design.model_construct(**point.knobs)
        with _liberty_on_disk(setup) as options:
            resolved = Resolved(design, curve, formulas, profile, target, point.conflict)
            row = evaluate_row(resolved, options, simulate)
    except DesignError:
        raise
    except Exception as error:
        return accident(point, f"{type(error).__name__}: {error}")
    # An outside tool may have failed for want of memory or disk.
    failed = row["status"] == ERROR and setup.uses_tools
    return Outcome(row, lasting=not failed and not _tools_changed(point, setup))


def _tools_changed(point: Point, setup: Setup) -> bool:
    """Whether a tool was upgraded during the run, so that the row's key names the wrong version."""
    if not (point.needs.exact or setup.uses_tools):
        return False  # asking would take longer than many a row does
    return not tool_versions([point.needs], setup.options).items() <= set(setup.tools)


def accident(point: Point, reason: str) -> Outcome:
    return Outcome(bare_row(point.knobs, ERROR, reason), lasting=False)


def bare_row(knobs: Mapping[str, Any], status: str, reason: str) -> Row:
    return Result(Design.model_construct(**knobs), status, reason).row()


# Caches further down compare their keys, which is instant if they are the same objects.
_unpack = lru_cache(maxsize=32)(pickle.loads)


@contextmanager
def _liberty_on_disk(setup: Setup) -> Iterator[Options]:
    if setup.liberty is None:
        yield setup.options
        return
    with TemporaryDirectory(prefix="hwsw-") as folder:
        path = Path(folder, "cells.lib")
        path.write_bytes(setup.liberty)
        try:
            yield replace(setup.options, liberty=path)
        except DesignError as error:
            raise DesignError(str(error).replace(str(path), str(setup.options.liberty))) from None
