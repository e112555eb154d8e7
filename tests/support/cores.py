"""A simulated core that stays up for many multiplications."""

from contextlib import suppress

import hwsw_explore as hx
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.inputs import affine_form
from hwsw_explore.host.driver import drive
from hwsw_explore.rtl.top import generate
from hwsw_explore.sim.select import make_simulator

FLAGGED = "flagged"


class Core:
    """One simulated coprocessor. Nothing here knows the right answer."""

    def __init__(self, curve, **knobs):
        self.built = build(hx.Design(curve=curve, **knobs))
        self.simulator = make_simulator(generate(self.built.coprocessor), "jit")

    def run(self, scalar, point):
        built = self.built
        job = built.job(scalar, point)
        outcome = drive(built.system, built.resolved.profile, job, self.simulator)
        assert outcome.on_time
        assert not outcome.causes or not any(outcome.outputs)
        return outcome

    def multiply(self, scalar, point=None):
        """The affine result, or FLAGGED."""
        point = point or self.built.resolved.curve.base
        outcome = self.run(scalar, point)
        with suppress(hx.ExceptionalInputError):
            return FLAGGED if outcome.causes else affine_form(self.built, outcome.outputs, point)
        return FLAGGED
