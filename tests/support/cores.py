"""A simulated core that stays up for many multiplications."""

import random
from contextlib import suppress

import hwsw_explore as hx
from hwsw_explore.evaluation.arguments import with_random_bits
from hwsw_explore.evaluation.build import build
from hwsw_explore.evaluation.inputs import affine_form, choose_inputs
from hwsw_explore.host.driver import drive
from hwsw_explore.rtl.top import generate
from hwsw_explore.sim.select import make_simulator

FLAGGED = "flagged"


class Core:
    """One simulated coprocessor. Nothing here knows the right answer."""

    def __init__(self, curve, **knobs):
        self.built = build(hx.Design(curve=curve, **knobs))
        self.simulator = make_simulator(generate(self.built.coprocessor), "jit")
        self.rng = random.Random(0)

    def run(self, scalar, point, arguments=None):
        built = self.built
        job = built.job(scalar, point, arguments)
        outcome = drive(built.system, built.resolved.profile, job, self.simulator)
        assert outcome.on_time
        assert not outcome.causes or not any(outcome.outputs)
        return outcome

    def answer(self, **given):
        """A protocol's outputs for inputs as a user gives them, or the causes of its refusal."""
        built, scalar, point = choose_inputs(self.built, **given)
        curve, bits = built.resolved.curve, built.resolved.design.blinding or 0
        outcome = self.run(scalar, point, with_random_bits(built.arguments, curve, bits, self.rng))
        return set(outcome.causes) if outcome.causes or not outcome.outputs else outcome.outputs

    def multiply(self, scalar, point=None):
        """The affine result, or FLAGGED."""
        point = point or self.built.resolved.curve.base
        outcome = self.run(scalar, point)
        with suppress(hx.ExceptionalInputError):
            return FLAGGED if outcome.causes else affine_form(self.built, outcome.outputs, point)
        return FLAGGED
