"""The interface that every simulator offers: ports in, ports out."""

from abc import ABC, abstractmethod
from typing import Self

from hwsw_explore.errors import DesignError, HwswError, unknown_name
from hwsw_explore.netlist.order import Netlist


class Simulator(ABC):
    """A cycle-by-cycle simulation of one PyRTL block, which is reached only through its ports.

    Inputs and memories start at 0, and registers at their reset value or 0. A memory that is read
    and written in one cycle gives the old word. If two ports write one address in one cycle, which
    PyRTL leaves undefined, the port that was built last wins. Reading a ROM where it has no data
    raises `CheckError`, and a failed `rtl_assert` raises its own exception; the state is undefined
    after either.

    Attributes:
        name: "pyrtl" or "jit".
        cycle: The number of cycles simulated so far.
    """

    name: str

    def __init__(self, netlist: Netlist) -> None:
        self.cycle = 0
        self._closed = False
        self._input_widths: dict[str, int] = {wire.name: len(wire) for wire in netlist.inputs}
        self._output_widths: dict[str, int] = {wire.name: len(wire) for wire in netlist.outputs}

    @abstractmethod
    def drive(self, /, **inputs: int) -> None:
        """Set Inputs by name. Each holds its value until it is driven again."""

    @abstractmethod
    def step(self, cycles: int = 1) -> None:
        """Simulate that many cycles."""

    @abstractmethod
    def read(self, output: str) -> int:
        """An Output's value during the last simulated cycle, before its clock edge."""

    @abstractmethod
    def run_until(self, output: str, limit: int) -> bool:
        """Simulate up to and including the first cycle in which a 1-bit Output is high.

        Returns:
            Whether it was high within `limit` cycles. Earlier cycles do not count.
        """

    def close(self) -> None:
        """Release compiled code. No more cycles can be simulated; closing again does nothing."""
        self._closed = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    # A bus master calls the methods above a million times, so they check their arguments inline
    # and come here only to build the error.

    def _drive_error(self, name: str, value: int) -> HwswError:
        if name not in self._input_widths:
            return DesignError(unknown_name("input", name, self._input_widths))
        width = self._input_widths[name]
        return DesignError(f"input {name!r} takes an unsigned {width}-bit value, not {value:#x}")

    def _read_error(self, output: str) -> HwswError:
        if output not in self._output_widths:
            return DesignError(unknown_name("output", output, self._output_widths))
        return HwswError(f"output {output!r} has no value before the first cycle")

    def _check_run(self, cycles: int) -> None:
        if self._closed:
            raise HwswError("the simulator is closed")
        if cycles < 0:
            raise DesignError(f"the number of cycles must be 0 or more, not {cycles}")

    def _check_flag(self, output: str) -> None:
        if output not in self._output_widths:
            raise self._read_error(output)
        if (width := self._output_widths[output]) != 1:
            raise DesignError(f"run_until needs a 1-bit output, but {output!r} has {width} bits")
