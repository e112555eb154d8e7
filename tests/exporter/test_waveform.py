"""`hwsw run --vcd`."""

import json
import re

import pytest

from hwsw_explore.cli.main import main
from tests.exporter.exports import small


def cycles_of(vcd):
    """The value of every signal in each cycle."""
    head, changes = vcd.split("$enddefinitions $end")
    names = dict(re.findall(r"\$var wire \d+ (\S+) (\w+)", head))
    values = {}
    for line in changes.splitlines():
        if change := re.fullmatch(r"b([01]+) (\S+)", line) or re.fullmatch(r"([01])(\S+)", line):
            values[names[change[2]]] = int(change[1], 2)
            if names[change[2]] == "clk" and not values["clk"]:
                yield dict(values)


def test_the_waveform_shows_the_reported_cycles_and_the_result(tmp_path, capsys):
    knobs = [f"{name}={value}" for name, value in small(tmp_path).items()]
    with pytest.raises(SystemExit) as stop:
        main(["run", *knobs, "--json", "--vcd", str(tmp_path / "run.vcd")])
    assert stop.value.code == 0
    reported = json.loads(capsys.readouterr().out)
    cycles = list(cycles_of((tmp_path / "run.vcd").read_text()))

    assert len(cycles) == reported["cycles"]
    assert sum(not cycle["idle"] for cycle in cycles) == reported["core_cycles"]
    assert sum(cycle["done"] for cycle in cycles) == 1
    reads = [f"{cycle['PRDATA']:x}" for cycle in cycles if cycle["PREADY"] and not cycle["PWRITE"]]
    assert reads == ["0", *reported["result"]]
