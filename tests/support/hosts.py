"""Designs with a host, and runs of their firmware."""

import os
from contextlib import nullcontext

import pytest

from hwsw_explore.design.design import Design
from hwsw_explore.evaluation.build import build
from hwsw_explore.host.firmware.run import run_firmware
from hwsw_explore.host.timeline import timeline
from hwsw_explore.rtl.top import generate
from hwsw_explore.sim.select import make_simulator
from tests.support.tools import require

PROGRAMS = {
    "arm7tdmi": ("arm-none-eabi-gcc",),
    "avr": ("avr-gcc", "simavr", "cc"),
    "8051": ("sdcc", "s51"),
    "picorv32": ("riscv64-unknown-elf-gcc",),
}


def built(**knobs):
    return build(Design(**knobs))


def simulator_for(system, expected_cycles=10_000):
    if system.coprocessor is None:
        return nullcontext()
    return make_simulator(generate(system.coprocessor), "auto", expected_cycles)


def job_for(design, scalar, point=None):
    return design.job(scalar, point or design.resolved.curve.base)


def predicted(design, scalar):
    job = job_for(design, scalar)
    return timeline(design.system, design.resolved.profile, job.field, job.digits)


def outcome_of(design, scalar, run=run_firmware, point=None):
    """`run` may also be the profile's driver."""
    spent = predicted(design, scalar)
    with simulator_for(design.system, spent.datapath + spent.bus // 4) as simulator:
        job = job_for(design, scalar, point)
        return run(design.system, design.resolved.profile, job, simulator)


def require_cpu(cpu):
    """Skip the test if firmware for this CPU cannot be built and run here."""
    require(*PROGRAMS[cpu])
    if cpu in ("arm7tdmi", "picorv32") and not os.environ.get("CI"):
        pytest.importorskip("unicorn")
