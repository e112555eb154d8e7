"""The probe programs by which measure_profiles finds the costs of integers and of expansions."""

from hwsw_explore.algorithms.recoding.expansion import Expansion
from hwsw_explore.host.cpus.registry import CPUS
from hwsw_explore.host.firmware.arithmetic import order_files
from hwsw_explore.host.firmware.expansion import expansion_source
from hwsw_explore.host.firmware.naming import DEFAULT_NAME, with_name
from hwsw_explore.host.firmware.platforms import platform_for
from hwsw_explore.host.firmware.run import run_sources
from hwsw_explore.host.firmware.text import hex_words, template
from hwsw_explore.host.profile import sizes
from hwsw_explore.host.recoding import expansion_plan
from hwsw_explore.machine.assemble import in_software
from tests.benchmarks.harness import few
from tests.support.curves import next_prime_field

_MAIN = """
NOT_INLINED void halt(void) {{ for (;;) {{}} }}
NOT_INLINED void coprocessor_scalar_multiply(void) {{ {timed} }}
int main(void) {{ {before} coprocessor_scalar_multiply(); halt(); return 0; }}
"""


def run_probe(profile, words, source, timed, before="", files=None):
    """Compile the `source`, run the statements `before`, and time the others."""
    counter = "uint8_t" if profile.word_bits == 8 else "unsigned"
    header = f'#include "platform.h"\ntypedef {counter} counter;\n#define WORDS {words}\n'
    files = {
        "platform.h": template(f"platform_{profile.cpu}.h"),
        "firmware.h": f"#ifndef WORDS\n{header}#endif\n",
        "main.c": f'#include "firmware.h"\n{source}{_MAIN.format(timed=timed, before=before)}',
        **(files or {}),
    }
    on_stack = platform_for(profile.cpu).on_stack
    named = {file: with_name(text, DEFAULT_NAME, on_stack) for file, text in files.items()}
    return run_sources(CPUS[profile.cpu], profile.wait_states, named, None)


def expanded(profile, expansion, key, random, times=1):
    """The C's result, and the cycles in which it computes that so many times."""
    word_bits, source = profile.word_bits, ""
    for name, value, bits in (
        ("scalar", key, expansion.bits),
        ("blinding", random, expansion.random_bits or 1),
    ):
        words = hex_words(value, bits, word_bits)
        source += f"ROM word {name}[] = {{{', '.join(words)}}};\n"
        source += f"RAM word value_of_{name}[{len(words)}];\n"
    source += expansion_source(expansion, platform_for(profile.cpu))
    before = "".join(
        f"for (counter at = 0; at < sizeof {name} / sizeof(word); at++)"
        f" value_of_{name}[at] = {name}[at];"
        for name in ("scalar", "blinding")
    )
    source = source.replace("static RAM word expanded", "RAM word expanded")
    image, run = run_probe(profile, 1, source, "expand();" * times, before)
    size = expansion_plan(expansion, word_bits).words * word_bits // 8
    return run.number(image.symbols["expanded"], size), run.cycles


def expansions(profile):
    """The sizes and the cycles of made-up expansions."""
    shapes = [(59, 1, 20), (81, 4, 0), (113, 2, 40), (167, 1, 100), (233, 4, 70), (283, 1, 283)]
    for bits, cofactor, random_bits in few([*shapes, (131, 1, 9), (283, 2, 0), (199, 1, 0)], 4):
        clamped_bits = 3 * (cofactor == 1 and not random_bits)
        expansion = Expansion(bits, cofactor, random_bits, (1 << bits) - 3, clamped_bits)
        thrice, twice = (expanded(profile, expansion, 1, 0, times)[1] for times in (3, 2))
        yield expansion_plan(expansion, profile.word_bits).sizes, thrice - twice


def passes(profile):
    """The sizes and the mean cycles of the routines that pass once over an integer."""
    pair = "integer_xor(cells[0], cells[1], cells[2]); integer_is_zero(cells[1], cells[2]);"
    source = '#include "order.h"\nRAM word cells[3][WORDS];\n'
    for bits in few((59, 113, 167, 283), 2):
        order = in_software(next_prime_field(bits))
        row, files = sizes(order, profile.word_bits), order_files(order, platform_for(profile.cpu))
        runs = (run_probe(profile, row[1], source, pair * n, files=files)[1] for n in (3, 2))
        thrice, twice = (run.cycles for run in runs)
        yield row, (thrice - twice) / 2
