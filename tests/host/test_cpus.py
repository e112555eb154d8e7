"""Real firmware on the CPU simulators, in lock step with the generated hardware."""

import random
import subprocess
import sys
from dataclasses import replace

import pytest

from hwsw_explore.compile.host_program import Wait
from hwsw_explore.compile.partitions import PARTITIONS
from hwsw_explore.errors import DesignError, InfeasibleError
from hwsw_explore.evaluation.verify import verify
from hwsw_explore.host.cpus.mcs51 import SDCC
from hwsw_explore.host.driver import drive
from hwsw_explore.host.firmware.run import run_firmware
from hwsw_explore.host.profile import CPU_NAMES
from hwsw_explore.ir.graph import INVALID
from tests.support.curves import koblitz_curve, next_field, random_curve
from tests.support.designs import UNPROTECTED
from tests.support.hosts import built, outcome_of, predicted, require_cpu, simulator_for

pytestmark = pytest.mark.slow

CURVES = {
    "ec": random_curve("ec", next_field(35), random.Random(1)),
    "genus2": random_curve("g2-f3f0", next_field(19), random.Random(1)),
}
SMALL = random_curve("ec", next_field(19), random.Random(1))


@pytest.fixture(params=CPU_NAMES)
def cpu(request):
    require_cpu(request.param)
    return request.param


def answer(design, scalar):
    curve = design.resolved.curve
    return curve.multiply(scalar, curve.base)


def with_host(design, **changes):
    system = design.system
    return replace(design, system=replace(system, host=replace(system.host, **changes)))


@pytest.mark.parametrize("curve", CURVES)
@pytest.mark.parametrize("partition", PARTITIONS)
def test_every_partition_gives_the_right_point(cpu, partition, curve):
    design = built(curve=CURVES[curve], host=cpu, partition=partition, digit=4, scalar_bits=6)
    outcome = outcome_of(design, 27)
    assert (outcome.outputs, outcome.causes, outcome.on_time) == (answer(design, 27), (), True)
    assert 300 < outcome.code_bytes < 12_000
    assert 20 < outcome.ram_bytes < 600


@pytest.mark.parametrize(
    ("host", "knobs"),
    [
        ("arm7tdmi", {"partition": "multiplier", "multipliers": 2, "mac": True, "bus_width": 8}),
        ("arm7tdmi", {"partition": "full", "method": "naf", "bus_width": 16, "bus_cycles": 7}),
        ("arm7tdmi", {"partition": "group", "bus": "axi-lite"}),
        ("picorv32", {"partition": "multiplier", "multipliers": 2, "mac": True, "bus": "apb"}),
        ("picorv32", {"partition": "full", "method": "naf", "bus_cycles": 7}),
        ("avr", {"partition": "field", "multipliers": 2, "bus_cycles": 40}),
        ("avr", {"partition": "full", "method": "binary-rl", "constants": "loadable"}),
        ("8051", {"partition": "group", "method": "binary-rl", "control": "ram", "bus_cycles": 2}),
    ],
    ids=str,
)
def test_other_knobs(host, knobs):
    require_cpu(host)
    design = built(curve=CURVES["ec"], host=host, scalar_bits=6, **knobs)
    outcome = outcome_of(design, 27)
    assert (outcome.outputs, outcome.on_time) == (answer(design, 27), True)


@pytest.mark.parametrize("partition", ["software", "group"])
def test_the_profile_still_fits_the_firmware(cpu, partition):
    design = built(curve="B-163", host=cpu, partition=partition, scalar_bits=12)
    cycles = outcome_of(design, 0xB6D).cycles
    assert predicted(design, 0xB6D).total == pytest.approx(cycles, rel=0.05)


@pytest.mark.parametrize("host", ["avr", "8051"])
@pytest.mark.parametrize(("m", "partition"), [(7, "multiplier"), (9, "software"), (19, "full")])
def test_the_profile_fits_small_fields_too(host, m, partition):
    require_cpu(host)
    curve = random_curve("ec", next_field(m), random.Random(2))
    design = built(curve=curve, host=host, partition=partition, scalar_bits=5)
    assert predicted(design, 21).total == pytest.approx(outcome_of(design, 21).cycles, rel=0.1)


def test_a_dense_polynomial(cpu):
    curve = random_curve("ec", next_field(33, 0xF6D1_A5C7), random.Random(1))
    design = built(curve=curve, host=cpu, partition="software", scalar_bits=4)
    assert outcome_of(design, 11).outputs == answer(design, 11)


@pytest.mark.parametrize("partition", ["software", "group", "full"])
def test_the_identity_and_the_guards_reach_the_status(cpu, partition):
    curve = random_curve("ec", next_field(5), random.Random(1))
    order = next(k for k in range(1, 50) if not curve.multiply(k, curve.base))
    design = built(curve=curve, host=cpu, partition=partition, scalar_bits=8)
    assert outcome_of(design, 0).outputs == outcome_of(design, order).outputs == ()
    (x, y), order_two = curve.base, (0, curve.field.sqrt(curve.f[0]))
    for point, cause in ((order_two, "the point has order 2"), ((x, y ^ x ^ 1), INVALID)):
        for run in (run_firmware, drive):
            outcome = outcome_of(design, 6, run, point)
            assert (outcome.causes, outcome.outputs) == ((cause,), (0, 0))


@pytest.mark.parametrize("method", ["ladder", "window"])
@pytest.mark.parametrize("partition", PARTITIONS)
def test_firmware_takes_the_same_cycles_for_every_scalar(cpu, partition, method):
    design = built(curve=CURVES["ec"], host=cpu, partition=partition, method=method, scalar_bits=5)
    outcomes = {scalar: outcome_of(design, scalar) for scalar in (0, 0b10101, 0b1110)}
    assert all(each.outputs == answer(design, scalar) for scalar, each in outcomes.items())
    assert len({each.cycles for each in outcomes.values()}) == 1


