"""PicoRV32's own Verilog judges the emulator's cycles, the profile and the exported driver."""

import random

import pytest

import hwsw_explore as hx
from hwsw_explore.host.cpus.base import TIMED_FROM
from hwsw_explore.host.cpus.picorv32 import PicoRv32
from hwsw_explore.host.firmware.text import hex_words, template
from tests.support.curves import next_field, random_curve
from tests.support.hosts import built, require_cpu
from tests.support.openssl import key_pair, new_key
from tests.support.picorv32 import VerilogPicoRv32, icarus, verilator

pytestmark = pytest.mark.slow

CURVE, BITS, BYTES = "sect113r1", 113, 16
EVERY_KIND_OF_INSTRUCTION = [
    "lui a0, 0x40000; auipc a1, 0; slt a2, a0, a1; xori a2, a2, 1; sub a2, a2, a1",
    "sw a1, 0(a0); sh a1, 4(a0); sb a1, 8(a0); lw a2, 0(a0); lh a2, 4(a0); lbu a2, 8(a0)",
    "lw a2, 0(a1)",  # from program memory
    "slli a2, a1, 0; srli a2, a1, 1; srai a2, a1, 4; slli a2, a1, 7; srai a2, a1, 31",
    "li a3, 35; 1: sll a2, a1, a3; srl a2, a1, a3; sra a3, a3, zero; addi a3, a3, -1; bgez a3, 1b",
    "bltu zero, a0, 2f; nop; 2: beq zero, a0, 2b; jal 3f; j 4f; 3: ret; 4: nop",
]
HALT = '__attribute__((noinline)) void halt(void) { __asm__ volatile("" : : : "memory"); }'
# A user's program, which knows only the library's header.
PUBLIC_KEY = """\
#include "coprocessor.h"
static const uint32_t x[] = {%s}, y[] = {%s}, key[] = {%s};
uint32_t outcome, public_x[COPROCESSOR_WORDS], public_y[COPROCESSOR_WORDS];
%s
int main(void)
{
    coprocessor_scalar_multiply_setup();
    for (int at = 0; at < COPROCESSOR_WORDS; at++)
        COPROCESSOR_INPUT_P_x[at] = x[at], COPROCESSOR_INPUT_P_y[at] = y[at];
    coprocessor_set_scalar(key);
    outcome = coprocessor_scalar_multiply();
    halt();
    for (int at = 0; at < COPROCESSOR_WORDS; at++)
        public_x[at] = COPROCESSOR_OUTPUT_Q_x[at], public_y[at] = COPROCESSOR_OUTPUT_Q_y[at];
}
"""


@pytest.fixture(autouse=True)
def _tools():
    require_cpu("picorv32")


def timing(cpu, statements):
    """The image of a program that times these C statements."""
    (cpu.folder / "platform.h").write_text(template("platform_picorv32.h"))
    (cpu.folder / "main.c").write_text(f"""
        #include "platform.h"
        {HALT}
        NOT_INLINED void {TIMED_FROM}(void) {{ {statements} }}
        int main(void) {{ {TIMED_FROM}(); halt(); }}
    """)
    return cpu.build()


def write_program(folder, point, scalar):
    numbers = (", ".join(hex_words(each, BITS, 32)) for each in (*point, scalar))
    (folder / "main.c").write_text(PUBLIC_KEY % (*numbers, HALT))


@pytest.mark.parametrize("wait_states", [0, 1, 2, 5])
def test_the_emulator_counts_each_instruction_as_the_verilog_runs_it(wait_states, tmp_path):
    verilog, assembly = VerilogPicoRv32(tmp_path, wait_states), "; ".join(EVERY_KIND_OF_INSTRUCTION)
    image = timing(verilog, f'__asm__ volatile("{assembly}" : : : "a0", "a1", "a2", "a3", "ra");')
    assert PicoRv32(tmp_path, wait_states).run(image, None).cycles == verilog.run(image).cycles


@pytest.mark.parametrize("wait_states", [0, 1, 3])
def test_a_delay_is_rounded_up_to_whole_instructions(wait_states, tmp_path):
    verilog, step = VerilogPicoRv32(tmp_path, wait_states), 3 + wait_states

    def cycles(delays):
        return verilog.run(timing(verilog, "".join(f"DELAY({n});" for n in (1, *delays)))).cycles

    shortest = cycles([])
    for delays in (range(1, 60), range(60, 130, 3), [1000]):
        assert cycles(delays) - shortest == sum(n + -n % step for n in delays)


@pytest.mark.parametrize(
    ("m", "knobs"),
    [
        *((m, {}) for m in (163, 337, 409)),
        *((337, {"method": name, "window_bits": 3}) for name in ("window", "comb")),
    ],
)
def test_no_index_is_multiplied_by_a_library_routine(m, knobs, tmp_path):
    """RV32I has no multiplier, and the time of libgcc's loop would show the scalar's bits."""
    curve = random_curve("ec", next_field(m), random.Random(0))
    design = hx.Design(curve=curve, host="picorv32", partition="software", scalar_bits=4, **knobs)
    hx.export(design, tmp_path)
    (tmp_path / "main.c").write_text(
        '#include "coprocessor.h"\nvoid halt(void) {}\n'
        "int main(void) { return coprocessor_scalar_multiply(); }\n"
    )
    assert "__mulsi3" not in PicoRv32(tmp_path, 1).build().symbols


@pytest.mark.parametrize(
    ("partition", "bus", "simulator", "polling"),
    [
        ("full", "axi-lite", icarus, None),
        ("full", "apb", icarus, None),
        ("group", "axi-lite", icarus, 1.04),
        ("field", "axi-lite", verilator, 1.8),
        ("multiplier", "axi-lite", verilator, 1.03),
        ("software", None, verilator, None),
    ],
)
def test_the_verilog_runs_the_export_for_an_openssl_key(
    partition, bus, simulator, polling, tmp_path, monkeypatch
):
    """A driver that polls takes `polling` times as many."""
    knobs = {"curve": CURVE, "host": "picorv32", "partition": partition}
    knobs |= {"bus": bus} if bus else {}
    design, (scalar, point) = hx.Design(**knobs), key_pair(new_key(CURVE))
    hx.export(design, tmp_path)
    write_program(tmp_path, built(**knobs).resolved.curve.base, scalar)
    verilog = VerilogPicoRv32(tmp_path, 1, bus, simulator)

    def cycles(*switches):
        monkeypatch.setattr(VerilogPicoRv32, "machine_flags", (*PicoRv32.machine_flags, *switches))
        image = verilog.build()
        run, symbols = verilog.run(image), image.symbols
        assert run.number(symbols["outcome"], 4) == 0
        assert tuple(run.number(symbols[f"public_{each}"], BYTES) for each in "xy") == point
        return run.cycles

    counted = cycles()
    if polling:
        assert cycles("-DCOPROCESSOR_POLLING") / counted == pytest.approx(polling, rel=0.05)
    assert hx.evaluate(design, scalar=scalar).cycles == pytest.approx(counted, rel=0.1)
    assert hx.evaluate(design, scalar=scalar, firmware=True).cycles == counted
