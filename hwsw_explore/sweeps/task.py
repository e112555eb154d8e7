"""A worker's task: evaluating one point to a row."""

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
from hwsw_explore.errors import (
    CheckError,
    DesignError,
    ExceptionalInputError,
    InfeasibleError,
    PluginError,
)
from hwsw_explore.evaluation.evaluate import Options, evaluate_resolved
from hwsw_explore.evaluation.result import ERROR, INFEASIBLE, Result
from hwsw_explore.sweeps.points import Point
from hwsw_explore.sweeps.provenance import Needs, digest_of, tool_versions, tools_used
from hwsw_explore.tools import NEXTPNR, OPENSTA

Row = dict[str, Any]
#: Pairs of a tool's name and its version, sorted by name.
ToolVersions = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class RunContext:
    """The settings that all points of a run share.

    Attributes:
        code: The version of the package's code, under which rows are stored.
        liberty: The contents of the Liberty file, which a worker may not be able to read.
        needs: What the space's designs need of outside tools.
        tools: The versions of those tools, under which rows are stored.
    """

    options: Options
    time_limit_s: float
    code: str
    liberty: bytes | None = None
    needs: frozenset[Needs] = frozenset()
    tools: ToolVersions = ()

    @property
    def uses_tools(self) -> bool:
        return self.options.synthesize or self.options.firmware

    def installed_tools(self) -> ToolVersions:
        return tuple(sorted(tool_versions(self.needs, self.options).items()))

    def store_key(self, point: Point, simulate: bool) -> str:
        """The row's key in the store: a hash of everything that the row depends on."""
        simulation = [self.options.simulator, self.options.firmware] if simulate else None
        used = tools_used(point.needs, self.options, simulate)
        versions = [(name, version) for name, version in self.tools if name in used]
        liberty = self._liberty_digest if OPENSTA in used.values() else None
        synthesize = self.options.synthesize
        seeds = [self.options.route_seeds] if NEXTPNR in used.values() else []
        return digest_of([point.key, self.code, versions, synthesize, liberty, simulation, *seeds])

    @cached_property
    def _liberty_digest(self) -> str:
        return sha256(self.liberty or b"").hexdigest()


class PointResult(NamedTuple):
    """A point's row. It is `storable` if another run would give the same row."""

    row: Row
    storable: bool


def evaluate_row(resolved: Resolved, options: Options, simulate: bool = True) -> Row:
    """A design's row, whether or not it can be built."""
    try:
        return evaluate_resolved(resolved, options, simulate).row()
    except InfeasibleError as error:
        return Result(resolved.design, INFEASIBLE, str(error)).row()
    except (CheckError, ExceptionalInputError) as error:
        return Result(resolved.design, ERROR, str(error)).row()


def evaluate_point(point: Point, context: RunContext, simulate: bool) -> PointResult:
    """Evaluate a point in this process. An exception becomes an `error` row.

    Raises:
        DesignError: For input that would fail at other points too.
    """
    try:
        curve, formulas, profile, target = _unpack(point.files)
        design = Design.model_construct(**{**point.knobs, **point.plugins})
        with _liberty_on_disk(context) as options:
            resolved = Resolved(design, curve, formulas, profile, target, point.conflict)
            row = evaluate_row(resolved, options, simulate)
    except PluginError as error:
        return transient_error(point, str(error))
    except DesignError as error:
        raise DesignError(str(error)) from None  # not every subclass survives pickling
    except (Exception, SystemExit) as error:
        return transient_error(point, f"{type(error).__name__}: {error}")
    # An outside tool may have failed for want of memory or disk.
    failed = row["status"] == ERROR and context.uses_tools
    return PointResult(row, storable=not failed and not _tools_changed(point, context))


def _tools_changed(point: Point, context: RunContext) -> bool:
    """Whether a tool was upgraded during the run, so that the row's key names the wrong version."""
    if not (point.needs.exact or context.uses_tools):
        return False  # asking would take longer than many a row does
    return not tool_versions([point.needs], context.options).items() <= set(context.tools)


def transient_error(point: Point, reason: str) -> PointResult:
    """An `error` row that is not stored, so that the next run tries the point again."""
    return PointResult(bare_row(point.knobs, ERROR, reason), storable=False)


def bare_row(knobs: Mapping[str, Any], status: str, reason: str) -> Row:
    """A row with knobs and a status, and no figures."""
    return Result(Design.model_construct(**knobs), status, reason).row()


# Caches further down compare their keys, which is instant if they are the same objects.
_unpack = lru_cache(maxsize=32)(pickle.loads)


@contextmanager
def _liberty_on_disk(context: RunContext) -> Iterator[Options]:
    if context.liberty is None:
        yield context.options
        return
    with TemporaryDirectory(prefix="hwsw-") as folder:
        path = Path(folder, "cells.lib")
        path.write_bytes(context.liberty)
        try:
            yield replace(context.options, liberty=path)
        except DesignError as error:
            raise DesignError(str(error).replace(str(path), str(context.options.liberty))) from None
