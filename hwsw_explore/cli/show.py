"""`hwsw show`."""

import typer

from hwsw_explore.cli import options
from hwsw_explore.cli.arguments import read_space


def show(design: options.DesignArguments = None) -> None:
    """Print one design's program, schedule, microcode and host steps."""
    from hwsw_explore.evaluation.build import build
    from hwsw_explore.evaluation.limits.spare import spare_hardware

    built = build(read_space(design).only_design())
    hardware = built.coprocessor
    sections = {
        "Program": built.recipe.program,
        "Not built": "\n".join(spare_hardware(built.asked.machine, built.system)),
        "Schedule": hardware and hardware.schedule,
        "Microcode": hardware and hardware.microcode,
        "Host": built.system.host,
    }
    for title, content in sections.items():
        if content:
            typer.secho(f"== {title} ==", bold=True)
            typer.echo(f"{content}\n")
