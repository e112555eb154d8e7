"""Small designs for the cost tests."""

import random

from hwsw_explore.design.design import Design
from hwsw_explore.evaluation.build import build
from tests.support.curves import next_field, random_curve


def coprocessor(m=13, **knobs):
    curve = random_curve("ec", next_field(m), random.Random(m))
    return build(Design(**{"curve": curve, "digit": 4} | knobs)).coprocessor
