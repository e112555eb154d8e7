"""The clock at which a design runs, and its host's beside it."""

from dataclasses import replace

from hwsw_explore.cost.record import ESTIMATED, Cost
from hwsw_explore.design.design import Design
from hwsw_explore.design.published import published_clock_mhz
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.evaluation.build import Build
from hwsw_explore.host.crossing import Crossing


def core_clock_mhz(design: Design, cost: Cost | None) -> float:
    """The clock whose cycles a result counts. Without a core, and so a `cost`, it is the host's."""
    clock = (design.clock_mhz or cost.fmax_mhz) if cost else (design.host_mhz or design.clock_mhz)
    assert clock, "a design without hardware has a host, and a host has a clock"
    return clock


def check_clock(design: Design, cost: Cost | None) -> None:
    """Raise `InfeasibleError` if the core does not reach its `clock_mhz`."""
    if cost and (wanted := design.clock_mhz) and wanted > cost.fmax_mhz:
        # A paper's own report outweighs our estimate of its design, but not a measurement.
        published = published_clock_mhz(design) if cost.clock_source == ESTIMATED else 0
        if wanted > published:
            raise InfeasibleError(
                f"clock_mhz={wanted:g} is too fast for the path {cost.critical_path}."
                f" clock_mhz={max(cost.fmax_mhz, published):g} works"
            )


def at_clock(built: Build, clock_mhz: float) -> Build:
    """The design with its host's profile and firmware timed for a core on this clock."""
    if (host_mhz := built.resolved.design.host_mhz) is None:
        return built
    profile = replace(built.resolved.profile, crossing=Crossing.between(host_mhz, clock_mhz))
    return replace(built, resolved=replace(built.resolved, profile=profile))
