"""Random designs over small fields, for property tests."""

import random

from hypothesis import strategies as st

from hwsw_explore.algebra.radix import frobenius_radix
from hwsw_explore.algorithms.catalog import builtin_formulas
from hwsw_explore.algorithms.formula_set import check_holds_for
from hwsw_explore.algorithms.methods import METHODS
from hwsw_explore.algorithms.methods.regular import RegularMethod
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.host.profile import load_profile
from hwsw_explore.units.prime.solinas import has_special_form
from hwsw_explore.units.registry import INVERTER_KINDS, MULTIPLIER_KINDS, kinds_for, takes
from tests.support.curves import (
    FAMILIES,
    TINY_PRIME_CURVES,
    fields,
    koblitz_curve,
    next_field,
    prime_curve,
    random_curve,
)

BINARY_MULTIPLIERS = [kind for kind in kinds_for(next_field(5)) if kind in MULTIPLIER_KINDS]

#: The knobs of a core without protection, as the papers have them and as 0.1.0 had.
UNPROTECTED = {"validation": False, "fixed_length": False, "recoding": "host"}
#: What `umi2-alu` needs.
REGISTER_FILE = {
    "storage": "ram",
    "read_ports": 1,
    "write_ports": 1,
    "multipliers": 1,
    "pipeline": 0,
    "host_port": False,
}


def sets_for(curve):
    """The built-in formula sets that hold for a curve."""
    for formulas in builtin_formulas():
        try:
            check_holds_for(formulas, curve)
        except InfeasibleError:
            continue
        yield formulas


def methods_for(formulas):
    return [name for name, method in METHODS.items() if not method.missing(formulas)]


def methods_on(curve, formulas):
    return [name for name in methods_for(formulas) if name != "tnaf" or frobenius_radix(curve)]


def widths(method, widest=4):
    """The values of `window_bits` to try, or None alone for a method without a window."""
    if not hasattr(METHODS[method], "window_bits"):
        return [None]
    return list(range(1 + method.endswith("naf"), widest + 1))


@st.composite
def arithmetic_knobs(draw, curve=None):
    """A curve, by default a binary one, with formulae and a method that suit it."""
    if curve is None:
        family = draw(st.sampled_from(("ec", "ec", "ec", *FAMILIES)))
        curve = random_curve(family, draw(fields(5, 17)), random.Random(draw(st.integers(0, 999))))
        if family == "ec" and draw(st.booleans()):
            curve = koblitz_curve(curve.field, draw(st.integers(0, 1)))
    formulas = draw(st.sampled_from(list(sets_for(curve))))
    method = draw(st.sampled_from(methods_on(curve, formulas)))
    regular = issubclass(METHODS[method], RegularMethod)
    outputs = ["affine"] + ["projective"] * (not formulas.is_affine) + ["x"] * (curve.genus == 1)
    return {
        "curve": curve,
        "formulas": formulas.name,
        "method": method,
        "window_bits": draw(st.sampled_from(widths(method))),
        "fixed_length": regular
        and not formulas.shared
        and draw(st.sampled_from([True, True, False])),
        "recoding": draw(st.sampled_from(["hardware", "hardware", "host"])),
        "validation": draw(st.sampled_from([True, True, False])),
        "output": draw(st.sampled_from(outputs)),
        "constants": draw(
            st.sampled_from(["fixed"] + ["loadable"] * (method not in ("comb", "tnaf")))
        ),
        "scalar_bits": draw(st.integers(1, 9)),
    }


