import os
import runpy
from pathlib import Path

import pytest

import hwsw_explore as hx
from hwsw_explore.design.space import make_space
from tests.benchmarks.cost_designs import LIBERTY
from tests.support.openssl import new_key, openssl, openssl_bytes
from tests.support.tools import require

pytestmark = pytest.mark.slow

EXAMPLES = Path(__file__).parents[1] / "examples"


@pytest.mark.parametrize("name", ["b163", "genus2"])
def test_the_example_spaces(name):
    (grid,) = make_space(EXAMPLES / f"{name}.toml").grids
    assert all(
        len(grid[knob]) > 1 for knob in ("multipliers", "digit", "multiplier_kind", "bus_width")
    )
    table = hx.sweep(EXAMPLES / f"{name}.toml", digit=28, multipliers=2, jobs=1)
    assert list(table["verified"]) == [True] * 4


@pytest.mark.parametrize(
    ("name", "multipliers", "most_cycles"),
    [("fewest-cycles", 3, 600), ("one-multiplier", 1, 1119), ("balanced", 2, 1658)],
)
def test_the_fast_designs(name, multipliers, most_cycles):
    result = hx.evaluate(EXAMPLES / f"{name}.toml")
    assert (result.curve, result.output, result.multipliers) == ("B-163", "affine", multipliers)
    assert result.inverter_digit <= 8
    assert result.core_cycles <= most_cycles
    assert result.verified


def test_the_design_of_least_area_time():
    """Its routed figure is a benchmark. This holds what that figure is of."""
    result = hx.evaluate(EXAMPLES / "best-area-time.toml")
    assert (result.curve, result.output, result.partition) == ("B-163", "affine", "full")
    assert (result.validation, result.constant_time, result.verified) == (True, True, True)
    assert result.cycles <= 1268
    # The figures of Yosys and nextpnr, as docs/better.md has them.
    assert result.luts == pytest.approx(15_265, rel=0.03)
    assert result.fmax_mhz == pytest.approx(119.5, rel=0.2)


def test_the_smallest_design_agrees_with_openssl(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    key, peer = new_key("sect163k1"), new_key("sect163k1")
    Path("key.pem").write_text(key)
    Path("peer.pem").write_text(openssl("ec -pubout", peer))
    secret = openssl_bytes("pkeyutl -derive -inkey key.pem -peerkey peer.pem")
    result = hx.evaluate(EXAMPLES / "smallest.toml", scalar="key.pem", point="peer.pem")
    assert result.result == (int.from_bytes(secret),)
    assert (result.partition, result.constant_time) == ("full", True)
    assert result.cycles <= 310_000
    assert result.area_ge <= 14_100


def test_the_smallest_design_in_synthesis():
    require("yosys", "sta")
    if not LIBERTY.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("qflow-tech-osu018 is not installed")
    estimated = hx.evaluate(EXAMPLES / "smallest.toml")
    measured = hx.evaluate(EXAMPLES / "smallest.toml", synthesize=True, liberty=LIBERTY)
    assert measured.area_ge <= 14_100
    assert estimated.area_ge == pytest.approx(measured.area_ge, rel=0.05)


@pytest.mark.parametrize(("name", "rows"), [("own_formula", 4), ("rank_genera", 3)])
def test_the_example_scripts(name, rows, capsys):
    runpy.run_path(str(EXAMPLES / f"{name}.py"))
    lines = capsys.readouterr().out.splitlines()[1:]
    assert [line.split()[-1] for line in lines] == ["True"] * rows


# OTBN's and Caliptra's cycles, from their documents.
@pytest.mark.parametrize(
    ("name", "blinding", "product_cycles", "most_cycles"),
    [("p256-sign", 64, 16, 704_126 / 3), ("p384-sign", 192, 28, 736_978 / 2)],
)
def test_signing_beside_the_peers(name, blinding, product_cycles, most_cycles):
    result = hx.evaluate(EXAMPLES / f"{name}.toml")
    assert (result.verified, result.accepted, result.constant_time) == (True, True, True)
    assert (result.blinding, result.partition, result.multipliers) == (blinding, "full", 1)
    pools = result.schedule.timing.pools
    products = [n for pool in pools for kind, n in pool.cycles if kind.endswith("mul")]
    assert min(products) == product_cycles
    assert result.cycles <= most_cycles
    assert f"{result.core_cycles:,}" in (EXAMPLES.parent / "docs/protocols.md").read_text("utf-8")
