"""Masters that others wrote, cocotbext-apb and cocotbext-axi, drive the exported core in Icarus."""

import json
from pathlib import Path

import pytest

import hwsw_explore as hx
from hwsw_explore.evaluation.build import build
from tests.support.openssl import key_pair, new_key
from tests.support.tools import require

pytestmark = pytest.mark.slow

CURVE = "sect113r1"
RAM = {"storage": "ram", "access_cycles": 2, "pipeline": 2, "forwarding": True}


@pytest.mark.parametrize(
    "knobs",
    [
        {"bus": "apb"},
        {"bus": "apb", "bus_width": 16, "bus_cycles": 3, "pipeline": 1},
        {"bus": "apb", "bus_width": 8} | RAM,
        {"bus": "axi-lite"},
        {"bus": "axi-lite", "bus_width": 64, "bus_cycles": 5, "storage": "ram"},
        {"bus": "axi-lite"} | RAM,
    ],
    ids=str,
)
def test_an_independent_master_gets_an_openssl_keys_point(knobs, tmp_path, monkeypatch):
    from cocotb_tools.runner import get_results, get_runner  # only the dev extra has it

    require("iverilog")
    design = hx.Design(curve=CURVE, digit=38, **knobs)
    hx.export(design, tmp_path)
    built, result = build(design), hx.evaluate(design)
    layout, (scalar, point) = built.coprocessor.address_map, key_pair(new_key(CURVE))
    base = built.resolved.curve.base
    job = {
        "bus": result.bus,
        "width": result.bus_width,
        "bus_cycles": result.bus_cycles,
        "core_cycles": result.core_cycles,
        "seed": result.bus_width + result.bus_cycles,
        "windows": {
            name: (layout.address(name) * result.bus_width // 8, layout.chunks(name))
            for name, *_ in layout.windows
        },
        "inputs": dict(zip(("P_x", "P_y", "scalar"), (*base, scalar), strict=True)),
        "outputs": dict(zip(("Q_x", "Q_y"), point, strict=True)),
    }
    monkeypatch.syspath_prepend(Path(__file__).parent)
    runner, common = get_runner("icarus"), {"hdl_toplevel": "coprocessor"}
    runner.build(sources=[tmp_path / "coprocessor.v"], build_dir=tmp_path / "build", **common)
    results = runner.test("amba_bench", extra_env={"AMBA_JOB": json.dumps(job)}, **common)
    assert get_results(results) == (1, 0)
