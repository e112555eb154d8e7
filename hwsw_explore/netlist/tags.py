"""A PyRTL block that remembers which component built each net."""

from collections.abc import Iterator
from contextlib import contextmanager

import pyrtl

from hwsw_explore.netlist.quick import QuickBlock


class TaggedBlock(QuickBlock):
    """A block whose `component_of` has the component's name for each net built inside one.

    >>> block = TaggedBlock()
    >>> with pyrtl.set_working_block(block, no_sanity_check=True), block.component("parity"):
    ...     _ = pyrtl.Input(1) ^ pyrtl.Input(1)
    >>> [(net.op, name) for net, name in block.component_of.items()]
    [('^', 'parity')]
    """

    def __init__(self) -> None:
        super().__init__()
        self.component_of: dict[pyrtl.LogicNet, str] = {}
        #: A name for the Verilog, by the name of a wire that has only a made-up one.
        self.labels: dict[str, str] = {}
        self._open: list[str] = []

    @contextmanager
    def component(self, name: str) -> Iterator[None]:
        """Tag the nets that are added in this context with `name`. Contexts may be nested."""
        self._open.append(name)
        try:
            yield
        finally:
            self._open.pop()

    def add_net(self, net: pyrtl.LogicNet) -> None:
        super().add_net(net)
        if self._open:
            self.component_of[net] = self._open[-1]
