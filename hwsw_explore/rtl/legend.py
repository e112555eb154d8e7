"""The comments that tell a reader of the Verilog what each component is."""

from collections.abc import Iterator

from hwsw_explore.compile.coprocessor import Coprocessor

_PURPOSES = {
    "bus slave": "The bus protocol, the address decoders and the interrupt.",
    "host access": "The path between the bus's words and whole field elements.",
    "sequencer": "Counts out the cycles of each word, and says when a run begins and ends.",
    "program": "The microcode, and the current word cut into its fields. sN is issue slot N.",
    "instruction": "The word that the host writes, cut into its fields. sN is issue slot N.",
    "program address": "The program counter, and the choice of its next address.",
    "program upload": "The registers through which the host loads the microcode.",
    "scalar loop": "Holds the scalar, and steps through its digits.",
    "guards": "The tests for exceptional cases, and the flags of the status.",
    "registers": "The field elements, in flip-flops.",
    "RAM": "The field elements, in a RAM.",
    "operands": "The multiplexers between the RAM's read ports and the units.",
    "write-back": "The multiplexers that choose what is written to the storage.",
    "read decoders": "The select lines of the operand multiplexers.",
    "write decoders": "The write enable and the source of each register.",
    "read addresses": "The address of each of the RAM's read ports.",
    "write addresses": "The address and the enable of each of the RAM's write ports.",
}


def legend(design: Coprocessor) -> dict[str, str]:
    """A few lines on each component, by its line in the breakdown."""
    notes = dict(_PURPOSES)
    for unit in design.datapath.units:
        kinds = ", ".join(map(str, unit.kinds))
        notes[unit.name] = f"An arithmetic unit in {design.machine.field.label}: {kinds}."
        notes[f"{unit.name} control"] = f"Decodes slot {unit.slot} and times {unit.name}."
        notes[f"{unit.name} operands"] = f"The multiplexers from the registers to {unit.name}."
    storage = "RAM" if design.machine.timing.ram else "registers"
    notes[storage] = "\n".join([notes[storage], *_variables(design)])
    guards = enumerate(design.schedule.program.guards(), 1)
    notes["guards"] += "".join(f"\n  guard{number}: {name}" for number, name in guards)
    return notes


def _variables(design: Coprocessor) -> Iterator[str]:
    """Where the program keeps its named values."""
    schedule, in_ram = design.schedule, design.machine.timing.ram is not None
    named = [*enumerate(schedule.homes), *enumerate(schedule.parameters, schedule.registers)]
    if named:
        yield "These hold variables from one block of the program to the next:"
    for number, name in named:
        element = f" (element {design.datapath.address(number)})" if in_ram else ""
        yield f"  r{number}{element}: {name}"
