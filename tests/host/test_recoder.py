"""The generated C's recoder, against the methods' own digits."""

import random
import subprocess

import pytest

from hwsw_explore.algorithms.catalog import load_formulas
from hwsw_explore.algorithms.methods import METHODS, make_method
from hwsw_explore.algorithms.methods.base import recoder_of
from hwsw_explore.algorithms.methods.regular import RegularMethod
from hwsw_explore.algorithms.recoding.recoder import Recoder
from hwsw_explore.host.firmware.digits import DigitByte
from hwsw_explore.host.firmware.naming import with_name
from hwsw_explore.host.firmware.recoder import recoder_source
from hwsw_explore.host.firmware.text import hex_words
from hwsw_explore.ir.flow import Digit
from tests.support.c_libraries import STRICT
from tests.support.curves import koblitz_curve, next_field
from tests.support.designs import widths
from tests.support.tools import require

pytestmark = pytest.mark.slow

# Every recoder of one test is in one program, so each gets names of its own.
STATICS = [
    "places",
    "number",
    "divide",
    "unpack",
    "rewrite",
    "recode",
    "digit_of",
    "state_after",
    "correction_a",
    "correction_b",
]
HEAD = """\
#include <stdint.h>
#include <stdio.h>
#define RAM
#define ROM const
#define NOT_INLINED
#define WORD_BITS {bits}
typedef uint{bits}_t word;
typedef unsigned counter;
static const word *value_of_scalar;
static uint8_t nonzero;
static void show(const uint8_t *digits, unsigned count)
{{
    printf("%d ", nonzero);
    while (count--) printf("%02x", *digits++);
    puts("");
}}
"""


def scalars_of(bits):
    rng = random.Random(bits)
    if bits < 8:
        return list(range(1 << bits))
    edges = [0, 1, 2, 3, 1 << bits - 1, (1 << bits) - 1, (1 << bits) // 3]
    return edges + [rng.getrandbits(n) for n in [bits] * 20 + rng.choices(range(1, bits), k=10)]


def check_in_c(cases, word_bits, folder):
    """A case is a recoder and what gives the expected digits. Undefined behaviour is an error."""
    require("cc")
    parts, calls, expected = [HEAD.format(bits=word_bits)], [], []
    for number, (recoder, recode) in enumerate(cases):
        rows = 1 + max(digit.row for digit, _ in recoder.transitions if digit)
        byte, finds_zero = DigitByte(rows, recoder.entries), recoder.rewriter is None
        words, scalars = -(-recoder.bits // word_bits), scalars_of(recoder.bits)
        listed = (", ".join(hex_words(k, recoder.bits, word_bits)) for k in scalars)
        source = with_name(recoder_source(recoder, byte, word_bits, finds_zero), f"r{number}")
        parts += [
            f"#define R{number}_SCALAR_WORDS {words}",
            *(f"#define {name} {name}{number}" for name in STATICS),
            source,
            *(f"#undef {name}" for name in STATICS),
            f"static const word scalars{number}[][{words}] = {{{{{'}, {'.join(listed)}}}}};",
        ]
        calls.append(
            f"for (int at = 0; at < {len(scalars)}; at++) {{ nonzero = 2;"
            f" value_of_scalar = scalars{number}[at]; show(places{number}, recode{number}()); }}"
        )
        for k in scalars:
            codes = bytes(map(byte.code, recode(k))).hex()
            expected.append(f"{int(k > 0) if finds_zero else 2} {codes}")
    (folder / "main.c").write_text("\n".join([*parts, "int main(void) {", *calls, "}", ""]))
    checks = ["-O0", "-fsanitize=undefined,bounds-strict", "-fsanitize-undefined-trap-on-error"]
    subprocess.run(["cc", *STRICT, *checks, "-o", "main", "main.c"], cwd=folder, check=True)
    found = subprocess.run([folder / "main"], capture_output=True, text=True, check=True)
    assert found.stdout.splitlines() == expected


def methods_of(name):
    regular = issubclass(METHODS[name], RegularMethod)
    # The scalars are shorter than the field, as long, and far longer.
    shapes = [(1, 5), (6, 5), (32, 31), (13, 41), (67, 17), (163, 163)]
    for width in widths(name, widest=8):
        for turn, (bits, m) in enumerate(shapes, width or 0):
            for fixed_length in [False, True] if regular and not width else [regular and turn % 2]:
                knobs = {
                    "method": name,
                    "window_bits": width,
                    "scalar_bits": bits,
                    "fixed_length": bool(fixed_length) or name == "comb",
                    "curve": koblitz_curve(next_field(m), turn % 2),
                    "formulas": load_formulas("lopez-dahab"),
                    "output": "affine",
                }
                yield make_method(knobs)


@pytest.mark.parametrize("word_bits", [8, 32])
@pytest.mark.parametrize("name", METHODS)
def test_the_c_gives_the_methods_digits(name, word_bits, tmp_path):
    cases = [(recoder_of(method), method.recode) for method in methods_of(name)]
    check_in_c(cases, word_bits, tmp_path)


def test_the_c_follows_any_table(tmp_path):
    def many_states(state, seen, ends):
        return Digit(seen & 1, state & 1, (state + ends) % 5), (3 * state + seen + 1) % 200

    recoders = [
        Recoder.signed(lambda _, seen: ((seen & 1) - (seen >> 1), 0), 40, 1),
        Recoder.tabulated(many_states, 40, 16, [3, 41], stride=3, closing=2),
        Recoder.tabulated(many_states, 40, 41, [-1, 0, 2], stride=-1),
    ]
    assert recoders[1].states > 128
    check_in_c([(each, each.digits) for each in recoders], 8, tmp_path)
