"""The five groups into which a breakdown sorts the core's components."""

from functools import cache

UNITS, STORAGE, MULTIPLEXERS, CONTROL, BUS = "units", "storage", "multiplexers", "control", "bus"
GROUPS = (UNITS, STORAGE, MULTIPLEXERS, CONTROL, BUS)

_MEMBERS = {
    STORAGE: ("registers", "RAM"),
    MULTIPLEXERS: ("operands", "write-back"),
    BUS: ("bus slave", "host access"),
}


@cache
def group_of(component: str) -> str:
    """The group of the component that has this name, in a breakdown or as a net's tag.

    >>> [group_of(name) for name in ("adder0", "adder0 operands", "adder0 control", "RAM")]
    ['units', 'multiplexers', 'control', 'storage']
    """
    if component[-1].isdigit():
        return UNITS
    groups = (group for group, names in _MEMBERS.items() if component.endswith(names))
    return next(groups, CONTROL)


def module_of(component: str) -> str:
    """The Verilog submodule that holds a component. Components with one answer share a module.

    >>> [module_of(name) for name in ("adder0 operands", "write-back", "RAM")]
    ['adder0_operands', 'write_back', 'ram']
    """
    return component.lower().replace(" ", "_").replace("-", "_")
