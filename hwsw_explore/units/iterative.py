"""Iterative units, which repeat one step on a few registers, and their shared latching."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import reduce
from operator import or_

from pyrtl import Const, Register, WireVector, select

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.algebra.field import Field
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.ir.graph import Operation
from hwsw_explore.units.base import Controls, Latching, Unit

State = Mapping[str, WireVector]


class Needed(Enum):
    """The compute cycles in which a variable's value matters, if no step changes it.

    Without latched inputs, one that is needed only in the first cycle takes no register, and one
    that is needed only in the last takes no multiplexer.
    """

    ALWAYS = auto()
    FIRST = auto()
    LAST = auto()


@dataclass(frozen=True)
class Variable:
    """A state variable of a unit. It takes its `initial` value when `operand` is loaded."""

    initial: WireVector
    operand: int = 0
    needed: Needed = Needed.ALWAYS


@dataclass(frozen=True)
class IterativeUnit(Unit):
    """A unit that repeats one step in each compute cycle.

    A subclass gives its state variables, the step, and the variable that ends with the result. This
    class builds the registers and the latching around them.
    """

    field: BinaryField

    @abstractmethod
    def variables(self, controls: Controls) -> Mapping[str, Variable]:
        """The state before the first step, by name."""

    @abstractmethod
    def step(self, state: State, controls: Controls) -> State:
        """The variables that one compute cycle changes, with their new values."""

    @property
    @abstractmethod
    def result_variable(self) -> str:
        """The variable that holds the result after the last step.

        It is the same for all operations, since the mode may have changed when it is read.
        """

    def finish(self, value: WireVector) -> WireVector:
        """The output logic, which makes the result from the final value of its variable."""
        return value

    def build(self, controls: Controls, latching: Latching, name: str) -> WireVector:
        variables = self.variables(controls)
        iterates = any(self.compute_cycles(kind.core) > 1 for kind in controls.modes)

        state: dict[str, WireVector] = {}
        registers: dict[str, Register] = {}
        for key, variable in variables.items():
            at_hand = not latching.inputs or isinstance(variable.initial, Const)
            if at_hand and (not iterates or variable.needed is Needed.FIRST):
                state[key] = variable.initial
                continue
            state[key] = registers[key] = Register(len(variable.initial), f"{name}_{key}")
            if not latching.inputs and variable.needed is not Needed.LAST:
                state[key] = select(controls.loads[0], variable.initial, registers[key])

        stepped = self.step(state, controls)
        result = stepped[self.result_variable]
        stored = dict(stepped) if iterates else {}
        if latching.output:
            stored[self.result_variable] = result

        for key, register in registers.items():
            initial, load = variables[key].initial, controls.loads[variables[key].operand]
            if key not in stored:
                register.next <<= select(load, initial, register)
            elif latching.inputs:
                register.next <<= _load_or_step(register, variables[key], controls, stored[key])
            else:
                register.next <<= select(controls.run, stored[key], register)

        if not latching.output:
            return self.finish(result)
        output = registers.get(self.result_variable)
        if output is None:
            output = Register(len(result), f"{name}_{self.result_variable}")
            output.next <<= select(controls.run, result, output)
        return self.finish(output)


def _load_or_step(
    register: Register, variable: Variable, controls: Controls, stepped: WireVector
) -> WireVector:
    """A register's next value, in the form that maps to a flip-flop's set, clear and enable."""
    initial, load = variable.initial, controls.loads[variable.operand]
    if isinstance(initial, Const):
        return select(load, initial, select(controls.run, stepped, register))
    return select(controls.enable(variable.operand), select(load, initial, stepped), register)


def in_mode(controls: Controls, *kinds: Operation) -> WireVector:
    """A wire that is high while the operation is one of `kinds`. It is constant if it can be."""
    wires = [wire for kind, wire in controls.modes.items() if kind in kinds]
    if len(wires) in (0, len(controls.modes)):
        return Const(bool(wires), bitwidth=1)
    return reduce(or_, wires)


def cycles_for(steps: int, steps_per_cycle: int) -> int:
    return -(-steps // steps_per_cycle)


def check_range(knob: str, value: int | None, most: int, field: Field) -> None:
    """Raise `InfeasibleError` unless the knob's value is from 1 to `most`."""
    if value is None or not 1 <= value <= most:
        raise InfeasibleError(f"{knob}={value} does not fit {field.label}. Accepted: 1 to {most}")
