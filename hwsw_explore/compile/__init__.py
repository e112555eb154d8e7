"""From a program and a machine to microcode and an address map."""
