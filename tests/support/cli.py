"""The hwsw command, run in this process."""

from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from typing import NamedTuple

import pytest

from hwsw_explore.cli.main import main


class Run(NamedTuple):
    status: int
    out: str
    err: str


def hwsw(*arguments):
    out, err = StringIO(), StringIO()
    with redirect_stdout(out), redirect_stderr(err), pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return Run(stop.value.code or 0, out.getvalue(), err.getvalue())
