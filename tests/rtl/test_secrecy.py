"""What the ports of a core show of a key. Icarus runs the exported Verilog, reset included."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyrtl import Register

import hwsw_explore as hx
from hwsw_explore.algorithms.methods import METHODS
from hwsw_explore.compile import address_map as names
from hwsw_explore.evaluation.build import build
from hwsw_explore.ir.flow import Digit
from tests.support.curves import koblitz_curve, next_field, random_curve
from tests.support.designs import REGISTER_FILE, design_knobs, prime_design_knobs
from tests.support.scripts import Script

pytestmark = pytest.mark.slow

CURVE = random_curve("ec", next_field(19), random.Random(1))
PLAIN = {"curve": CURVE, "scalar_bits": 11, "digit": 7, "bus_width": 8}
VARIANTS = {
    "default": {},
    "ports": {"bus": "ports"},
    "axi-lite": {"bus": "axi-lite", "bus_width": 32, "storage": "ram", "access_cycles": 2},
    "ram": {"storage": "ram", "access_cycles": 2},
    "host-port": {
        "storage": "ram",
        "read_ports": 1,
        "access_cycles": 2,
        "issue": "blocking",
        "interconnect": "bus",
        "host_port": True,
    },
    "window": {"formulas": "ec-affine", "recoding": "host", "inverters": 1},
    "spare-registers": REGISTER_FILE | {"multiplier_kind": "umi2-alu"},
    "pipelined": {"pipeline": 3, "forwarding": True},
    "pipelined-ram": {"pipeline": 2, "forwarding": True, "storage": "ram"},
}
each_variant = pytest.mark.parametrize("knobs", VARIANTS.values(), ids=VARIANTS)


def script_for(knobs):
    script = Script(build(hx.Design(**PLAIN | knobs)))
    script.set_up()
    return script


def result_windows(script, point):
    program = script.built.recipe.program
    return dict(zip(map(program.outer_name, program.outputs), point, strict=True))


@settings(max_examples=settings.default.max_examples // 4)
@given(design_knobs(), st.integers(0, 999))
def test_two_keys_give_the_same_reads(knobs, seed):
    check_two_keys(knobs, seed)


@settings(max_examples=settings.default.max_examples // 12)
@given(prime_design_knobs(curves=["a3-5", "montgomery-8"]), st.integers(0, 999))
def test_two_keys_give_the_same_reads_in_a_prime_field(knobs, seed):
    check_two_keys(knobs, seed)


def check_two_keys(knobs, seed):
    """A reset comes at any time, and then the bus tries to get at what the run left behind."""
    built = build(hx.Design(**knobs | {"scalar_bits": 6, "bus_width": max(knobs["bus_width"], 8)}))
    curve, keys = knobs["curve"], random.Random(seed).sample(range(64), 2)
    base = built.inputs(curve.base)
    longest = built.system.run_cycles(built.method.slowest_digits())
    traces = []
    for key in keys:
        script, rng = Script(built), random.Random(seed)
        script.set_up()
        script.write_point(base)
        cycles = script.start(key)
        started = len(script.cycles)
        script.meddle(rng, rng.randrange(3 * longest // 2), writing=False)
        script.reset()
        was_reset = len(script.cycles)
        script.read_everything("after the reset")
        script.run()
        script.read_everything("with no input")
        script.write_point(base[:-1])
        script.run(1)
        script.read_everything("with part of a point")
        if knobs["recoding"] == "host":
            script.write_point(base)
            script.run(0, [Digit()] * built.system.scalars.max_digits)
            script.read_everything("with digits that no scalar has")

        trace = script.trace()
        assert script.found(trace, "after the reset") == {}
        for label in ("with no input", "with part of a point") if base else ():
            assert script.found(trace, label) == {names.STATUS: 1 << names.INVALID_BIT}
        during = trace[started : min(started + cycles, was_reset)]
        traces.append((during if knobs["fixed_length"] else None, trace[was_reset:]))
    assert traces[0] == traces[1]


@pytest.mark.parametrize("validation", [False, True])
def test_digits_that_skip_the_first_copy_do_not_bring_back_the_last_result(validation):
    script = script_for({"method": "binary-rl", "recoding": "host", "validation": validation})
    for label, digits in (("own", None), ("none", [Digit()]), ("late", [Digit(1), Digit(2)])):
        script.write_point(CURVE.base)
        script.run(0x5A7, digits)
        script.read_everything(label)
        script.reset()
    trace = script.trace()
    assert script.found(trace, "own") == result_windows(script, CURVE.multiply(0x5A7, CURVE.base))
    for label in ("none", "late"):
        assert script.found(trace, label) == {names.STATUS: 1 << names.INVALID_BIT}


@each_variant
def test_a_result_shows_from_done_until_the_next_start_or_reset(knobs):
    script, rng = script_for(knobs), random.Random(0)
    script.read_everything("at first")
    for ending in ("start", "reset"):
        script.write_point(CURVE.base)
        script.meddle(rng, script.start(0x5A7) - 2, writing=True)
        script.settle()
        script.step(2)
        script.master.write(names.STATUS, 0)
        script.read_everything(f"before the {ending}")
        script.reset() if ending == "reset" else script.run()
        script.read_everything(f"after the {ending}")

    trace, result = script.trace(), result_windows(script, CURVE.multiply(0x5A7, CURVE.base))
    assert script.found(trace, "before the start") == result
    assert script.found(trace, "before the reset") == result
    assert script.found(trace, "at first") == script.found(trace, "after the reset") == {}
    assert script.found(trace, "after the start") == {names.STATUS: 1 << names.INVALID_BIT}


@pytest.mark.parametrize("storage", ["registers", "ram"])
def test_the_cycle_after_a_start_shows_nothing(storage):
    """With `output=x`, the RAM's first word then holds a value that depends on the key."""
    script = script_for({"pipeline": 1, "storage": storage, "output": "x"})
    script.write_point(CURVE.base)
    script.run(0x5A7)
    script.start()
    (result,) = result_windows(script, CURVE.base[:1])
    script.drive(PSEL=1, PWRITE=0, PADDR=script.protocol.address(script.layout, result))
    script.step()
    assert script.trace()[-1]["PRDATA"] == "0"


