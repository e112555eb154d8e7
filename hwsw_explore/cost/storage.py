"""What the prices of the two kinds of storage have in common."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hwsw_explore.compile.datapath import UnitWiring
from hwsw_explore.cost.controller import ControllerPrice
from hwsw_explore.cost.record import Item, TimingPath
from hwsw_explore.cost.shapes import Logic, Shapes, index_bits
from hwsw_explore.cost.unit import UnitPrice


class PricedUnit(NamedTuple):
    wiring: UnitWiring
    price: UnitPrice
    controller: ControllerPrice

    def saving(self, position: int, multiplexer: Logic) -> float:
        """The share of an operand's multiplexers whose last table fits into the unit's first."""
        if self.wiring.guarded and position == 0:
            return 0.0  # the zero test needs that table too
        return self.price.share_with_room(position, multiplexer.last_inputs)


@dataclass
class StoragePrice:
    """By unit: when each operand arrives, and how long the result then takes to be stored."""

    items: list[Item] = field(default_factory=list)
    paths: list[TimingPath] = field(default_factory=list)
    operands: dict[str, list[TimingPath]] = field(default_factory=dict)
    write_ns: dict[str, float] = field(default_factory=dict)


def encoder_size(writers: int, shapes: Shapes) -> float:
    """From one line for each writer to an enable and a multiplexer's index."""
    return shapes.gate(writers).size + index_bits(writers) * shapes.gate(writers // 2).size
