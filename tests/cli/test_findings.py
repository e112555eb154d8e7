"""What a sweep or a search prints, while it runs and at its end."""

from threading import Event

import pandas as pd

import hwsw_explore as hx
from hwsw_explore.cli import progress
from hwsw_explore.cli.findings import print_front


def test_a_front_tells_routed_clocks_from_estimated_ones(capsys):
    row = hx.evaluate(curve="sect113r1", scalar_bits=8).row()
    table = hx.load(pd.DataFrame([row, row | {"target": "ecp5", "clock_source": "routed"}]))
    print_front(table, table, ["area"], "Front")
    last_column = [line.split()[-1] for line in capsys.readouterr().out.splitlines()[2:5]]
    assert last_column == ["clock_source", "estimated", "routed"]

    print_front(table, table[:1], ["area"], "Front")
    assert "clock_source" not in capsys.readouterr().out


def test_a_log_gets_a_line_while_one_route_lasts(monkeypatch, capsys):
    printed = Event()

    def echo(line, err):
        if err and line.startswith("Still routing after ") and line.endswith("; evaluated 0/2"):
            printed.set()

    monkeypatch.setattr(progress, "_HEARTBEAT_SECONDS", 0.01)
    monkeypatch.setattr(progress.typer, "echo", echo)
    with progress.watching(routing=True) as log:
        log(0, 2)
        assert printed.wait(30)
