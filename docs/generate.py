"""Writes the pages that follow from the code: reference.md, api.md and the papers' headline."""

import inspect
import re
from pathlib import Path
from textwrap import dedent

import pandas as pd
from typer.main import get_command

import hwsw_explore as hx
from hwsw_explore.cli.main import app
from hwsw_explore.design.design import KNOBS
from hwsw_explore.evaluation.result import MARKS, MEASURES
from hwsw_explore.files.markup import markup_table
from hwsw_explore.papers.catalog import PAPERS
from hwsw_explore.papers.compare import Row
from hwsw_explore.papers.summary import headline

DOCS = Path(__file__).parent
README = DOCS.parent / "README.md"
FUNCTIONS = (
    "evaluate explain sweep search curve formulas check leakage export reproduce load table plot"
)


def table(headings, rows):
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in row] for row in rows)
    return markup_table(headings, cells)


def knob_row(knob):
    return f"`{knob.name}`", knob.meaning, str(knob.values), knob.usual


def command_section(name, command):
    arguments = [each.metavar for each in command.params if each.param_type_name == "argument"]
    options = [
        (f"`{each.opts[0]} {each.metavar}`" if each.metavar else f"`{each.opts[0]}`", meaning(each))
        for each in command.params
        if each.param_type_name == "option"
    ]
    parts = [f"### `hwsw {name} {' '.join(arguments)}`", command.help]
    return "\n\n".join([*parts, table(("Option", "Meaning"), options)] if options else parts)


def meaning(option):
    if option.required:
        return f"{option.help} Required."
    if option.is_flag or option.default is None:
        return option.help
    return f"{option.help} Default: {option.default}."


def plain_signature(function):
    """Without the annotations, which name internal types."""
    signature = inspect.signature(function)
    parameters = [each.replace(annotation=each.empty) for each in signature.parameters.values()]
    return str(signature.replace(parameters=parameters, return_annotation=signature.empty))


def docstring(thing):
    """As Markdown, with each list of names as a table."""
    text, *sections = re.split(
        r"\n\n(Args|Attributes|Returns|Raises|Examples):\n", inspect.getdoc(thing)
    )
    parts = [text]
    for title, body in zip(sections[::2], map(dedent, sections[1::2]), strict=True):
        if title == "Returns":
            parts.append(f"**Returns:** {body}")
            continue
        if title == "Examples":
            parts.append(f"```pycon\n{body}\n```")
            continue
        entries = (entry.split(": ", 1) for entry in re.split(r"\n(?=\S)", body))
        rows = [(re.sub(r"[*\w]+", r"`\g<0>`", names), words) for names, words in entries]
        parts.append(table((title.replace("Args", "Arguments"), "Meaning"), rows))
    return "\n\n".join(parts)


def class_section(cls, method):
    summary = inspect.getdoc(getattr(cls, method))
    return f"### {cls.__name__}\n\n{docstring(cls)}\n\n`{method}()`: {summary}"


def function_section(name):
    function = getattr(hx, name)
    return f"### {name}\n\n`hx.{name}{plain_signature(function)}`\n\n{docstring(function)}"


def error_row(error):
    bases = ", ".join(f"`{base.__name__}`" for base in error.__bases__)
    return f"`{error.__name__}`", bases, inspect.getdoc(error)


def with_headline(text):
    """The README, with the table of the papers as results/reproduction.csv gives it."""
    saved = pd.read_csv(DOCS.parent / "results/reproduction.csv", dtype={"table": str})
    rows = [Row(*cells) for cells in saved.astype(object).where(saved.notna(), None).to_numpy()]
    links = {
        f"[{name[:-4].title()} {name[-4:]}](results/{name}.md)": paper
        for name, paper in PAPERS.items()
    }
    headings, *lines = headline(links, rows)
    return re.sub(r"(?m)^\| Paper \|.*\n(\|.*\n)*", lambda _: f"{table(headings, lines)}\n", text)


def pages():
    commands = get_command(app).commands
    columns = MEASURES | MARKS
    errors = [getattr(hx, name) for name in hx.__all__ if name.endswith(("Error", "Warning"))]
    errors.sort(key=lambda error: len(error.__mro__))
    parts = {
        "knobs": table(("Knob", "Meaning", "Accepted", "Default"), map(knob_row, KNOBS.values())),
        "columns": table(("Column", "Meaning"), ((f"`{name}`", columns[name]) for name in columns)),
        "commands": "\n\n".join(map(command_section, commands, commands.values())),
        "classes": f"{class_section(hx.Design, 'knobs')}\n\n{class_section(hx.Result, 'row')}"
        f"\n\n### Latex\n\n{docstring(hx.Latex)}",
        "functions": "\n\n".join(map(function_section, FUNCTIONS.split())),
        "errors": table(("Class", "Derives from", "Meaning"), map(error_row, errors)),
    }
    whole = {
        DOCS / template.name: template.read_text(encoding="utf-8").format(**parts)
        for template in (DOCS / "templates").glob("*.md")
    }
    return whole | {README: with_headline(README.read_text(encoding="utf-8"))}


if __name__ == "__main__":
    for path, page in pages().items():
        path.write_text(page, encoding="utf-8")
