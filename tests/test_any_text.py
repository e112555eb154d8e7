"""Whatever text a parser is given, it returns a result or raises one of our errors."""

import re
from contextlib import suppress
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hwsw_explore.algebra.catalog import load_curve
from hwsw_explore.algorithms.catalog import load_formulas
from hwsw_explore.algorithms.formula_check import validate
from hwsw_explore.algorithms.formula_file import parse_formulas
from hwsw_explore.algorithms.formula_text import fingerprint, formulas_to_text
from hwsw_explore.design.space import make_space
from hwsw_explore.errors import HwswError
from hwsw_explore.host.profile import load_profile
from hwsw_explore.results.condition import parse_condition
from tests.support import samples, vectors

CURVE = vectors.non_generic("ec_m7").curve
SIGNS = [*"\n\n #=:;,.()[]{}+-*/^'\"²₁·\0", "..", "---", "0", "1", "-1", "9" * 30, "1e999", "nan"]


@st.composite
def mutations(draw, text):
    """`text` with a few words or lines deleted, or replaced by its own or by foreign ones."""
    for _ in range(draw(st.integers(1, 3))):
        pattern = draw(st.sampled_from([r"\w+|\s+|.", r".*\n?"]))
        parts = re.findall(pattern, text) or [""]
        place = draw(st.integers(0, len(parts) - 1))
        new = st.just("") | st.sampled_from(parts) | st.sampled_from(SIGNS) | st.text(max_size=2)
        parts[place : place + draw(st.integers(0, 1))] = [draw(new)]
        text = "".join(parts)
    return text


def texts(*valid):
    return st.text() | st.sampled_from(valid).flatmap(mutations)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("any")


def saved(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def check_formulas(load):
    """A set that is accepted reads back from its own text, and can be put to the group law."""
    try:
        formulas = load()
    except HwswError:
        return
    again = parse_formulas(formulas_to_text(formulas), "again.txt", load_formulas)
    assert fingerprint(again) == fingerprint(formulas)
    with suppress(HwswError):
        validate(formulas, CURVE)


@given(texts(samples.DOUBLING, samples.WHOLE_SET))
def test_formula_files(folder, text):
    check_formulas(lambda: load_formulas(saved(folder / "f.txt", text)))


@given(st.sampled_from(list(samples.EFD)), st.data())
def test_efd_folders(folder, changed, data):
    system = Path(changed).parts[0]
    files = samples.EFD | {changed: data.draw(texts(samples.EFD[changed]))}
    for name, text in files.items():
        saved(folder / name, text)
    check_formulas(lambda: load_formulas(f"efd:{system}", folder))


@given(st.sampled_from(["digit", "clock_mhz"]), texts("4..64:4", "1..3, 8,16", "12.5"))
def test_ranges(knob, text):
    with suppress(HwswError):
        assert min(make_space(None, {"curve": "B-163", knob: text}).grids[0][knob]) > 0


ROWS = pd.DataFrame({"area": [1, None], "time_us": 0.0, "curve": "B-163", "mac": True, "own": "a"})


@given(texts("not (area*2 <= 1e4 or mac) and curve == b163", "1 < -area/time-us or own != 'a'"))
def test_conditions(text):
    with suppress(HwswError):
        condition = parse_condition(text, ROWS)
        for row, holds in zip(ROWS.to_dict("records"), condition.mask(ROWS), strict=True):
            assert (condition.shortfall(row) == 0) == holds


@given(texts(samples.SPACE))
def test_space_files(folder, text):
    with suppress(HwswError):
        assert make_space(saved(folder / "space.toml", text)).size >= 1


@given(texts(samples.CURVE, samples.DATABASE))
def test_curve_files(folder, text):
    with suppress(HwswError):
        curve = load_curve(saved(folder / "curve.toml", text))
        assert curve.contains(curve.base)


@given(texts(samples.PROFILE))
def test_profiles(folder, text):
    with suppress(HwswError):
        assert load_profile(str(saved(folder / "host.toml", text))).costs.digit.at() >= 0
