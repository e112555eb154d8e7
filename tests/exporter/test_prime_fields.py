"""Exports of designs over a prime, under other people's tools."""

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from tests.exporter.exports import contents, elaborate, fusesoc, icarus, run, table
from tests.support.c_libraries import STRICT
from tests.support.curves import write_prime_curve
from tests.support.openssl import key_pair, new_key
from tests.support.tools import require

pytestmark = pytest.mark.slow

MONTGOMERY = {"multiplier_kind": "montgomery", "digit": 4}
DESIGNS = {
    "full": ("general-10", MONTGOMERY),
    "solinas": ("solinas-40", {"storage": "ram", "pipeline": 2, "bus": "axi-lite"}),
    "uploaded": ("general-10", {"control": "ram", "constants": "loadable", "host": "8051"}),
    "x-only": ("montgomery-13", {"output": "x", "validation": False, "target": "asic"}),
    "projective": ("a3-8", {"output": "projective", "method": "naf", **MONTGOMERY}),
    "group": ("a3-13", {"partition": "group", "host": "avr"}),
    "field": ("a0-8", {"partition": "field", "host": "picorv32", **MONTGOMERY}),
    "multiplier": ("general-10", {"partition": "multiplier", "host": "arm7tdmi", **MONTGOMERY}),
    "multiplier-ports": ("montgomery-48", {"partition": "multiplier", "host": "avr", "digit": 8}),
    "software": ("mersenne-61", {"partition": "software", "host": "arm7tdmi"}),
}
CORES = [name for name in DESIGNS if name != "software"]


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    """Each design's folder, and its result from `evaluate`."""
    found = {}
    for name, (curve, knobs) in DESIGNS.items():
        folder = tmp_path_factory.mktemp(name)
        design = {"curve": write_prime_curve(folder, curve), "scalar_bits": 6, **knobs}
        hx.export(design, folder / "out")
        found[name] = folder / "out", hx.evaluate(design)
    return found


@pytest.mark.parametrize("name", CORES)
def test_a_core_passes_its_testbench_and_lint(exports, name):
    require("iverilog", "verilator")
    folder, result = exports[name]
    assert icarus(folder) == f"PASS cycles={result.cycles}\n"
    assert run(folder, "verilator", "--lint-only", "-Wall", "coprocessor.v") == ""
    assert elaborate(folder / "coprocessor.rdl").find_by_path("status")


@pytest.mark.parametrize("name", DESIGNS)
def test_the_design_file_gives_the_same_export(exports, name, tmp_path):
    folder, _ = exports[name]
    hx.export(folder / "design.toml", tmp_path)
    assert contents(tmp_path) == contents(folder)
    assert not any(b"GF(2^" in text or b"2^m" in text for text in contents(folder).values())


def test_fusesoc_runs_the_testbench(exports):
    require("iverilog", "make")
    folder, result = exports["multiplier"]
    command = ("run", "--build-root", "../build", "--target=sim", "coprocessor")
    assert f"PASS cycles={result.cycles}" in fusesoc(folder, *command)


def test_the_pages_say_how_values_are_held_and_checked(exports):
    def page(name, file):
        return " ".join((exports[name][0] / file).read_text().split())

    assert "the 10-bit prime p = 1021" in page("full", "datasheet.md")
    assert "a coordinate is not below the prime" in page("full", "registers.md")
    assert "a product of a and b is a b / 2^12 modulo p" in page("multiplier", "registers.md")
    assert "`scale` is a quicker `mul`" in page("multiplier-ports", "registers.md")
    for file in ("coprocessor.h", "datasheet.md"):
        assert "must check that x < p" in page("x-only", file)
    # Only a group with a cofactor has small subgroups.
    assert "subgroup" not in page("full", "datasheet.md")
    assert "subgroup" in page("multiplier-ports", "datasheet.md")


def test_the_datasheet_counts_dsp_blocks(exports):
    folder, result = exports["solinas"]
    rows = table((folder / "datasheet.md").read_text(), "Item")
    (size,) = (row["Value"] for row in rows if row["Item"].startswith("Size"))
    assert result.dsps > 0
    assert f" {result.dsps} DSP block" in size


PRINT_PUBLIC_POINT = """\
#include <stdio.h>
#include "ecc.h"

static const ecc_word key[] = {%s}, x[] = {%s}, y[] = {%s};

int main(void)
{
    ecc_scalar_multiply_setup();
    for (int at = 0; at < ECC_WORDS; at++)
        ECC_INPUT_P_x[at] = x[at], ECC_INPUT_P_y[at] = y[at];
    ecc_set_scalar(key);
    uint32_t status = ecc_scalar_multiply();
    for (int at = 2 * ECC_WORDS; at--;)
        printf("%%08x", (at < ECC_WORDS ? ECC_OUTPUT_Q_y : ECC_OUTPUT_Q_x)[at %% ECC_WORDS]);
    return (int)status;
}
"""


def test_the_library_gives_the_public_point_of_an_openssl_key(tmp_path):
    require("cc")
    key, (x, y) = key_pair(new_key("prime256v1"))
    costs = ("mul", "sqr", "add", "prime_mul", "prime_add", "send", "receive", "command", "digit")
    profile = 'clock_mhz = 1\nbus = "apb"\nbus_width = 32\nbus_cycles = 2\n[cycles]\n'
    (tmp_path / "host.toml").write_text(profile + "".join(f"{each} = 1\n" for each in costs))
    out, design = tmp_path / "out", {"curve": "P-256", "partition": "software"}
    hx.export(design, out, host=str(tmp_path / "host.toml"), name="ecc")
    sources = sorted(path.name for path in out.glob("*.c"))
    run(out, "cc", *STRICT, *sources, "-o", "../example")
    run(out, "../example")

    def words(value):
        return ", ".join(f"{value >> low & 0xFFFFFFFF:#x}" for low in range(0, 256, 32))

    values = (key, *load_curve("P-256").base)
    (out / "main.c").write_text(PRINT_PUBLIC_POINT % tuple(map(words, values)))
    run(out, "cc", *STRICT, *sources, "-o", "../public")
    assert run(out, "../public") == f"{x:064x}{y:064x}"
