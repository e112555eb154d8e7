"""The commands, and how errors become exit statuses.

Each command imports its machinery when it runs, so that `--help` is quick.
"""

import errno
import gc
import os
import sys
from io import TextIOWrapper

import typer

from hwsw_explore.cli import (
    check,
    explain,
    export,
    leakage,
    listing,
    plot,
    reproduce,
    run,
    search,
    show,
    sweep,
    table,
)
from hwsw_explore.cli.options import BAD_INPUT, EXCEPTIONAL_INPUT, FAILED, INTERRUPTED
from hwsw_explore.errors import DesignError, ExceptionalInputError, HwswError
from hwsw_explore.interrupts import is_work_left
from hwsw_explore.version import __version__

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)

app = typer.Typer(
    help="Explore hardware/software co-designs of curve cryptography over binary and prime fields.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command("run")(run.run)
app.command("explain")(explain.explain)
app.command("sweep")(sweep.sweep)
app.command("search")(search.search)
app.command("reproduce")(reproduce.reproduce)
app.command("check")(check.check)
app.command("leakage")(leakage.leakage)
app.command("export")(export.export)
app.command("show")(show.show)
app.command("plot")(plot.plot)
app.command("table")(table.table)
app.command("list")(listing.listing)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(__version__)
        raise typer.Exit


@app.callback()
def _options(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Show the version."
    ),
) -> None:
    pass


def main(arguments: list[str] | None = None) -> None:
    gc.set_threshold(50_000)  # imports and netlists make many objects, and little garbage
    # A user's name that the terminal's encoding lacks must not end a command that has succeeded.
    if isinstance(sys.stdout, TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="hwsw")
    except SystemExit as stop:
        if stop.code == INTERRUPTED and is_work_left():
            os._exit(INTERRUPTED)  # all is tidied up by now, and every message is flushed
        raise
    except ImportError as error:
        # A compiled module that is being imported wraps Ctrl-C in this.
        if not isinstance(error.__cause__, KeyboardInterrupt):
            raise
        sys.exit(INTERRUPTED)
    except (OSError, MemoryError) as error:
        typer.echo(f"hwsw: {_system_fault(error)}", err=True)
        sys.exit(BAD_INPUT)
    except HwswError as error:
        typer.echo(f"hwsw: {error}", err=True)
        if isinstance(error, ExceptionalInputError):
            sys.exit(EXCEPTIONAL_INPUT)
        sys.exit(BAD_INPUT if isinstance(error, DesignError) else FAILED)


def _system_fault(error: OSError | MemoryError) -> str:
    if isinstance(error, MemoryError):
        return "there is not enough memory for this"
    try:
        sys.stdout.flush()
    except OSError:
        # Otherwise Python tries the unwritten text again as it exits, and reports that too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if error.filename is not None:
        return f"cannot use {error.filename}: {error.strerror}"
    return f"cannot write the output: {error.strerror}" if error.errno in _FULL else str(error)
