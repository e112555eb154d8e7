"""The design or space that a command's arguments name."""

from dataclasses import replace
from typing import TYPE_CHECKING

import typer

if TYPE_CHECKING:
    from hwsw_explore.design.space import Space


def read_space(arguments: list[str] | None, own_scalar: bool = False) -> "Space":
    """The arguments' space. Knobs without effect get notes here, in place of warnings."""
    from hwsw_explore.api.reserved import check_parameter_names
    from hwsw_explore.design.outline import notes
    from hwsw_explore.design.space import space_from_arguments

    space = space_from_arguments(arguments or [])
    check_parameter_names(space.plugins())
    for note in notes(space, own_scalar):
        typer.echo(f"hwsw: note: {note}", err=True)
    return replace(space, given=frozenset())
