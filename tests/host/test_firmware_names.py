"""The names in the generated C: two libraries in one program, and what each name holds."""

import random
import re
import subprocess
from contextlib import ExitStack
from functools import cache

import pytest

from hwsw_explore.evaluation.inputs import choose_scalar
from hwsw_explore.exporter.c_library import c_example
from hwsw_explore.host.firmware import RESERVED_C_NAMES
from hwsw_explore.host.firmware.platforms import PLATFORMS
from hwsw_explore.rtl.interrupt import IRQ
from tests.support.c_libraries import (
    STRICT,
    connect,
    example_of,
    library_of,
    sources_of,
    transfers,
    write_files,
)
from tests.support.curves import next_field, random_curve
from tests.support.hosts import built, require_cpu, simulator_for
from tests.support.tools import require

pytestmark = pytest.mark.slow

ELLIPTIC = random_curve("ec", next_field(19), random.Random(1))
GENUS_2 = random_curve("g2-f3f0", next_field(37), random.Random(1))
SOFTWARE = {"partition": "software", "host": "arm7tdmi", "scalar_bits": 4}
# The longest name that an export accepts, and a keyword of C.
LONG, KEYWORD = "Genus2_core_with_a_very_long_nam", "int"

# A program may use the library's own words for things of its own.
BOTH = f"""\
#include "a/{LONG}.h"
#include "b/{KEYWORD}.h"
int word, counter, element, status, RAM, ROM, WORDS, WORD_BITS, DELAY, WAIT, BUS_H, PLATFORM_H;
int field_add, field_mul, bus_send, bus_receive, bus_wait, delay_inner, scalar_multiply;
int first(void), second(void);
int main(void)
{{
    {LONG}_scalar_multiply_setup();
    {KEYWORD}_scalar_multiply_setup();
    {LONG.upper()}_INPUT_P_u0[0] = {KEYWORD.upper()}_OUTPUT_Q_y[0];
    return first() + second();
}}
"""
_BARE = ("-ffreestanding", "-nostdlib", "-Wl,-e,main", "-lgcc")
COMPILERS = {
    None: ("cc", *STRICT),
    "arm7tdmi": ("arm-none-eabi-gcc", *STRICT, "-mcpu=arm7tdmi", *_BARE),
    "picorv32": ("riscv64-unknown-elf-gcc", *STRICT, "-march=rv32i", "-mabi=ilp32", *_BARE),
    "avr": ("avr-gcc", "-std=gnu99", "-Wall", "-Wextra", "-Werror", "-Os", "-mmcu=atmega128"),
    "8051": ("sdcc", "-mmcs51", "--std-c99", "--Werror"),
}


@cache
def two_designs(cpu):
    host = {"host": cpu or "arm7tdmi", "digit": 4, "scalar_bits": 4}
    mapped = cpu is None or PLATFORMS[cpu].driver == "mapped"
    other_bus = {"bus": "axi-lite"} if mapped else {}
    width = min(PLATFORMS[host["host"]].bus_widths)
    return {
        LONG: built(curve=GENUS_2, partition="multiplier", bus_width=width, **host),
        KEYWORD: built(curve=ELLIPTIC, partition="full", method="naf", **other_bus, **host),
    }


def two_libraries(cpu):
    """Both libraries, each in a folder with its example as a function, and a program for both."""
    files = {"both.c": BOTH}
    places = zip(two_designs(cpu).items(), "ab", ("first", "second"), strict=True)
    for (name, design), folder, function in places:
        texts = sources_of(design, cpu, name)
        texts["main.c"] = f"#define main {function}\n{example_of(design, 11, cpu, name)}"
        texts |= {} if cpu else {"user.c": transfers(name)}
        files |= {f"{folder}/{file}": text for file, text in texts.items()}
    return files


