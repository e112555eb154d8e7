"""An export's `main.c`: what it holds, and that it passes as it is."""

import pytest

import hwsw_explore as hx
from hwsw_explore.algebra.catalog import load_curve
from tests.exporter.exports import GENUS_2, contents, export_small, run, small
from tests.support.tools import require

STRICT = ("-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror")
# A host without a `cpu` gets portable C.
SOFTWARE = {"partition": "software", "host": "pontow2004", "digit": None}


def compiled(folder, *flags, fails=False):
    require("cc")
    sources = sorted(path.name for path in folder.glob("*.c"))
    return run(folder, "cc", *STRICT, *flags, *sources, "-o", "../example", fails=fails)


@pytest.mark.parametrize(
    "knobs",
    [{}, {"method": "naf", "output": "projective"}, {"output": "x"}, {"curve": GENUS_2}],
    ids=["ladder", "digits", "x", "genus2"],
)
def test_the_example_of_software_runs_as_it_is(tmp_path, knobs):
    out = export_small(tmp_path, **SOFTWARE, **knobs)
    compiled(out)
    run(out, "../example")


def test_the_example_notices_a_wrong_result(tmp_path):
    out = export_small(tmp_path, **SOFTWARE)
    text = (out / "main.c").read_text()
    (out / "main.c").write_text(text.replace("expected_Q_y[] = {", "expected_Q_y[] = {1 ^"))
    compiled(out)
    run(out, "../example", fails=True)


def test_the_users_scalar_and_point_stay_out_of_it(tmp_path):
    design = hx.Design(curve="sect113r1", scalar_bits=16)
    curve = load_curve("sect113r1")
    hx.export(design, tmp_path / "default")
    hx.export(design, tmp_path / "key", scalar=0xBEEF, point=curve.multiply(2, curve.base))
    assert contents(tmp_path / "key")["main.c"] == contents(tmp_path / "default")["main.c"]


def test_a_base_that_the_formulae_refuse_gives_way_to_the_users_point(tmp_path):
    text = 'polynomial = [13, 4, 3, 1, 0]\na = "1"\nb = "1"\n'
    point = load_curve(small(tmp_path, text)["curve"]).base
    knobs = small(tmp_path, f'{text}base = ["0", "1"]\n', **SOFTWARE)
    hx.export(out=tmp_path / "out", point=point, **knobs)
    assert f"{point[0]:#010x}" in (tmp_path / "out/main.c").read_text()
    compiled(tmp_path / "out")
    run(tmp_path / "out", "../example")


@pytest.mark.parametrize("bus", ["apb", "ports"])
def test_portable_c_says_what_it_needs_to_link(tmp_path, bus):
    out = export_small(tmp_path, bus=bus)
    assert "coprocessor_write" in compiled(out, fails=True)
    text = (out / "main.c").read_text()
    assert "void coprocessor_write(unsigned window" in text
    if bus == "apb":
        assert "-DCOPROCESSOR_BASE=" in text
        compiled(out, "-DCOPROCESSOR_BASE=0x40001000")