@pytest.mark.parametrize(
    ("method", "partition"), [("window", "multiplier"), ("window", "group"), ("comb", "software")]
)
def test_a_table_keeps_the_cycles_the_same(cpu, method, partition):
    knobs = {"method": method, "window_bits": 3, "partition": partition, "scalar_bits": 7}
    design = built(curve=SMALL, host=cpu, **knobs)
    outcomes = {scalar: outcome_of(design, scalar) for scalar in (0, 0b1010011, 0b0111100)}
    assert all(each.outputs == answer(design, scalar) for scalar, each in outcomes.items())
    assert len({each.cycles for each in outcomes.values()}) == 1


@pytest.mark.parametrize(
    ("method", "window_bits", "a", "scalar_bits"),
    [("tnaf", 4, 0, 540), ("tnaf", 2, 1, 19), ("naf", 8, 0, 40), ("comb", 8, 1, 40)],
)
def test_wide_recoders_on_every_cpu(cpu, method, window_bits, a, scalar_bits):
    """Their indices outgrow a byte, which tries the compilers of the 8-bit processors."""
    knobs = {"method": method, "window_bits": window_bits, "scalar_bits": scalar_bits}
    partition = "software" if method == "comb" else "group"
    design = built(curve=koblitz_curve(SMALL.field, a), host=cpu, partition=partition, **knobs)
    scalar = random.Random(1).getrandbits(scalar_bits)
    assert outcome_of(design, scalar).outputs == answer(design, scalar)


def test_a_delay_takes_the_cycles_that_it_names(cpu):
    design = built(curve=CURVES["ec"], host=cpu, partition="group")
    step, epilogue = design.resolved.profile.delay_step, design.system.host.epilogue
    delays = (1, 5, 13, 37, 100, 500, 6200, 400_000)
    longer = with_host(design, epilogue=(*map(Wait, delays), *epilogue))
    extra = outcome_of(longer, 1).cycles - outcome_of(design, 1).cycles
    # On ARM, the large counts take a few cycles more to load.
    assert 0 <= extra - sum(n + -n % step for n in delays) <= (12 if cpu == "arm7tdmi" else 0)


def test_firmware_that_reads_too_early(cpu):
    """Without validation, so that only the status that is still busy can tell."""
    design = built(curve="sect113r1", host=cpu, partition="group", digit=1, **UNPROTECTED)
    epilogue = design.system.host.epilogue
    hasty = with_host(design, epilogue=tuple(s for s in epilogue if not isinstance(s, Wait)))
    skipped = sum(step.cycles for step in epilogue if isinstance(step, Wait))
    patient, early = outcome_of(design, 5), outcome_of(hasty, 5)
    assert (patient.on_time, early.on_time) == (True, False)
    assert early.outputs != answer(design, 5)
    assert early.causes == (INVALID,)
    # Setting that status takes the 8051 18 machine cycles, and the others less.
    assert patient.cycles - early.cycles >= skipped - 18 * 12
    point, simulator = design.resolved.curve.base, simulator_for(hasty.system)
    found = verify(hasty, 5, point, predicted(hasty, 5), simulator, firmware=True)
    assert found["verified"] is False


@pytest.mark.parametrize("partition", ["multiplier", "field", "group"])
def test_firmware_that_overruns_the_core_gets_a_status_and_no_point(cpu, partition):
    """The loop has no waits. Without validation, no guard can notice the wrong values."""
    knobs = {"partition": partition, "digit": 1, "latch_cycles": 4, "scalar_bits": 3}
    design = built(curve="K-409", host=cpu, validation=False, **knobs)
    body = [
        (name, tuple(step for step in steps if not isinstance(step, Wait)))
        for name, steps in design.system.host.body
    ]
    outcome = outcome_of(with_host(design, body=tuple(body)), 5)
    assert (outcome.on_time, outcome.causes, outcome.outputs) == (False, (INVALID,), (0, 0))


def test_wait_states_slow_the_arm_down():
    require_cpu("arm7tdmi")
    design = built(curve=CURVES["ec"], host="arm7tdmi", partition="software", scalar_bits=3)

    def cycles(wait_states):
        profile = replace(design.resolved.profile, wait_states=wait_states)
        changed = replace(design, resolved=replace(design.resolved, profile=profile))
        return outcome_of(changed, 5).cycles

    none, one, three = map(cycles, (0, 1, 3))
    assert three - one == 2 * (one - none) > none


def test_a_profile_without_a_cpu():
    with pytest.raises(InfeasibleError, match=r"host=none names no cpu\. Accepted: arm7tdmi"):
        outcome_of(built(curve=CURVES["ec"]), 5)


def test_a_design_that_does_not_fit(cpu):
    design = built(curve=CURVES["ec"], host=cpu, partition="software")
    cells = {"arm7tdmi": 140_000, "avr": 800, "8051": 13_100, "picorv32": 140_000}[cpu]
    with pytest.raises(InfeasibleError, match=r"does not fit .* work"):
        outcome_of(with_host(design, cells=cells), 5)


def test_a_missing_tool_is_named_with_its_install_command(monkeypatch, tmp_path):
    design = built(curve=CURVES["ec"], host="8051", partition="software")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert SDCC.find() is None
    with pytest.raises(DesignError, match=r"sdcc, .* not installed\. .* apt-get install sdcc$"):
        outcome_of(design, 5)


def test_importing_loads_no_cpu_simulator():
    code = "import sys, hwsw_explore.host.firmware.run; sys.exit('unicorn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
