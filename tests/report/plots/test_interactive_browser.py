"""The interactive plot's file, under a real mouse. `opened` fails on any request of the page."""

import csv

import numpy as np
import pytest

import hwsw_explore as hx
from tests.support.browser import chromium, opened
from tests.support.plots import made_up

pytestmark = pytest.mark.slow

MARKERS = ".scatterlayer .point"


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def centres(page):
    """Where the markers are on the screen, from left to right."""
    page.wait_for_selector(MARKERS)
    boxes = page.eval_on_selector_all(MARKERS, "all => all.map(e => e.getBoundingClientRect())")
    return sorted((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes)


def tooltip(page, place):
    page.mouse.move(0, 0)
    page.wait_for_selector(".hovertext", state="detached")
    page.mouse.move(*place)
    page.wait_for_selector(".hovertext")
    return page.locator(".hovertext .line").all_text_contents()


def test_pointing_at_a_design_shows_its_row(browser, tmp_path):
    hx.sweep(curve="sect113r1", multipliers=[1, 2], digit=[4, 38], jobs=1, out=tmp_path)
    with (tmp_path / "results.csv").open(encoding="utf-8") as file:
        rows = sorted(csv.DictReader(file), key=lambda row: float(row["area"]))
    hx.plot(tmp_path, by="multipliers", out=tmp_path / "front.html")
    with opened(browser, tmp_path / "front.html") as page:
        assert len(rows) == 4
        for row, place in zip(rows, centres(page), strict=True):
            assert tooltip(page, place) == [
                f"multipliers={row['multipliers']}",
                f"digit={row['digit']}",
                f"area (LUTs): {row['area']}",
                f"time (µs): {row['time_us']}",
                f"cycles: {row['cycles']}",
                f"fmax (MHz): {row['fmax_mhz'].removesuffix('.0')}",
                "area estimated, clock estimated",
            ]
        buttons = page.eval_on_selector_all(".modebar-btn", "all => all.map(e => e.dataset.title)")
        assert all(
            name.startswith(("Download", "Zoom", "Pan", "Auto", "Reset")) for name in buttons
        )
        with page.expect_download() as download:
            page.locator(".modebar-btn").first.click()
        assert download.value.path().read_bytes().startswith(b"\x89PNG")
        page.locator(".legendtoggle").first.click()
        page.wait_for_function(f"() => document.querySelectorAll('{MARKERS}').length == 2")


def test_the_users_text_stays_text(browser, tmp_path):
    names = ["</script><script>ran=1</script>", "<a href='x'>%{x}</a> &amp; $a$", "<!--<img src=x>"]
    column, heading = "<b>%{y}", "</title><script>ran=1</script> {plot} %{x} &lt; 曲"
    table = made_up(3, **{column: names})
    hx.plot(table, by=column, title=heading, xlabel=names[0], out=tmp_path / "front.html")
    with opened(browser, tmp_path / "front.html") as page:
        for name, place in zip(names, centres(page), strict=True):
            assert f"{column}={name}" in tooltip(page, place)
        assert page.locator(".legendtext").all_text_contents()[:3] == names
        assert page.text_content(".legendtitletext") == column
        assert page.text_content(".xtitle") == names[0]
        assert page.text_content(".gtitle") == page.title() == heading
        assert page.evaluate("() => window.ran") is None
        assert page.locator("svg a, img").count() == 0


def test_one_of_ten_thousand_designs_can_be_pointed_at(browser, tmp_path):
    area, time_us = np.random.default_rng(1).integers(2000, 9000, (2, 10_000))
    area[1234] = 1000
    hx.plot(made_up(10_000, area=area, time_us=time_us), out=tmp_path / "front.html")
    with opened(browser, tmp_path / "front.html") as page:
        places = centres(page)
        assert len(places) == 10_000
        expected = ["digit=1235", "area (LUTs): 1000", f"time (µs): {time_us[1234]}"]
        assert tooltip(page, places[0]) == expected