@st.composite
def machine_knobs(draw, m, multiplier_kind=None):
    """Every knob of the hardware, in combinations that can be built."""

    def one_of(*values):
        return draw(st.sampled_from(values))

    inverter_kind, multiplier_kind = (
        one_of(*INVERTER_KINDS),
        multiplier_kind or one_of(*BINARY_MULTIPLIERS),
    )
    knobs = {
        "multipliers": one_of(1, 2, 3, 4),
        "digit": draw(st.integers(1, m)),
        "multiplier_kind": multiplier_kind,
        "latch_cycles": one_of(0, 0, 1, 2, 2, 3, 4),
        "latch_overlap": one_of(False, True),
        "stages": one_of(1, 2, 3, 5),
        "chain": one_of(False, True),
        "mac": one_of(False, True),
        "adders": one_of(1, 2, 3),
        "squarers": one_of(1, 0, 2),
        "inverters": one_of(0, 0, 1, 2),
        "dividers": one_of(0, 0, 1, 2) if takes(inverter_kind, "divides") else 0,
        "inverter_kind": inverter_kind,
        "inverter_digit": one_of(1, 2, 3, 4, 2 * m - 1 if m < 8 else 7),
        "storage": "registers" if multiplier_kind == "in-place" else one_of("registers", "ram"),
        "read_ports": one_of(1, 2, 3, 4),
        "write_ports": one_of(1, 2),
        "access_cycles": one_of(1, 2, 3),
        "interconnect": one_of("multiplexers", "bus"),
        "host_port": one_of(False, True),
        "control": one_of("rom", "hardwired", "ram"),
        "issue": one_of("overlapped", "overlapped", "blocking"),
        "issue_cycles": one_of(0, 0, 0, 1, 2, 3),
        "pipeline": one_of(0, 0, 1, 2, 3),
        "forwarding": one_of(False, True, True),
        "scheduler": one_of("list", "list", "written"),
        "bus": one_of("apb", "ports", "axi-lite"),
        "bus_width": one_of(8, 1, 3, 16, 32, 64),
        "bus_cycles": one_of(2, 3, 5),
    }
    if knobs["bus"] == "axi-lite":
        knobs |= {"bus_width": one_of(32, 64), "bus_cycles": one_of(3, 4, 6)}
    return knobs | REGISTER_FILE if multiplier_kind == "umi2-alu" else knobs


@st.composite
def design_knobs(draw, partitions=("full",), multiplier_kind=None):
    knobs = draw(arithmetic_knobs())
    knobs |= draw(machine_knobs(knobs["curve"].field.m, multiplier_kind))
    if knobs["formulas"].startswith("jiang"):
        # Their time steps need enough units, which is not what these tests are about.
        knobs |= {"multipliers": 6, "inverters": 3, "dividers": 2, "inverter_kind": "two-step"}
    knobs["partition"] = draw(st.sampled_from(partitions))
    if knobs["multiplier_kind"] == "umi2-alu":
        knobs |= REGISTER_FILE | {"partition": knobs["partition"].replace("multiplier", "field")}
        if knobs["formulas"].startswith("jiang"):
            knobs["scheduler"] = "list"
    return draw(with_host(knobs))


@st.composite
def prime_machine_knobs(draw, field, narrowest=1):
    """Every knob of the hardware for a prime field. No digit or limb is below `narrowest`."""
    kinds = ["montgomery", *["solinas"] * has_special_form(field)]
    sizes = st.just(field.bits) | st.integers(narrowest, field.bits)
    return draw(machine_knobs(field.bits, draw(st.sampled_from(kinds)))) | {
        "digit": draw(sizes),
        "limb": draw(sizes),
        "stages": draw(st.integers(1, 8)),
        "adder_stages": draw(st.integers(1, 4)),
        "lazy": (lazy := draw(st.booleans())),
        "host_port": not lazy and draw(st.booleans()),
        "target": draw(st.sampled_from(["artix7", "ecp5", "asic"])),
        **dict.fromkeys(("squarers", "inverters", "dividers"), 0),
        "chain": False,
    }


@st.composite
def prime_design_knobs(
    draw, partitions=("full",), curves=(*TINY_PRIME_CURVES, "solinas-40", "montgomery-48")
):
    curve = prime_curve(draw(st.sampled_from(curves)))
    knobs = draw(arithmetic_knobs(curve))
    knobs |= draw(prime_machine_knobs(curve.field, narrowest=1 + curve.field.bits // 8))
    knobs["partition"] = draw(st.sampled_from(partitions))
    if knobs["partition"] == "multiplier":
        knobs["lazy"] = False
    if knobs["scheduler"] == "written":  # a formula without time steps starts all that it can
        knobs["multipliers"] = 12
    return draw(with_host(knobs))


@st.composite
def with_host(draw, knobs):
    if knobs["partition"] != "full" or draw(st.booleans()):
        host = "arm7tdmi"
        if knobs["bus"] != "axi-lite":
            host = draw(st.sampled_from([host, "avr", "8051"]))
        width = min(knobs["bus_width"], load_profile(host).word_bits)
        knobs |= {"host": host, "bus_width": width, "clock_mhz": 1}
        knobs["host_mhz"] = draw(st.sampled_from([None, None, 0.13, 2.5]))
    return knobs
