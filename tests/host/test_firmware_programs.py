"""Users' programs on the library as it is exported: the example, the interrupt and a slow core."""

import ctypes
import random
from fractions import Fraction

import pytest

from hwsw_explore.evaluation.clocks import at_clock
from hwsw_explore.host.cpus.lock_step import LockStep
from hwsw_explore.host.cpus.registry import CPUS
from hwsw_explore.host.crossing import DIRECT, Crossing
from hwsw_explore.host.firmware.run import run_sources
from hwsw_explore.rtl.interrupt import IRQ
from hwsw_explore.rtl.top import IDLE
from tests.support.c_libraries import (
    connect,
    example_of,
    library_of,
    load,
    sources_of,
    store,
    transfers,
)
from tests.support.curves import next_field, random_curve
from tests.support.hosts import built, require_cpu, simulator_for

pytestmark = pytest.mark.slow

CURVE = random_curve("ec", next_field(29), random.Random(1))
BUSY, INVALID = 1, 4
MAPPED = [name for name, cpu in CPUS.items() if cpu.driver == "mapped"]
POLLING = "#define COPROCESSOR_POLLING\n"
#: A core whose clock is a fifth of the host's, for which no driver here was counted.
SLOW = Crossing(Fraction(1, 5))

# The CPU simulators run until `halt`, and so the example becomes a function.
HARNESS = """\
#include "firmware.h"
int example_main(void);
RAM uint8_t returned;
NOT_INLINED void halt(void) { for (;;) {} }
int main(void) { returned = 100 + example_main(); halt(); return 0; }
"""
IN_THE_BACKGROUND = """\
#include "coprocessor.h"
static uint32_t in_the_background(void)
{
    coprocessor_enable_interrupt(1);
    if (coprocessor_start() || !coprocessor_busy())
        return 1;
    while (coprocessor_busy()) {}
    return coprocessor_finish();
}
/* The simulators wait for a blocking call. Before a scalar is set, it starts nothing. */
static void setup(void) { coprocessor_scalar_multiply_setup(); coprocessor_scalar_multiply(); }
#define coprocessor_scalar_multiply_setup setup
#define coprocessor_scalar_multiply in_the_background
"""
# Around the example, so that it returns the library's status, or else 99 for a wrong point.
STATUS_OR_FAILURE = """\
#include "coprocessor.h"
static uint32_t seen;
static uint32_t noting(void) { return seen = coprocessor_scalar_multiply(); }
#define coprocessor_scalar_multiply noting
#undef main
#define main checked
"""
RETURN_STATUS = "int example_main(void) { int bad = checked(); return seen ? seen : 99 * bad; }\n"


@pytest.fixture(params=CPUS)
def cpu(request):
    require_cpu(request.param)
    return request.param


def design_for(cpu, **knobs):
    return built(**{"curve": CURVE, "host": cpu, "scalar_bits": 4, "digit": 1} | knobs)


def run_example(design, cpu, example, switches="", crossing=DIRECT, portable=False):
    """What the example returns, its cycles, whether it came too early, and `irq` at its end."""
    files = sources_of(design, None if portable else cpu)
    files["firmware.h"] = switches + files["firmware.h"]
    harness = HARNESS.replace("NOT_INLINED", "__attribute__((noinline))") if portable else HARNESS
    files |= {"main.c": harness, "example.c": f"#define main example_main\n{example}"}
    with simulator_for(design.system) as core:
        link = LockStep(design.coprocessor, core, 10**6, crossing) if core else None
        image, run = run_sources(CPUS[cpu], design.resolved.profile.wait_states, files, link)
        returned = run.number(image.symbols["returned"], 1) - 100
        return returned, run.cycles, bool(link and link.early), core and core.read(IRQ)


@pytest.mark.parametrize(
    "knobs",
    [{"partition": "software"}, {"partition": "group", "recoding": "host"}, {"method": "naf"}],
    ids=str,
)
def test_the_example_passes_on_every_cpu(cpu, knobs):
    design = design_for(cpu, **knobs)
    returned, _, early, _ = run_example(design, cpu, example_of(design, 11, cpu))
    assert (returned, early) == (0, False)


@pytest.mark.parametrize("width", [8, 16, 32])
def test_the_portable_examples_own_transfers_reach_a_mapped_core(width):
    require_cpu("arm7tdmi")
    design = design_for("arm7tdmi", bus_width=width)
    example = "#define COPROCESSOR_BASE 0x60000000\n" + example_of(design, 11)
    assert run_example(design, "arm7tdmi", example, portable=True)[0] == 0


def test_the_example_in_the_background_raises_the_interrupt(cpu):
    design = design_for(cpu)
    returned, _, early, irq = run_example(
        design, cpu, IN_THE_BACKGROUND + example_of(design, 11, cpu)
    )
    assert (returned, early, irq) == (0, False, 1)