def output_of(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_one_program_drives_two_cores(tmp_path):
    library = library_of(two_libraries(None), tmp_path)
    with ExitStack() as stack:
        cores = {}
        for name, design in two_designs(None).items():
            cores[name] = stack.enter_context(simulator_for(design.system))
            connect(library, design.coprocessor, cores[name], name)
        library.int_enable_interrupt(1)
        assert library.main() == 0
        assert [core.read(IRQ) for core in cores.values()] == [0, 1]


@pytest.mark.parametrize("cpu", [None, *PLATFORMS])
def test_two_libraries_link_and_every_symbol_has_its_librarys_name(cpu, tmp_path):
    require_cpu(cpu) if cpu else require("cc")
    compiler, suffix = COMPILERS[cpu], ".rel" if cpu == "8051" else ".o"
    objects = {name: name[:-2] + suffix for name in write_files(two_libraries(cpu), tmp_path)}
    for source, target in objects.items():
        output_of(tmp_path, *compiler, "-c", source, "-o", target)
    output_of(tmp_path, compiler[0], *objects.values(), *compiler[1:], "-o", "program.ihx")

    for folder, name in zip("ab", two_designs(cpu), strict=True):
        ours = [f"{folder}/{stem}{suffix}" for stem in ("firmware", "bus", "field")]
        ours = [each for each in ours if each in objects.values()]
        if cpu == "8051":  # its header defines the special function registers, in capitals
            text = "".join((tmp_path / each).read_text() for each in ours)
            symbols = re.findall(r"^S _(\w*[a-z]\w*) Def", text, re.MULTILINE)
        else:
            lister = re.sub("g?cc$", "nm", compiler[0])
            text = output_of(tmp_path, lister, "--extern-only", "--defined-only", *ours)
            symbols = re.findall(r"^\w+ \w (\w+)$", text, re.MULTILINE)
        assert f"{name}_element" in symbols
        assert [each for each in symbols if not each.startswith(f"{name}_")] == []


def test_a_caller_in_cpp(tmp_path):
    require("cc", "c++")
    files = two_libraries(None)
    files["both.cpp"] = files.pop("both.c").replace("int first(void), second(void);", "")
    files["both.cpp"] = files["both.cpp"].replace("first() + second()", "int_busy()")
    sources = write_files(files, tmp_path)
    output_of(tmp_path, "cc", "-r", "-o", "libraries.o", *sources)
    output_of(tmp_path, "c++", "-std=c++11", *STRICT[1:], "both.cpp", "libraries.o")


@pytest.mark.parametrize("cpu", [None, *PLATFORMS])
def test_the_header_defines_nothing_but_its_own_names(cpu):
    for design in (*two_designs(cpu).values(), built(curve=ELLIPTIC, **SOFTWARE)):
        header = sources_of(design, cpu, "Ecc")["Ecc.h"]
        assert re.findall(r"#include (.*)", header) == ["<stdint.h>"]
        macros = re.findall(r"#define (\w+)", header)
        assert len(macros) == len(set(macros)) > 8
        assert [each for each in macros if not each.startswith("ECC_")] == []


@pytest.mark.parametrize("cpu", [None, *PLATFORMS])
def test_no_name_turns_a_public_word_into_a_private_one(cpu):
    """As the name `bus` would, if the library had both a `bus_word` and a `NAME_word`."""
    for design in two_designs(cpu).values():
        files = sources_of(design, cpu, "zq") | {"main.c": example_of(design, 11, cpu, "zq")}
        code = re.sub(r"/\*.*?\*/", "", "".join(files.values()), flags=re.DOTALL)
        words = set(re.findall(r"\w+", code))
        ours = {word for word in words if "zq" in word.lower()}
        endings = {word[2:] for word in ours if word[:3].lower() == "zq_"}
        private = (word for word in words - ours if not word.startswith("_"))
        clashes = {
            word.removesuffix(ending).lower()
            for word in private
            for ending in endings
            if word.endswith(ending)
        }
        assert clashes <= RESERVED_C_NAMES


@pytest.mark.parametrize(
    ("knobs", "powers"),
    [
        ({"method": "ladder"}, {"x": ("X", 1)}),
        ({"method": "binary", "formulas": "lopez-dahab"}, {"x": ("X", 1), "y": ("Y", 2)}),
    ],
    ids=["ladder", "lopez-dahab"],
)
def test_projective_outputs_are_what_they_are_called(knobs, powers, tmp_path):
    """x = X/Z in both, and y = Y/Z^2 in the coordinates of Lopez and Dahab."""
    design = built(curve=ELLIPTIC, output="projective", **SOFTWARE, **knobs)
    readers = "".join(
        f"uint32_t get_{each}(void) {{ return COPROCESSOR_OUTPUT_Q_{each}[0]; }}\n"
        for each in ("Z", *(name for name, _ in powers.values()))
    )
    program = c_example(design, ELLIPTIC.base, "coprocessor")
    library = library_of(sources_of(design) | {"main.c": program + readers}, tmp_path)
    assert library.main() == 0
    field, z = ELLIPTIC.field, library.get_Z()
    product = ELLIPTIC.multiply(choose_scalar(design, None, ELLIPTIC.base), ELLIPTIC.base)
    affine = dict(zip("xy", product, strict=True))
    for coordinate, (name, power) in powers.items():
        denominator = field.sqr(z) if power == 2 else z
        assert getattr(library, f"get_{name}")() == field.mul(affine[coordinate], denominator) != 0
