"""The knobs of the host, of its bus and of the clocks."""

from operator import attrgetter

from hwsw_explore.errors import InfeasibleError
from hwsw_explore.host.profile import (
    NO_HOST,
    Profile,
    builtin_profile_name,
    load_profile,
    profile_names,
)
from hwsw_explore.host.profile_file import BUS_CYCLES, BUS_WIDTH, CLOCK_MHZ
from hwsw_explore.knobs import (
    Count,
    Derived,
    Hardware,
    Knobs,
    NameOrFile,
    OneOf,
    Real,
    Redoes,
    Requirement,
    declare,
)
from hwsw_explore.rtl.buses.registry import BUSES


def _check_host(knobs: Knobs) -> None:
    if knobs["host"] == NO_HOST and knobs["partition"] != "full":
        raise InfeasibleError(
            f"partition={knobs['partition']} needs a host, such as host=arm7tdmi."
            " With host=none, only partition=full works"
        )


def _has_host(knobs: Knobs) -> bool:
    host = knobs["host"]
    return (host.name if isinstance(host, Profile) else builtin_profile_name(host)) != NO_HOST.name


def _check_width(knobs: Knobs) -> None:
    host, bus, width = knobs["host"], knobs["bus"], knobs["bus_width"]
    if knobs["partition"] == "software":
        return
    widths, most = BUSES[bus].widths, max(host.word_bits, host.bus.width)
    if host != NO_HOST and (needed := min(widths, default=0)) > most:
        raise InfeasibleError(
            f"bus={bus} has {needed} bits or more, and host={host.name} moves {most} at a time."
            f" bus={host.bus.kind} works"
        )
    if host != NO_HOST and width > most:
        raise InfeasibleError(
            f"bus_width={width} is more than host={host.name} moves at a time."
            f" bus_width={most} works"
        )
    if widths and width not in widths:
        raise InfeasibleError(
            f"bus={bus} cannot have bus_width={width}. Accepted: {', '.join(map(str, widths))}"
        )


def _check_cycles(knobs: Knobs) -> None:
    fewest = BUSES[knobs["bus"]].fewest_cycles
    if knobs["partition"] != "software" and knobs["bus_cycles"] < fewest:
        raise InfeasibleError(
            f"bus_cycles={knobs['bus_cycles']} is too few for bus={knobs['bus']}."
            f" bus_cycles={fewest} works"
        )


def _of_the_host(attribute: str, without_one: str = "") -> Derived:
    text = f"the host's; {without_one} without one" if without_one else "the host's"
    return Derived(text, ("host",), lambda knobs: attrgetter(attribute)(knobs["host"]))


declare(
    "host",
    "The processor",
    NameOrFile(f"{', '.join(profile_names())}, or a profile file", load_profile, profile_names),
    NO_HOST.name,
    after="partition",
    check=_check_host,
    redoes=Redoes.NOTHING,
    tunable=False,
)
declare(
    "bus",
    "The slave's protocol",
    OneOf(BUSES),
    _of_the_host("bus.kind"),
    after="host",
    part=Hardware.BUS,
    redoes=Redoes.NOTHING,
    tunable=False,
)
declare(
    "bus_width",
    "Bits per transfer",
    Count(*BUS_WIDTH),
    _of_the_host("bus.width", str(NO_HOST.bus.width)),
    after="bus",
    part=Hardware.BUS,
    redoes=Redoes.NOTHING,
    check=_check_width,
    title="bus width (bits)",
    worth_trying=lambda _: (8, 16, 32),  # the widths of AMBA's APB
)
declare(
    "bus_cycles",
    "Cycles per transfer",
    Count(*BUS_CYCLES),
    Derived(
        f"the host's; {NO_HOST.bus.cycles} without one; at least the protocol's fewest",
        ("host", "bus"),
        lambda knobs: max(knobs["host"].bus.cycles, BUSES[knobs["bus"]].fewest_cycles),
    ),
    check=_check_cycles,
    after="bus_width",
    part=Hardware.BUS,
    redoes=Redoes.NOTHING,
    tunable=False,
)
declare(
    "clock_mhz",
    "The core's clock, up to fmax_mhz or, for an unchanged preset, its published clock",
    Real(*CLOCK_MHZ),
    Derived(
        "the host's; fmax_mhz without one, or with host_mhz",
        ("host",),
        lambda knobs: None if knobs.get("host_mhz") else knobs["host"].clock_mhz,
    ),
    after="target",
    requires=Requirement(
        "hardware, since host_mhz gives the only clock",
        ("partition", "host_mhz"),
        lambda knobs: knobs["partition"] != "software" or not knobs.get("host_mhz"),
    ),
    redoes=Redoes.NOTHING,
    title="clock (MHz)",
    optional=True,
    tunable=False,
)
declare(
    "host_mhz",
    "The host's own clock, when it is not the core's",
    Real(*CLOCK_MHZ),
    default_text="the core's",
    after="clock_mhz",
    requires=Requirement("a host, such as host=arm7tdmi", ("host",), _has_host),
    redoes=Redoes.NOTHING,
    title="host's clock (MHz)",
    optional=True,
    tunable=False,
)
