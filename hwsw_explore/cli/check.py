"""`hwsw check`."""

import json
from dataclasses import asdict

import typer

from hwsw_explore.checks.report import Counterexample
from hwsw_explore.cli import options
from hwsw_explore.cli.arguments import read_space
from hwsw_explore.cli.printing import print_table

_COLUMNS = ("unit", "operation", "verdict", "vectors", "note")


def check(
    design: options.DesignArguments = None,
    as_json: options.Json = False,
) -> None:
    """Test each unit of one design against its model, and prove it where possible."""
    from hwsw_explore.api.check import check as check_design

    report = check_design(read_space(design))
    if as_json:
        checks = [
            asdict(each) | {"counterexample": each.counterexample and _hex(each.counterexample)}
            for each in report.checks
        ]
        typer.echo(json.dumps({"passed": report.passed, "checks": checks}, indent=2))
    else:
        print_table(_COLUMNS, ([getattr(each, c) for c in _COLUMNS] for each in report.checks))
    for each in report.failures:
        typer.echo(f"hwsw: {each.unit} fails at {each.operation}: {each.counterexample}", err=True)
    if not report.passed:
        raise typer.Exit(options.FAILED)


def _hex(example: Counterexample) -> dict[str, object]:
    return {
        "operands": [f"{operand:x}" for operand in example.operands],
        "expected": f"{example.expected:x}",
        "actual": f"{example.actual:x}",
    }