@pytest.mark.parametrize("partition", ["multiplier", "field", "group"])
@pytest.mark.parametrize("host", MAPPED)
def test_only_counted_waits_need_the_designs_clocks(host, partition):
    require_cpu(host)
    design = design_for(host, partition=partition)
    example = example_of(design, 11, host)

    def outcome(switches, crossing):
        returned, _, early, _ = run_example(design, host, example, switches, crossing)
        return returned, early

    assert outcome(POLLING, SLOW) == outcome("", DIRECT) == (0, False)
    assert outcome("", SLOW) == (1, True)


@pytest.mark.parametrize("partition", ["field", "group"])
@pytest.mark.parametrize(("host", "ratio"), [("arm7tdmi", 1), ("avr", 8)])
def test_a_core_that_is_a_little_slow_gives_the_point_or_invalid(host, ratio, partition):
    """The last run may outlast its wait although no transfer is lost, or hide the status.

    The AVR's core stays fast enough for each transfer, since nothing detects one that is cut short.
    """
    require_cpu(host)
    clocks = {"host_mhz": 8, "clock_mhz": 8 * ratio}
    design = design_for(host, curve="B-163", partition=partition, validation=False, **clocks)
    design = at_clock(design, clocks["clock_mhz"])
    example = STATUS_OR_FAILURE + example_of(design, 11, host) + RETURN_STATUS
    found = {
        run_example(design, host, example, crossing=Crossing(ratio * Fraction(tenths, 10)))[0]
        for tenths in (10, 9, 7, 5)
    }
    assert found == {0, INVALID}


@pytest.mark.parametrize("partition", ["multiplier", "field", "group"])
@pytest.mark.parametrize("host", MAPPED)
def test_polling_takes_the_same_cycles_for_every_scalar(host, partition):
    require_cpu(host)
    design = design_for(host, partition=partition)
    runs = [run_example(design, host, example_of(design, k, host), POLLING) for k in (1, 10, 15)]
    assert len(set(runs)) == 1
    assert runs[0][0] == 0


def test_the_calls_of_a_multiplication_in_the_background(tmp_path):
    design = built(curve=CURVE, scalar_bits=4, digit=1)
    library = library_of(sources_of(design) | {"user.c": transfers()}, tmp_path)
    elements = ctypes.addressof(ctypes.c_char.in_dll(library, "coprocessor_element"))
    library.coprocessor_busy.restype = ctypes.c_uint8
    scalar, product = (11).to_bytes(4, "little"), CURVE.multiply(11, CURVE.base)

    def start(x, y):
        store(elements, x | y << 32, 8)
        library.coprocessor_set_scalar(scalar)
        return library.coprocessor_start()

    def finish():
        return library.coprocessor_finish(), (load(elements, 4), load(elements + 4, 4))

    with simulator_for(design.system) as core:
        connect(library, design.coprocessor, core)

        def irq():
            core.step(2)
            return core.read(IRQ)

        library.coprocessor_scalar_multiply_setup()
        assert finish() == (INVALID, (0, 0))
        assert (start(*CURVE.base), library.coprocessor_busy()) == (0, 1)
        assert start(*CURVE.base) == BUSY
        library.coprocessor_enable_interrupt(1)
        assert (irq(), core.run_until(IRQ, 10**5), library.coprocessor_busy()) == (0, True, 0)
        library.coprocessor_clear_interrupt()
        assert (irq(), finish()) == (0, (0, product))
        assert finish() == (INVALID, (0, 0))

        assert (start(*CURVE.base), finish(), irq()) == (0, (0, product), 1)
        library.coprocessor_enable_interrupt(0)
        assert irq() == 0
        library.coprocessor_enable_interrupt(1)
        assert (irq(), start(*CURVE.base), irq()) == (1, 0, 0)

        # The core keeps that run's result, which a refused start must not pass off as its own.
        assert core.run_until(IDLE, 10**5)
        assert (start(1 << 31, 1), irq(), finish()) == (INVALID, 0, (INVALID, (0, 0)))
        assert (start(1, 1), finish()) == (0, (INVALID, (0, 0)))

        # A run that nobody finishes must not lend its result to the next key.
        for restart in (library.coprocessor_scalar_multiply_setup, lambda: None):
            assert start(*CURVE.base) == 0
            restart()
            store(elements, CURVE.base[0] | CURVE.base[1] << 32, 8)
            library.coprocessor_set_scalar(other := (13).to_bytes(4, "little"))
            assert library.coprocessor_scalar_multiply() == 0
            assert (load(elements, 4), load(elements + 4, 4)) == CURVE.multiply(
                other[0], CURVE.base
            )
            assert finish() == (INVALID, (0, 0))
