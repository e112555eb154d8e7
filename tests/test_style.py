"""What keeps the source readable, where a machine can tell."""

import ast
from collections import Counter
from pathlib import Path

import hwsw_explore

PACKAGE = Path(hwsw_explore.__file__).parent
MODULES = {path: ast.parse(path.read_text("utf-8")) for path in sorted(PACKAGE.rglob("*.py"))}


def test_each_class_has_a_name_of_its_own():
    nodes = (node for module in MODULES.values() for node in module.body)
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_no_docstring_opens_with_a_footnote():
    footnotes = ("`", "Raises ", "Without ", "With ", "If ", "Only ", "In ", "For ")
    openings = [
        f"{path.name}: {text.splitlines()[0]}"
        for path, module in MODULES.items()
        for node in ast.walk(module)
        if isinstance(node, ast.ClassDef | ast.FunctionDef)
        and (text := ast.get_docstring(node) or "").startswith(footnotes)
        and not text.startswith("For each ")
    ]
    assert openings == []


def test_the_data_folder_has_no_code():
    assert [path for path in MODULES if PACKAGE / "data" in path.parents] == []


def test_the_folders_of_the_tests_are_those_of_the_package():
    tests = Path(__file__).parent
    folders = {path.parent.relative_to(tests) for path in tests.rglob("test_*.py")}
    assert {each for each in folders if not (PACKAGE / each).is_dir()} == {Path("manual")}
