"""The five cuts between host and coprocessor, each derived from the one program."""

from collections.abc import Callable
from functools import cache

from hwsw_explore.compile.partitions.base import Request, System
from hwsw_explore.compile.partitions.field import cut_at_field_operations
from hwsw_explore.compile.partitions.full import cut_above_the_loop
from hwsw_explore.compile.partitions.group import cut_at_group_operations
from hwsw_explore.compile.partitions.multiplier import cut_at_products
from hwsw_explore.compile.partitions.software import cut_nothing_off
from hwsw_explore.knobs import Hardware, OneOf, declare, declared

PARTITIONS: dict[str, Callable[[Request], System]] = {
    "software": cut_nothing_off,
    "multiplier": cut_at_products,
    "field": cut_at_field_operations,
    "group": cut_at_group_operations,
    "full": cut_above_the_loop,
}


#: The hardware that a partition does without.
_LACKS = {
    "software": set(Hardware),
    "multiplier": {Hardware.DATAPATH, Hardware.CONTROL},
    "field": {Hardware.CONTROL},
}


@cache
def _knobs_without_hardware(partition: str) -> dict[str, str]:
    """The knobs of the hardware that a partition lacks, with the partitions that have it."""
    return {
        knob.name: "partition="
        + " or ".join(name for name in PARTITIONS if knob.part not in _LACKS.get(name, ()))
        for knob in declared().values()
        if knob.part in _LACKS.get(partition, ())
    }


declare(
    "partition",
    "The largest thing that hardware does alone",
    OneOf(PARTITIONS),
    "full",
    after="scheduler",
    disables=lambda knobs: _knobs_without_hardware(knobs["partition"]),
)
