"""The five cuts between host and coprocessor, each derived from the one program."""

from collections.abc import Callable

from hwsw_explore.compile.partitions.base import Request, System
from hwsw_explore.compile.partitions.field import cut_at_field_operations
from hwsw_explore.compile.partitions.full import cut_above_the_loop
from hwsw_explore.compile.partitions.group import cut_at_group_operations
from hwsw_explore.compile.partitions.multiplier import cut_at_products
from hwsw_explore.compile.partitions.software import cut_nothing_off

PARTITIONS: dict[str, Callable[[Request], System]] = {
    "software": cut_nothing_off,
    "multiplier": cut_at_products,
    "field": cut_at_field_operations,
    "group": cut_at_group_operations,
    "full": cut_above_the_loop,
}
