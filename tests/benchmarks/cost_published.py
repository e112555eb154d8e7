"""The published figures that the targets are fitted on or compared with."""

from hwsw_explore.algebra.binary_field import BinaryField
from hwsw_explore.cost.estimate import estimate, estimate_unit
from hwsw_explore.design.design import Design
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.evaluate import Options, evaluate_build
from hwsw_explore.ir.graph import Kind
from hwsw_explore.units.base import Latching
from hwsw_explore.units.lsd import LsdMultiplier
from tests.support.designs import UNPROTECTED

GF81, GF89, GF167 = BinaryField((81, 4, 0)), BinaryField((89, 38, 0)), BinaryField((167, 6, 0))

# Wollinger 2004, multipliers for GF(2^89) on a Virtex-II. By digit: slices, MHz.
WOLLINGER = {
    1: (145, 97.5),
    4: (239, 106.8),
    8: (414, 110.1),
    16: (645, 87.4),
    32: (1189, 71.6),
    45: (1616, 63.7),
    89: (3205, 52.2),
}

# Pontow 2004, Tables 7.2 and 7.6, Type II on a Virtex-E: field, digit, LUTs, slices, MHz.
PONTOW = [
    (GF167, 4, 1085, 816, 120.6),
    (GF167, 8, 1541, 1170, 121.1),
    (GF167, 16, 2407, 1563, 133.9),
    (GF167, 32, 4431, 2799, 113.4),
    (GF81, 4, 553, 416, 121.4),
    (GF81, 8, 804, 581, 137.4),
    (GF81, 16, 1284, 775, 134.4),
    (GF81, 32, 2236, 1387, 115.4),
]

# Jiang et al. 2008, Table V, the original design on a Virtex-4.
JIANG_MHZ = 222.0

# Fan et al. 2011, Table 6: their Type II at 13.4 microwatts, and three designs of Lee et al. 2008.
FAN_TYPE_2 = {"preset": "fan2011/umi2-d4", "clock_mhz": 0.3}
FAN_MICROWATTS = 13.4
# By digit: gates, MHz, microwatts.
LEE = {2: (14100, 0.590, 21.55), 3: (14700, 0.411, 15.75), 4: (15400, 0.323, 12.08)}


def like_lee(digit):
    """Our nearest design: a ladder on one small multiplier, without a squarer."""
    return UNPROTECTED | {
        "curve": "B-163",
        "method": "ladder",
        "output": "projective",
        "multiplier_kind": "msd",
        "digit": digit,
        "squarers": 0,
        "issue": "blocking",
        "target": "asic",
        "clock_mhz": LEE[digit][1],
    }


def lone_multiplier(field, digit, target):
    """A multiplier with its own operand and result registers, as the papers' tables count one."""
    return estimate_unit(LsdMultiplier(field, digit), Latching(True, True), (Kind.MUL,), target)


def pontow_type_2(field, digit, target):
    curve = "ec-167" if field == GF167 else "g2-f1f0-81"
    design = Design(curve=curve, digit=digit, partition="multiplier", host="arm7tdmi")
    return estimate(build(design).coprocessor, target)


def jiang_original(target):
    return estimate(build(Design(preset="jiang2008/original-d42")).coprocessor, target)


def predicted(knobs):
    """A design's row, without simulating it."""
    return evaluate_build(build(Design(**knobs)), Options(), simulate=False)