@pytest.mark.parametrize("pipeline", [0, 1])
def test_a_write_in_the_last_cycle_of_a_run_does_not_hide_its_failure(pipeline):
    script, (x, y) = script_for({"pipeline": pipeline}), CURVE.base
    script.write_point((x, y ^ 1))
    script.step(script.start(0x5A7) - script.bus.cycles)
    script.master.write(names.STATUS, 0)
    written = len(script.cycles) - 1
    script.read_everything("after")
    trace = script.trace()
    assert trace[written]["done"] == "1"
    assert script.found(trace, "after") == {names.STATUS: 1 << names.INVALID_BIT}


@each_variant
def test_the_scalar_is_cleared_at_done_and_at_reset(knobs):
    script = script_for(knobs)
    register = script.core.digits.windows()[0].name
    script.write_point(CURVE.base)
    cycles = script.start(0x7FF)
    started = len(script.cycles)
    script.step(cycles + 1)
    done = len(script.cycles) - 1
    script.step(script.start(0x7FF) // 2)
    script.reset()
    script.step()
    trace = script.trace([register, "digit"])
    assert "0" not in (trace[started][register], trace[-2][register])
    assert [trace[at][name] for at in (done, -1) for name in (register, "digit")] == ["0"] * 4


@pytest.mark.parametrize("pipeline", [0, 2])
@pytest.mark.parametrize("method", METHODS)
def test_nothing_of_the_scalar_outlasts_a_run_in_any_recoder(method, pipeline):
    curve = koblitz_curve(CURVE.field, 1)
    knobs = {"curve": curve, "method": method, "window_bits": 4, "scalar_bits": 19}
    script = script_for(knobs | {"pipeline": pipeline})
    words = "scalar", "digit", "recoder", "rewriter_carry", "divider", "window"
    registers = [each.name for each in script.block.wirevector_subset(Register)]
    watched = sorted(name for name in registers if name.startswith(words))
    ends = []
    for key in (0x7FFFF, 0x5A7B3, 0x00C6D):
        script.write_point(curve.base)
        script.step(script.start(key) + 1)
        ends.append(len(script.cycles) - 1)
    trace = script.trace(watched)
    left = [{name: trace[end][name] for name in watched} for end in ends]
    assert left[0] == left[1] == left[2]
    assert left[0]["scalar"] == "0"


def test_too_few_digits_give_no_result():
    script = script_for({"method": "naf", "window_bits": 3, "recoding": "host"})
    script.write_point(CURVE.base)
    script.run(0x5A7)
    script.read_everything("own")
    script.write_point(CURVE.base)
    script.master.write(names.DIGIT_COUNT, 1)
    script.master.write(names.START, 1)
    script.step(2 * script.built.system.run_cycles(script.built.method.slowest_digits()))
    script.read_everything("one")
    trace = script.trace()
    assert script.found(trace, "own") == result_windows(script, CURVE.multiply(0x5A7, CURVE.base))
    assert script.found(trace, "one") == {names.STATUS: 1 << names.INVALID_BIT}


@each_variant
def test_a_failed_run_gives_one_status_bit_and_no_output(knobs):
    """No write to the status, during the run or after it, brings the result out."""
    script, rng, (x, y) = script_for(knobs), random.Random(0), CURVE.base
    runs = {
        "off the curve": ((x, y ^ 1), 0x5A7, names.INVALID_BIT),
        "off the curve, by 0": ((x, y ^ 1), 0, names.INVALID_BIT),
        "zero": ((0, 0), 0x5A6, names.INVALID_BIT),
        "too long": ((x | 1 << 19, y), 0x5A7, names.INVALID_BIT),
        "of order 2": ((0, CURVE.field.sqrt(CURVE.f[0])), 0x5A7, names.FIRST_GUARD_BIT),
        "by 0": ((x, y), 0, names.IDENTITY_BIT),
    }
    if script.core.digits.scalars.recoder:
        runs["too long a scalar"] = ((x, y), 0x5A7 | 1 << 11, names.INVALID_BIT)
    for label, (point, scalar, _) in runs.items():
        script.write_point(point)
        script.meddle(rng, script.start(scalar) - 2, writing=True)
        script.settle()
        script.step(2)
        script.read_everything(label)
        script.master.write(names.STATUS, 0)
        script.read_everything(f"{label}, cleared")

    trace = script.trace()
    for label, (*_, bit) in runs.items():
        found = script.found(trace, label)
        assert found.keys() == {names.STATUS}, label
        assert found[names.STATUS] & -found[names.STATUS] == 1 << bit, label
        assert bit == names.FIRST_GUARD_BIT or found[names.STATUS] == 1 << bit, label
        assert script.found(trace, f"{label}, cleared").keys() <= {names.STATUS}, label
