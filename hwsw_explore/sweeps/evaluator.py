"""The evaluator, which gets each row of a sweep or a search from the store or from a worker."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field, replace
from numbers import Real
from pathlib import Path
from threading import TIMEOUT_MAX

from hwsw_explore.errors import DesignError, check_whole, unknown_name
from hwsw_explore.evaluation.evaluate import Options
from hwsw_explore.evaluation.result import COLUMNS, ERROR, INFEASIBLE, MARKS
from hwsw_explore.evaluation.size import TOO_LONG
from hwsw_explore.files.text import read_whole
from hwsw_explore.sweeps.cluster import ClusterWorkers
from hwsw_explore.sweeps.local import LocalWorkers, Workers
from hwsw_explore.sweeps.points import Place, Point, Points
from hwsw_explore.sweeps.provenance import code_version
from hwsw_explore.sweeps.store import Store
from hwsw_explore.sweeps.task import PointResult, Row, RunContext, bare_row

ALL, FRONT, NONE = VERIFY = "all", "front", "none"
MAX_JOBS = 1024
TIME_LIMIT_S, SLOW_TIME_LIMIT_S = 600, 3600
_EMPTY_ROW = dict.fromkeys(name for name in COLUMNS if name not in MARKS)

#: A callback that gets the number of finished points and the total.
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Plan:
    """The settings of a sweep or a search. Only `options` and `verify` affect its figures."""

    options: Options = field(default_factory=Options)
    verify: str = ALL
    jobs: int | None = None
    executor: object = None
    store: Path | None = None
    time_limit_s: float | None = None

    def __post_init__(self) -> None:
        if self.verify not in VERIFY:
            raise DesignError(unknown_name("verify", self.verify, VERIFY))
        if self.options.firmware and self.verify != ALL:
            raise DesignError("firmware is measured in simulation, so it needs verify=all")
        if self.jobs is not None:
            check_whole("jobs", self.jobs, 1, MAX_JOBS)
        limit: object = self.time_limit_s
        if limit is not None and not (isinstance(limit, Real) and float(limit) > 0):
            raise DesignError(f"time_limit={limit} is not accepted. Accepted: seconds above 0")


@dataclass(slots=True)
class TableEntry:
    """A row of the table, with the first place in the space that gives it."""

    place: Place
    row: Row
    simulated: bool


class Evaluator:
    """A memoising evaluator of points. It collects their rows, and computes none twice.

    Attributes:
        computed: The number of points that went to a worker.
        reused: The number of points that came from the store.
    """

    def __init__(
        self,
        points: Points,
        context: RunContext,
        workers: Workers,
        store: Store | None,
        progress: Progress | None,
    ) -> None:
        self.points, self.context = points, context
        self._workers, self._store, self._progress = workers, store, progress
        self.computed = self.reused = self._done = self._total = 0
        #: By key, then by preset.
        self._entries: dict[str, dict[str | None, TableEntry]] = {}
        #: For each key that is being evaluated, the points that wait for its row.
        self._waiting: dict[str, list[Point]] = {}

    def entries(self) -> list[TableEntry]:
        """The rows so far, in the space's order."""
        found = (entry for each in self._entries.values() for entry in each.values())
        return sorted(found, key=lambda entry: entry.place)

    def entry(self, point: Point) -> TableEntry:
        return self._entries[point.key][point.knobs["preset"]]

    def expect(self, count: int) -> None:
        """Add to the total that progress is measured against."""
        self._total += count
        self._advance(0)

    def evaluate(self, points: Iterable[Point], simulate: bool) -> None:
        """Record a row for each point, and store those that were computed."""

        def finished(point: Point, result: PointResult) -> None:
            if self._store and result.storable:
                self._store.put(self._by_store_key(point, result.row, simulate))
            self.computed += 1
            for each in self._waiting.pop(point.key):
                self._record(each, result.row, simulate)

        self._workers.run(self._unknown(points, simulate), self.context, simulate, finished)

    def _unknown(self, points: Iterable[Point], simulate: bool) -> Iterator[Point]:
        """The points that need a worker. The others are recorded on the way."""
        for point in points:
            if point.key in self._waiting:
                self._waiting[point.key].append(point)
            elif row := self._known_row(point, simulate):
                self._record(point, row, simulate)
            else:
                self._waiting[point.key] = [point]
                yield point

    def _known_row(self, point: Point, simulate: bool) -> Row | None:
        if point.conflict:
            return bare_row(point.knobs, INFEASIBLE, point.conflict)
        for entry in self._entries.get(point.key, {}).values():
            if entry.simulated == simulate:
                return entry.row
        row = self._store.get(self.context.store_key(point, simulate)) if self._store else None
        self.reused += row is not None
        return row

    def _record(self, point: Point, row: Row, simulated: bool) -> None:
        preset = point.knobs["preset"]
        entries = self._entries.setdefault(point.key, {})
        place = min(point.place, entries[preset].place) if preset in entries else point.place
        entries[preset] = TableEntry(place, _EMPTY_ROW | row | {"preset": preset}, simulated)
        self._advance(1)

    def _advance(self, count: int) -> None:
        self._done += count
        if self._progress:
            self._progress(self._done, self._total)

    def _by_store_key(self, point: Point, row: Row, simulated: bool) -> dict[str, Row]:
        """The rows to store. A simulated row may also serve a run without simulation."""
        rows = {self.context.store_key(point, simulated): row}
        too_long = str(row["reason"]).startswith(TOO_LONG)
        if (
            simulated
            and row["status"] != ERROR
            and not too_long
            and not self.context.options.firmware
        ):
            # A simulation that agrees with the schedule has changed no figure.
            rows[self.context.store_key(point, False)] = row | {"verified": None, "simulator": None}
        return rows


@contextmanager
def open_evaluator(points: Points, plan: Plan, progress: Progress | None) -> Iterator[Evaluator]:
    """Open the plan's store and workers, and close them afterwards.

    Raises:
        DesignError: For a missing tool, a file that is not a store, or an unreachable cluster.
    """
    context = _context(points, plan)
    with ExitStack() as stack:
        store = stack.enter_context(closing(Store(plan.store))) if plan.store else None
        workers: Workers = (
            LocalWorkers(plan.jobs)
            if plan.executor is None
            else ClusterWorkers(plan.executor, plan.jobs)
        )
        stack.callback(workers.close)
        yield Evaluator(
            points, replace(context, tools=workers.tools(context)), workers, store, progress
        )


def _context(points: Points, plan: Plan) -> RunContext:
    options = plan.options
    slow = options.synthesize or options.firmware or options.simulator == "pyrtl"
    time_limit_s = plan.time_limit_s or (
        SLOW_TIME_LIMIT_S * options.route_seeds if slow else TIME_LIMIT_S
    )
    liberty = read_whole(options.liberty) if options.liberty else None
    options.check_use(points.profiles, points.targets)
    return RunContext(
        options,
        min(float(time_limit_s), TIMEOUT_MAX),
        code_version(),
        liberty,
        frozenset(points.needs),
    )
