"""Exports of the protocols and of protected cores: the testbench, the example and the pages."""

import re

import pytest

import hwsw_explore as hx
from hwsw_explore.exporter.c_library import c_example, c_library
from hwsw_explore.host.cpus.registry import CPUS
from hwsw_explore.host.firmware import C_FILES
from hwsw_explore.host.firmware.run import run_sources
from tests.exporter.exports import contents, elaborate, icarus, table
from tests.support.c_libraries import connect, library_of, transfers
from tests.support.curves import tiny_group
from tests.support.ecdsa import sign
from tests.support.hosts import built, require_cpu, simulator_for
from tests.support.tools import require

pytestmark = pytest.mark.slow

PROTECTED = {"blinding": 5, "random_z": True}
LONG = tiny_group("long-8")
DESIGNS = [
    ("long-8", "kp", "full", PROTECTED),
    ("koblitz-1-7", "kp", "group", PROTECTED | {"method": "comb"}),
    ("koblitz-1-7", "ecdh", "multiplier", PROTECTED),
    ("long-8", "ecdsa-sign", "full", PROTECTED),
    ("long-8", "ecdsa-sign", "multiplier", PROTECTED),
    ("general-7", "ecdsa-sign", "field", {"method": "comb"}),
    ("long-8", "ecdsa-verify", "full", {}),
    ("even-7", "ecdsa-verify", "group", {}),
    ("koblitz-0-7", "ecdsa-verify", "field", {"method": "naf"}),
]
_RUN_EXAMPLE = """
#include "platform.h"
RAM uint8_t outcome;
NOT_INLINED void halt(void) { for (;;) {} }
int main(void) { outcome = 0x50 + example(); halt(); return 0; }
"""


def exported(folder, **knobs):
    require("iverilog")
    hx.export(out=folder / "out", **{"host": "arm7tdmi"} | knobs)
    return folder / "out"


@pytest.mark.parametrize(("name", "operation", "partition", "knobs"), DESIGNS)
def test_the_testbench_and_the_example_pass(name, operation, partition, knobs, tmp_path):
    knobs = knobs | {"curve": tiny_group(name), "operation": operation, "partition": partition}
    out = exported(tmp_path, **knobs)
    assert icarus(out) == f"PASS cycles={hx.evaluate(host='arm7tdmi', **knobs).cycles}\n"
    bench = (out / "testbench.v").read_text()
    (out / "testbench.v").write_text(re.sub(r"( RESULT0 = )", r"\1 1 ^ ", bench))
    assert "FAIL" in icarus(out, fails=True)
    windows = table((out / "registers.md").read_text(), "Window")
    assert all(each["Meaning"] for each in windows)
    assert len(list(elaborate(out / "coprocessor.rdl").children())) == len(windows) + 1

    # A CPU's driver cannot drive a bus of 12 bits, so this library is portable.
    design = built(host="arm7tdmi", bus_width=12, **knobs)
    files = c_library(design, "coprocessor") | {"transfers.c": transfers()}
    files["main.c"] = c_example(design, design.resolved.curve.base, "coprocessor")
    library = library_of(files, tmp_path)
    connect(library, design.coprocessor, simulator_for(design.system))
    assert library.main() == 0


@pytest.mark.parametrize("partition", ["full", "group"])
def test_a_testbench_expects_a_wrong_signature_to_be_turned_down(partition, tmp_path):
    public, (r, s) = LONG.multiply(5, LONG.base), sign(LONG, 5, 3, 2)
    knobs = {"curve": LONG, "operation": "ecdsa-verify", "partition": partition}
    out = exported(tmp_path, point=public, digest=b"\3", signature=(r, s ^ 1), **knobs)
    assert "PASS" in icarus(out)
    bench = (out / "testbench.v").read_text()
    (out / "testbench.v").write_text(bench.replace("SIGNATURE_S = ", "SIGNATURE_S = 1 ^ "))
    assert "FAIL" in icarus(out, fails=True)


def test_a_later_export_removes_a_protocol_s_c(tmp_path):
    out = exported(tmp_path, curve=LONG, operation="ecdsa-sign", partition="group")
    assert set(C_FILES) <= contents(out).keys()
    exported(tmp_path, curve=LONG)
    assert not {"operation.c", "order.c", "order.h"} & contents(out).keys()


def test_only_the_testbench_depends_on_a_key_or_a_nonce(tmp_path):
    knobs = {"curve": LONG, "operation": "ecdsa-sign", "digest": "abcd"} | PROTECTED
    first = contents(exported(tmp_path, scalar=5, nonce=7, **knobs))
    second = contents(exported(tmp_path, scalar=200, nonce=99, **knobs))
    assert [name for name in first if first[name] != second[name]] == ["testbench.v"]
    assert b"--scalar HEX --digest HEX --nonce HEX" in first["design.toml"]
    page = " ".join(first["datasheet.md"].decode().split())
    assert "the product with the key are not masked" in page
    assert "blinded with a random number below 2^5" in page
    assert "kP only" not in page


@pytest.mark.parametrize(
    ("cpu", "operation"),
    list(zip(CPUS, ["ecdh", "ecdsa-verify", *["ecdsa-sign"] * 2], strict=True)),
)
def test_the_example_runs_on_a_cpu(cpu, operation):
    require_cpu(cpu)
    design = built(curve=LONG, operation=operation, host=cpu, partition="software", **PROTECTED)
    example = c_example(design, LONG.base, "coprocessor").replace("int main(", "int example(")
    files = c_library(design, "coprocessor") | {"main.c": example + _RUN_EXAMPLE}
    image, ran = run_sources(CPUS[cpu], 0, files, None)
    assert ran.number(image.symbols["outcome"], 1) == 0x50
