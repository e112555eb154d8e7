"""The points of a design space: its designs, resolved, hashed and ordered for the caches."""

import pickle
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from hwsw_explore.algebra.curve import Curve
from hwsw_explore.algebra.curve_file import curve_to_toml
from hwsw_explore.algorithms.formula_set import FormulaSet
from hwsw_explore.algorithms.formula_text import fingerprint
from hwsw_explore.cost.target import Target
from hwsw_explore.design.design import KNOBS, PLUGIN_KNOBS, Design
from hwsw_explore.design.resolve import Resolved, loaded, resolve
from hwsw_explore.design.space import Grid, Space
from hwsw_explore.errors import InfeasibleError, PluginError
from hwsw_explore.host.profile import Profile
from hwsw_explore.ir.graph import Origin
from hwsw_explore.knobs import Redoes
from hwsw_explore.machine.assemble import machine_of
from hwsw_explore.plugins.plugin import Plugin
from hwsw_explore.sweeps.provenance import Needs, digest_of, needs_of

#: The knobs that decide whether the files which a design names are accepted.
_CHECKED_TOGETHER = ("preset", "curve", "formulas", "host", "constants")
#: These decide which tools a design uses.
_NEED_TOOLS = ("scheduler", "partition", "host", "target")
_STEPS = {name: knob.steps for name, knob in KNOBS.items() if knob.steps}


class Place(NamedTuple):
    """A point's coordinates: the index of its grid in the space, and of each knob's value.

    Places sort in the order of the table's rows.
    """

    grid: int
    choices: tuple[int, ...]


@dataclass(frozen=True)
class Point:
    """A resolved design, ready to be sent to a worker.

    Points with one `key` give the same figures. `files` has the contents of its files, pickled.
    `steps` has the counts that some knobs decide, such as the cycles of a product for `digit`.
    `knobs` has only the names of the `plugins`.
    """

    place: Place
    key: str
    knobs: Mapping[str, Any]
    files: bytes
    conflict: str | None
    needs: Needs
    steps: Mapping[str, int]
    plugins: Mapping[str, Plugin]


class Points:
    """The points of a space, made on demand.

    The constructor reads every file that the space names, and raises `DesignError` for a bad one.
    """

    def __init__(self, space: Space) -> None:
        self.size = space.size
        self.grids = [_with_files_read(grid) for grid in space.grids]
        self._pack = cache(_pack)
        self.profiles: set[Profile] = set()
        self.targets: set[Target] = set()
        self.needs: set[Needs] = set()
        for grid in self.grids:
            names = [name for name in grid if name in (*_CHECKED_TOGETHER, *_NEED_TOOLS)]
            for values in product(*(grid[name] for name in names)):
                resolved = resolve(Design.model_construct(**dict(zip(names, values, strict=True))))
                self.profiles.add(resolved.profile)
                self.targets.add(resolved.target)
                self.needs.add(needs_of(resolved))

    def at(self, place: Place, assemble: bool = False) -> Point:
        """The point at a place. With `assemble`, a machine that cannot be had is a conflict too."""
        grid = self.grids[place.grid]
        given = {name: grid[name][n] for name, n in zip(grid, place.choices, strict=True)}
        resolved = resolve(Design.model_construct(**given))  # the space has checked each value
        digest, files = self._pack(
            resolved.curve, resolved.formulas, resolved.profile, resolved.target
        )
        knobs = dict(resolved.design)
        plugins = {name: knobs[name] for name in PLUGIN_KNOBS if isinstance(knobs[name], Plugin)}
        knobs |= {name: plugin.name for name, plugin in plugins.items()}
        key = digest_of([digest, knobs | {"preset": None}, *(x.digest for x in plugins.values())])
        with_curve = knobs | {"curve": resolved.curve}
        steps = {name: count(with_curve) for name, count in _STEPS.items() if knobs[name]}
        conflict = resolved.conflict or (_machine_conflict(resolved) if assemble else None)
        return Point(place, key, knobs, files, conflict, needs_of(resolved), steps, plugins)

    def __iter__(self) -> Iterator[Point]:
        """Every point, ordered so that neighbours share a schedule or a unit's price."""
        for number, grid in enumerate(self.grids):
            order = sorted(grid, key=_loop_depth)
            positions = [order.index(name) for name in grid]
            for choices in product(*(range(len(grid[name])) for name in order)):
                yield self.at(Place(number, tuple(choices[each] for each in positions)))

    def pilots(self) -> Iterator[Point]:
        """The pilot points: a few that run first, so that a broken tool is found early."""
        for number, grid in enumerate(self.grids):
            for knob in (name for name in _NEED_TOOLS if name in grid):
                for choice in range(len(grid[knob])):
                    yield self.at(Place(number, tuple(choice * (name == knob) for name in grid)))


def in_sharing_order(points: Iterable[Point]) -> list[Point]:
    """The points, ordered so that neighbours share a schedule or a unit's price."""
    names = sorted(KNOBS, key=_loop_depth)
    return sorted(points, key=lambda point: [str(point.knobs[name]) for name in names])


def _machine_conflict(resolved: Resolved) -> str | None:
    try:
        machine_of(dict(resolved.design), resolved.curve.field, resolved.profile.bus)
    except InfeasibleError as error:
        return str(error)
    except PluginError:
        pass  # a worker reports it, as an error
    return None


def _with_files_read(grid: Grid) -> Grid:
    """The grid with its files loaded, so that an edit during a sweep cannot mix two versions."""
    return {name: tuple(loaded(name, value) for value in values) for name, values in grid.items()}


def _pack(
    curve: Curve, formulas: FormulaSet | None, profile: Profile, target: Target
) -> tuple[str, bytes]:
    """A hash of the files' contents, and the contents pickled."""
    contents = [curve_to_toml(curve), repr(profile), repr(target)]
    if formulas:
        contents += [fingerprint(formulas), repr(_origin_numbers(formulas))]
    return digest_of(contents), pickle.dumps((curve, formulas, profile, target))


def _origin_numbers(formulas: FormulaSet) -> list[int]:
    """A number for each operation's source line. Formulae in Python may share a helper's line."""
    numbers: dict[Origin, int] = {}
    ops = (op for formula in formulas.formulas for op in formula.block.ops)
    return [numbers.setdefault(op.origin, len(numbers)) for op in ops]


def _loop_depth(knob: str) -> tuple[int, int]:
    """A sort key for the nested loops: the knob whose change redoes most work is outermost."""
    if knob not in KNOBS:  # a plug-in's parameter
        return Redoes.UNIT, len(KNOBS)
    return KNOBS[knob].redoes, list(KNOBS).index(knob)
