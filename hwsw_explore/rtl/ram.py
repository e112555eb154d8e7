"""The names of the RAMs of a coprocessor."""

ELEMENTS, MICROCODE = "elements", "microcode"
