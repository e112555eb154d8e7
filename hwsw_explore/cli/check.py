"""`hwsw check`."""

import json
from dataclasses import asdict

import typer

from hwsw_explore.checks.report import Counterexample, WrongMultiple
from hwsw_explore.cli import options
from hwsw_explore.cli.arguments import read_space
from hwsw_explore.cli.printing import print_table

_COLUMNS = ("unit", "operation", "verdict", "vectors", "note")


def check(
    design: options.DesignArguments = None,
    as_json: options.Json = False,
) -> None:
    """Test one design's units and its method, and prove them where possible."""
    from hwsw_explore.api.check import check as check_design

    report = check_design(read_space(design))
    if as_json:
        *checks, method = [
            asdict(each) | {"counterexample": each.counterexample and _hex(each.counterexample)}
            for each in report.verdicts
        ]
        typer.echo(
            json.dumps({"passed": report.passed, "checks": checks, "method": method}, indent=2)
        )
    else:
        print_table(_COLUMNS, ([getattr(each, c) for c in _COLUMNS] for each in report.verdicts))
    for each in report.failures:
        what = f"{each.operation} fails" if each is report.method else f"fails at {each.operation}"
        typer.echo(f"hwsw: {each.unit} {what}: {each.counterexample}", err=True)
    if not report.passed:
        raise typer.Exit(options.FAILED)


def _hex(example: Counterexample | WrongMultiple) -> dict[str, object]:
    if isinstance(example, WrongMultiple):
        return {
            "scalar": f"{example.scalar:x}",
            "expected": [f"{each:x}" for each in example.expected],
            "actual": [f"{each:x}" for each in example.actual],
            "digits": example.digits,
        }
    return {
        "operands": [f"{operand:x}" for operand in example.operands],
        "expected": f"{example.expected:x}",
        "actual": f"{example.actual:x}",
    }
