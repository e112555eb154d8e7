"""Area and clock of a coprocessor on a target."""
