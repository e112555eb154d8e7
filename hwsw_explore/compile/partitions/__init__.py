"""The five hardware/software partitions, each compiled from the same program."""

from collections.abc import Callable
from functools import cache

from hwsw_explore.compile.partitions.base import CompileRequest, System
from hwsw_explore.compile.partitions.field import partition_field
from hwsw_explore.compile.partitions.full import partition_full
from hwsw_explore.compile.partitions.group import partition_group
from hwsw_explore.compile.partitions.multiplier import partition_multiplier
from hwsw_explore.compile.partitions.order_on_host import for_the_core
from hwsw_explore.compile.partitions.software import partition_software
from hwsw_explore.knobs import Hardware, OneOf, declare, declared

PARTITIONS: dict[str, Callable[[CompileRequest], System]] = {
    "software": partition_software,
    "multiplier": partition_multiplier,
    "field": partition_field,
    "group": partition_group,
    "full": partition_full,
}


def placed(request: CompileRequest, partition: str) -> CompileRequest:
    """The request that a partition takes. Two of them leave the integers to the host."""
    return for_the_core(request) if partition in ("field", "group") else request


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
