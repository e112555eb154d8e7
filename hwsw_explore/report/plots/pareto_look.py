"""The styles of a Pareto plot and its legend, which the printed and the interactive plot share."""

from typing import NamedTuple

from hwsw_explore.report.plots.figure import INK
from hwsw_explore.report.plots.marks import Style, line_of, style_of
from hwsw_explore.report.plots.pareto_view import ParetoView


class ParetoLook(NamedTuple):
    """How a view is drawn. A sample for the legend has a line only if the plot has that line.

    Attributes:
        groups: The style of each group's markers.
        fronts: The style of each front's line.
        group_samples: One for each group, with its name, if the groups have names.
        front_samples: One for the fronts, unless those of the groups or the origins show them.
        origin_lines: The line of one front of each origin.
    """

    groups: list[Style]
    fronts: list[Style]
    group_samples: list[tuple[Style, str]]
    front_samples: list[tuple[Style, str]]
    origin_lines: dict[str, Style]


def pareto_look(view: ParetoView) -> ParetoLook:
    groups = [style_of(number) for number in range(len(view.groups))]
    if view.shade:
        groups = [style._replace(colour=INK) for style in groups]
    fronts, group_lines, origin_lines = [], dict[int | None, Style](), dict[str, Style]()
    for front in view.fronts:
        own = None if front.group is None else groups[front.group]
        style = line_of(view.origins, front.origin, own)
        fronts.append(style._replace(marker=""))
        if front.has_steps:
            group_lines.setdefault(front.group, style)
            origin_lines.setdefault(front.origin, style)
    group_samples = [
        (group_lines.get(number, groups[number]._replace(dashes="")), group.name)
        for number, group in enumerate(view.groups if view.keys else ())
    ]
    front_samples = []
    if None in group_lines and not view.origins.mixed:
        keys = " and ".join(view.front_keys)
        front_samples = [(Style(marker=""), f"front of each {keys}" if keys else "Pareto front")]
    return ParetoLook(groups, fronts, group_samples, front_samples, origin_lines)
