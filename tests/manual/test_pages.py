import json
import re
import runpy
from inspect import isfunction

import pytest

import hwsw_explore as hx
from tests.manual.pages import PAGES, ROOT, prose, snippets

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
LINKING = [
    *PAGES,
    ROOT / "CHANGELOG.md",
    *sorted(ROOT.glob("results/*.md")),
    *sorted(ROOT.glob("notebooks/*.ipynb")),
]


def test_the_generated_pages_are_current():
    generated = runpy.run_path(str(ROOT / "docs/generate.py"))["pages"]()
    assert {path.name for path in generated} == {"api.md", "reference.md", "README.md"}
    assert {path: path.read_text("utf-8") for path in generated} == generated


def test_every_public_name_is_documented():
    page = (ROOT / "docs/api.md").read_text("utf-8")
    assert [name for name in hx.__all__ if not re.search(f"### {name}\n|`{name}`", page)] == []


@pytest.mark.parametrize("name", [name for name in hx.__all__ if isfunction(getattr(hx, name))])
def test_every_public_function_has_an_example(name):
    assert f"hx.{name}(" in getattr(hx, name).__doc__.partition("Examples:")[2]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(PAGES[0])] == []


def anchors(page):
    titles = re.findall("^#+ (.+)", prose(page), re.M)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles}


def linking_text(file):
    if file.suffix == ".md":
        return prose(file)
    cells = json.loads(file.read_text("utf-8"))["cells"]
    return "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")


def broken_links(file):
    broken = []
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", linking_text(file)):
        target = file.parent / path if path else file
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(f"{path}#{anchor}")
    return broken


@pytest.mark.parametrize("file", LINKING, ids=lambda file: file.name)
def test_links_lead_somewhere(file):
    assert broken_links(file) == []


def test_a_missing_file_or_heading_is_a_broken_link(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# It's `here`\n\n[a](#its-here) [b](page.md#gone) [c](gone.md)\n")
    assert broken_links(page) == ["page.md#gone", "gone.md#"]


def test_every_benchmark_is_run_by_a_page():
    scripts = (ROOT / "tests/benchmarks").glob("*.py")
    commands = {path.stem for path in scripts if "__main__" in path.read_text("utf-8")}
    assert commands == set().union(*map(benchmarks_run_by, PAGES))


def benchmarks_run_by(page):
    code = "\n".join(snippet.text for snippet in snippets(page))
    return set(re.findall(r"tests\.benchmarks\.(\w+)", code))


@each_page
def test_no_snippet_escapes_being_run(page):
    assert not re.search(r"\n\n    \S", prose(page)), "code needs a fence"
    found = snippets(page)
    for number, (kind, file, _) in enumerate(found):
        if file is None:
            assert kind in ("sh", "python", "pycon", "text output", "text figure")
        elif not file.startswith("hwsw_explore/"):
            assert any(file in later.text for later in found[number + 1 :]), f"{file} is not used"
