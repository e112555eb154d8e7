"""A user's unit behind a guard, which holds each of its answers to the interface."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import pyrtl
from pyrtl import Const, Input, WireVector

from hwsw_explore.algebra.field import Field
from hwsw_explore.algebra.prime_field import PrimeField
from hwsw_explore.algebra.residues import Residues
from hwsw_explore.errors import CheckError, brief
from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.netlist.order import read_netlist
from hwsw_explore.plugins.plugin import Plugin
from hwsw_explore.units.base import Controls, Latching, SparePort, Spares, Unit
from hwsw_explore.units.chained import ChainedMultiplier

_MOST_CYCLES = 1_000_000


@dataclass(frozen=True)
class PluggedUnit(Unit):
    """The unit that a plug-in's class gives for these `arguments`, which must offer `duties`.

    Its model is the field's own arithmetic, whatever the class says.
    """

    plugin: Plugin
    arguments: tuple[tuple[str, Any], ...]
    duties: tuple[Kind, ...]

    @cached_property
    def inner(self) -> Any:
        with self.plugin.running("__post_init__"):
            return self.plugin.cls(self.field, **dict(self.arguments))

    def _ask(self, member: str, wanted: str, fits: Callable[[Any], object], *arguments: Any) -> Any:
        """A property's value, or with arguments a method's, if it `fits`."""
        with self.plugin.running(member):
            answer = getattr(self.inner, member)
            answer = answer(*arguments) if arguments else answer
            if not fits(answer):
                raise self.plugin.fault(member, f"{member} must give {wanted}, not {_said(answer)}")
        return answer

    def _count(self, member: str, low: int, *arguments: Any) -> int:
        wanted = f"a whole number from {low} to {_MOST_CYCLES:,}"
        return int(
            self._ask(
                member, wanted, lambda n: _is_whole(n) and low <= n <= _MOST_CYCLES, *arguments
            )
        )

    def _flag(self, member: str) -> bool:
        return bool(self._ask(member, "True or False", lambda flag: isinstance(flag, bool)))

    @property
    def representation(self) -> Field:
        def fits(held: object) -> bool:
            if isinstance(self.field, PrimeField):
                lazy = bool(dict(self.arguments).get("lazy"))  # as the adder's values are
                return isinstance(held, Residues) and (held.field, held.lazy) == (self.field, lazy)
            return held == self.field

        held: Field = self._ask(
            "representation", "the field, or its hx.Residues, lazy as the knob", fits
        )
        return held

    @property
    def operations(self) -> tuple[Kind, ...]:
        def fits(kinds: Any) -> bool:
            listed = isinstance(kinds, tuple | list) and all(isinstance(x, Kind) for x in kinds)
            return listed and set(self.duties) <= set(kinds)

        wanted = f"a tuple of kinds with {' and '.join(f'Kind.{x.name}' for x in self.duties)}"
        return tuple(self._ask("operations", wanted, fits))

    @property
    def pipeline_cycles(self) -> int:
        return self._count("pipeline_cycles", 0)

    @property
    def is_pipeline(self) -> bool:
        return self._flag("is_pipeline")

    @property
    def reads_in_place(self) -> bool:
        return self._flag("reads_in_place")

    @property
    def streams_operands(self) -> bool:
        return self._flag("streams_operands")

    @property
    def spares(self) -> Spares:
        spares: Spares = self._ask("spares", "Spares", lambda each: isinstance(each, Spares))
        return spares

    def cells(self, kinds: Collection[Operation]) -> int:
        return int(self._ask("cells", "a whole number", _is_whole, kinds))

    def compute_cycles(self, kind: Kind) -> int:
        return self._count("compute_cycles", int(kind in self.duties), kind)

    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        _check_netlist(self, tuple(controls.modes), latching, len(controls.spares))
        # The core has wires of its own that are named after the unit, such as its result.
        return self.build_unchecked(controls, latching, f"{name}_own")

    def build_unchecked(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        bits = self.representation.register_bits

        def fits(result: object) -> bool:
            return isinstance(result, WireVector) and result.bitwidth == bits

        return self._ask("build", f"a wire of {bits} bits", fits, controls, latching, name)


@lru_cache(maxsize=256)
def _check_netlist(
    unit: PluggedUnit, kinds: tuple[Operation, ...], latching: Latching, spares: int
) -> None:
    """Build the unit by itself, since a loose wire in a whole core could not be traced to it."""
    bits, arity = unit.representation.register_bits, max(kind.arity for kind in kinds)
    block = pyrtl.Block()
    with pyrtl.set_working_block(block, no_sanity_check=True):
        controls = Controls(
            operands=[Input(bits) for _ in range(arity)],
            loads=[Input(1) for _ in range(arity)],
            run=Input(1),
            last=Input(1),
            modes={kind: Input(1) if len(kinds) > 1 else Const(1, 1) for kind in kinds},
            spares=[SparePort(Input(1), Input(bits), WireVector(bits)) for _ in range(spares)],
        )
        given = set(block.wirevector_set)
        result = unit.build_unchecked(controls, latching, "unit")
    made = block.wirevector_set - given
    ports = sorted(wire.name for wire in made if isinstance(wire, Input | pyrtl.Output))
    # A core may have several of the unit, and each needs names of its own.
    fixed = sorted(
        each.name for each in made if not each.name.startswith(("unit", "tmp", "const_"))
    )
    try:
        if result not in block.wirevector_set:
            raise CheckError("the result is a wire from an earlier call")
        if ports:
            raise CheckError(f"{ports[0]!r} is a port, and a unit has only its controls and result")
        if block.logic_subset("m@"):
            raise CheckError("there is a memory, and a unit is priced only as gates and registers")
        if fixed:
            raise CheckError(f"the name {fixed[0]!r} must start with the argument `name`")
        read_netlist(block)
    except CheckError as error:
        raise unit.plugin.fault("build", f"in what build made, {error}") from None


def _is_whole(number: object) -> bool:
    return hasattr(number, "__index__") and not isinstance(number, bool | WireVector)


def _said(answer: object) -> str:
    return f"one of {answer.bitwidth} bits" if isinstance(answer, WireVector) else brief(answer)


def plugin_of(unit: Unit) -> Plugin | None:
    """The user's class behind a machine's unit, if there is one."""
    plain = unit.inner if isinstance(unit, ChainedMultiplier) else unit
    return plain.plugin if isinstance(plain, PluggedUnit) else None
