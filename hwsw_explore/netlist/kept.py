"""A register that synthesis must leave as it is."""

from pyrtl import Register


class KeptRegister(Register):  # type: ignore[misc]  # PyRTL has no annotations
    """One of several equal registers that share a large fan-out. Synthesis would merge them."""
