"""A flat netlist as Yosys writes it in JSON, and the function that each of its cells computes."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import shake_128
from pathlib import Path
from typing import NamedTuple

from hwsw_explore.cost.liberty import LibraryCell, evaluate_function
from hwsw_explore.netlist.verilog.graph import post_order

#: A net's number, or the constant "0", "1" or "x".
Net = int | str

_PATTERN_BYTES = 256
_GATES = {
    "$_BUF_": "A",
    "$_NOT_": "!A",
    "$_AND_": "A B",
    "$_NAND_": "!(A B)",
    "$_ANDNOT_": "A !B",
    "$_OR_": "A + B",
    "$_NOR_": "!(A + B)",
    "$_ORNOT_": "A + !B",
    "$_XOR_": "A ^ B",
    "$_XNOR_": "!A ^ B",
    "$_MUX_": "A !S + B S",
}
# The outputs of Yosys's own cells, and of the FPGAs' logic, carry, RAM and DSP primitives.
_OUTPUT_PIN = re.compile(r"Y|Q|C?O|LO|[SD]PO|DO\w*|Z|S[01]|COUT|P\d*|[ABP]COUT")


@dataclass(frozen=True, eq=False)
class CellInstance:
    """A cell of a netlist, with the nets on its pins. A LUT has its truth table in `table`."""

    name: str
    type: str
    inputs: dict[str, list[Net]]
    outputs: dict[str, list[Net]]
    table: str

    def reads(self) -> list[Net]:
        return [net for nets in self.inputs.values() for net in nets]

    def drives(self) -> list[Net]:
        return [net for nets in self.outputs.values() for net in nets]


class Signature(NamedTuple):
    """A fingerprint of the Boolean function on a net.

    Its variables are the module's inputs and the outputs of flip-flops, RAMs and carry chains.

    Attributes:
        values: The function's value for 2048 fixed random assignments, one in each bit.
        support: The variables in its fan-in cone, as a bit mask. This tells apart functions that
            differ too seldom for the random assignments to show it.
    """

    values: int
    support: int

    def up_to_inversion(self) -> "Signature":
        return Signature(max(self.values, ~self.values), self.support)


class YosysNetlist:
    """The one module in a JSON file. `library` describes the standard cells that it may use."""

    def __init__(self, file: Path, library: Mapping[str, LibraryCell]) -> None:
        (module,) = json.loads(file.read_bytes())["modules"].values()
        self.types = {**library, **{name: LibraryCell({"Y": f}) for name, f in _GATES.items()}}
        self.wires: dict[str, list[Net]] = {
            name: wire["bits"] for name, wire in module["netnames"].items()
        }
        self.inputs: dict[str, list[Net]] = {
            name: port["bits"]
            for name, port in module["ports"].items()
            if port["direction"] == "input"
        }
        self.cells = []
        for name, cell in sorted(module["cells"].items()):
            pins, known = cell["connections"], self.types.get(cell["type"])
            is_output = known.functions.get if known else _OUTPUT_PIN.fullmatch
            outputs = {pin: nets for pin, nets in pins.items() if is_output(pin)}
            inputs = {pin: nets for pin, nets in pins.items() if pin not in outputs}
            table = cell["parameters"].get("INIT" if cell["type"] == "LUT4" else "LUT", "")
            self.cells.append(CellInstance(name, cell["type"], inputs, outputs, table))
        self.drivers = {net: cell for cell in self.cells for net in cell.drives()}

    def is_logic(self, cell: CellInstance) -> bool:
        """Whether a cell is a LUT or a gate, as the technology mapper takes and makes them."""
        return bool(cell.table) or (cell.type in self.types and not self.types[cell.type].state)

    def driving(self, nets: Sequence[Net]) -> list[CellInstance]:
        return [self.drivers[net] for net in nets if net in self.drivers]

    def sources(self, cell: CellInstance) -> list[CellInstance]:
        return self.driving(cell.reads())

    def in_order(self) -> list[CellInstance]:
        """The cells, with each LUT and gate after those that drive it."""
        order = [cell for cell in self.cells if not self.is_logic(cell)]
        seen = set(order)
        for cell in self.cells:
            order += post_order(cell, self.sources, seen)
        return order

    def signatures(self, variables: dict[str, Signature]) -> dict[Net, Signature]:
        """Simulate the logic. Netlists that share `variables` get signatures that compare."""

        def variable(*key: object) -> Signature:
            name = repr(key)
            if name not in variables:
                values = int.from_bytes(shake_128(name.encode()).digest(_PATTERN_BYTES))
                variables[name] = Signature(values, 1 << len(variables))
            return variables[name]

        known: dict[Net, Signature] = {"1": Signature(~0, 0)}
        for name, nets in self.inputs.items():
            known.update((net, variable(name, place)) for place, net in enumerate(nets))
        for cell in self.in_order():
            if self.is_logic(cell):
                operands = [known.get(net, Signature(0, 0)) for net in cell.reads()]
                names = list(cell.inputs)
            elif cell.type in self.types:
                stored = variable(cell.name, "Q", 0)
                operands = [stored, stored._replace(values=~stored.values)]
                names = list(self.types[cell.type].state)
            else:
                for pin, nets in cell.outputs.items():
                    known.update((net, variable(cell.name, pin, n)) for n, net in enumerate(nets))
                continue
            values, support = [each.values for each in operands], 0
            for each in operands:
                support |= each.support
            for pin, (net,) in cell.outputs.items():
                if cell.table:
                    result = _look_up(cell.table, values)
                else:
                    function = self.types[cell.type].functions[pin]
                    result = evaluate_function(function, dict(zip(names, values, strict=True)))
                known[net] = Signature(result, support)
        return known


def _look_up(table: str, inputs: Sequence[int]) -> int:
    """A truth table, highest row first, applied to each bit position of the inputs."""
    if "0" not in table or "1" not in table:
        return ~0 if "1" in table else 0
    *lower, top = inputs
    half = len(table) // 2
    return top & _look_up(table[:half], lower) | ~top & _look_up(table[half:], lower)
