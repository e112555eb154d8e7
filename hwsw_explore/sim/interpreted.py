"""The simulator `pyrtl`: PyRTL's own FastSimulation, with waveforms on request."""

from collections.abc import Iterable, Iterator
from operator import index

import pyrtl

from hwsw_explore.errors import CheckError, HwswError
from hwsw_explore.netlist.order import Netlist, read_netlist
from hwsw_explore.sim.base import Simulator


class InterpretedSimulator(Simulator):
    """A simulator that runs the netlist in Python: quick to set up, and slow to run.

    Args:
        block: The circuit. It is not changed.
        record: Keep the ports and every wire that was given a name, for `vcd`.
    """

    name = "pyrtl"

    def __init__(self, block: pyrtl.Block, *, record: bool = False) -> None:
        netlist = read_netlist(block)
        super().__init__(netlist)
        recorded = _named_wires(block) if record else []
        self._recorded = [wire.name for wire in recorded]
        self._waveform = None
        if record:
            from hwsw_explore.sim.vcd import Waveform  # pyvcd takes a while to import

            self._waveform = Waveform({wire.name: len(wire) for wire in recorded})
        self._inputs = dict.fromkeys(self._input_widths, 0)
        self._simulation = _FastSimulation(tracer=None, block=_OrderedBlock(netlist, recorded))

    def drive(self, /, **inputs: int) -> None:
        for name, value in inputs.items():
            width = self._input_widths.get(name)
            if width is None or index(value) >> width:
                raise self._drive_error(name, value)
            self._inputs[name] = int(value)

    def step(self, cycles: int = 1) -> None:
        self._check_run(cycles)
        for _ in range(cycles):
            self._simulate_cycle()

    def read(self, output: str) -> int:
        if output not in self._output_widths or not self.cycle:
            raise self._read_error(output)
        return int(self._simulation.inspect(output))

    def run_until(self, output: str, limit: int) -> bool:
        self._check_flag(output)
        self._check_run(limit)
        for _ in range(limit):
            self._simulate_cycle()
            if self._simulation.inspect(output):
                return True
        return False

    def vcd(self) -> str:
        """The cycles so far as a Value Change Dump, with a clock of period 10 ns."""
        if self._waveform is None:
            raise HwswError("there is no waveform: the simulator was made without record=True")
        return self._waveform.vcd()

    def _simulate_cycle(self) -> None:
        try:
            self._simulation.step(self._inputs)
        except pyrtl.PyrtlError as error:
            raise CheckError(f"cycle {self.cycle}: {error}") from error
        self.cycle += 1
        if self._waveform is not None:
            self._waveform.add_cycle(list(map(self._simulation.inspect, self._recorded)))


def _named_wires(block: pyrtl.Block) -> list[pyrtl.WireVector]:
    return [
        wire
        for name, wire in sorted(block.wirevector_by_name.items())
        if isinstance(wire, pyrtl.Input | pyrtl.Output) or not name.startswith(("tmp", "const"))
    ]


class _FastSimulation(pyrtl.FastSimulation):  # type: ignore[misc]
    """PyRTL's simulator, with variable names that cannot clash with its own."""

    def _varname(self, wire: pyrtl.WireVector) -> str:
        # PyRTL uses the wire's own name, so one called `d` or `regs` overwrites its variables.
        return f"wire{id(wire)}"


class _OrderedBlock(pyrtl.Block):  # type: ignore[misc]
    """The block as FastSimulation sees it: in a fixed order, and with `shown` wires as Outputs."""

    def __init__(self, netlist: Netlist, shown: Iterable[pyrtl.WireVector]) -> None:
        self.__dict__ = dict(vars(netlist.block))
        scratch = pyrtl.Block()
        self._nets = [part for net in netlist.nets for part in _truncate_apart(net, scratch)]
        for wire in shown:
            if not isinstance(wire, pyrtl.Input | pyrtl.Output | pyrtl.Register):
                probe = pyrtl.Output(len(wire), wire.name, block=scratch)
                self._nets.append(pyrtl.LogicNet("w", None, (wire,), (probe,)))

    def __iter__(self) -> Iterator[pyrtl.LogicNet]:
        return iter(self._nets)

    def sanity_check(self) -> None:
        """Do nothing, since `read_netlist` has checked the block."""


def _truncate_apart(net: pyrtl.LogicNet, scratch: pyrtl.Block) -> list[pyrtl.LogicNet]:
    """Split a net with a narrow destination: FastSimulation would mask only its last term."""
    match net.op:
        case "x":
            width = len(net.args[1])
        case "c":
            width = sum(map(len, net.args))
        case "s":
            width = len(net.op_param)
        case _:
            return [net]
    if width == len(net.dests[0]):
        return [net]
    whole = (pyrtl.WireVector(width, block=scratch),)
    return [
        pyrtl.LogicNet(net.op, net.op_param, net.args, whole),
        pyrtl.LogicNet("w", None, whole, net.dests),
    ]
