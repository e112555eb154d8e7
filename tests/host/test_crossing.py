"""A host on a clock of its own, and buses that a host cannot drive."""

import subprocess

import pytest

import hwsw_explore as hx
from hwsw_explore.errors import HwswWarning, InfeasibleError
from hwsw_explore.host.crossing import Crossing
from hwsw_explore.machine.machine import Bus
from tests.support.hosts import require_cpu
from tests.support.tools import require

SMALL = {"curve": "sect113r1", "scalar_bits": 9}
PARTITIONS = ["multiplier", "field", "group", "full"]


def test_a_slow_cpu_beside_a_fast_core():
    one = hx.evaluate(curve="B-163", host="8051")
    two = hx.evaluate(curve="B-163", host="8051", host_mhz=12, clock_mhz=96)
    on_the_host = one.cycles - one.core_cycles
    assert two.verified
    assert two.core_cycles == one.core_cycles
    assert two.cycles == 8 * on_the_host + one.core_cycles
    assert two.time_us == pytest.approx(on_the_host / 12 + one.core_cycles / 96, rel=1e-5)


@pytest.mark.parametrize("partition", ["software", *PARTITIONS])
def test_equal_clocks_are_one_clock(partition):
    knobs = SMALL | {"host": "arm7tdmi", "partition": partition}
    one, two = hx.evaluate(**knobs), hx.evaluate(**knobs, host_mhz=25, clock_mhz=25)
    assert two.row() == one.row() | {"host_mhz": 25}


@pytest.mark.parametrize("partition", PARTITIONS)
@pytest.mark.parametrize("host", ["arm7tdmi", "8051"])
@pytest.mark.parametrize("clock_mhz", [0.7, 61.3])
def test_the_parts_add_up_and_the_host_is_no_faster_than_alone(partition, host, clock_mhz):
    knobs = SMALL | {"host": host, "partition": partition}
    one = hx.evaluate(**knobs, clock_mhz=12)
    two = hx.evaluate(**knobs, host_mhz=12, clock_mhz=clock_mhz)
    assert two.verified
    assert two.cycles_bound <= two.cycles
    datapath = [each.cycles - each.host_cycles - each.bus_cycles_total for each in (one, two)]
    assert datapath[0] == datapath[1]
    assert (two.bus_cycles_total + 1) / clock_mhz >= one.bus_cycles_total / 12


def test_the_core_runs_at_its_fastest_unless_it_is_given_a_clock():
    result = hx.evaluate(**SMALL, host="avr", host_mhz=16)
    assert result.clock_mhz == result.fmax_mhz
    wider = hx.evaluate(result.row(), digit=57)
    assert wider.clock_mhz == wider.fmax_mhz != result.fmax_mhz


def test_software_runs_on_the_hosts_clock():
    knobs = SMALL | {"host": "avr", "partition": "software"}
    result = hx.evaluate(**knobs, host_mhz=16, clock_mhz=100)
    assert (result.cycles, result.clock_mhz) == (hx.evaluate(**knobs).cycles, 16)


def test_the_hosts_clock_needs_a_host():
    with pytest.warns(HwswWarning, match="host_mhz has no effect: it needs a host"):
        assert hx.evaluate(**SMALL, host_mhz=16).row() == hx.evaluate(**SMALL).row()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("host", "partition", "clock_mhz"),
    [
        ("arm7tdmi", "field", 97),
        ("arm7tdmi", "multiplier", 3),
        ("arm7tdmi", "full", 97),
        ("avr", "field", 2.5),
        ("avr", "group", 97),
        ("8051", "group", 3),
    ],
)
def test_firmware_waits_long_enough_and_agrees_with_the_profile(host, partition, clock_mhz):
    require_cpu(host)
    design = hx.Design(**SMALL, host=host, partition=partition, host_mhz=16, clock_mhz=clock_mhz)
    measured = hx.evaluate(design, firmware=True)
    assert measured.verified
    assert hx.evaluate(design).time_us == pytest.approx(measured.time_us, rel=0.1)


# The bridge that an export describes, before a slave of N cycles. It prints the host's cycles for
# its slowest transfer.
BRIDGE = """module bridge;
  parameter HOST = 1, CORE = 1, N = 2;
  reg host_clk = 0, core_clk = 0, asked = 0, answered = 0, waiting = 0;
  reg [1:0] to_core = 0, to_host = 0;
  integer age = 0, cycles = 0, most = 0, transfers = 0, idle = 0;
  always #(2 * HOST) host_clk = !host_clk;
  initial #1 forever #(2 * CORE) core_clk = !core_clk;
  always @(posedge core_clk) begin
    to_core <= {to_core[0], asked};
    if (to_core[1] != answered) begin
      age <= (age + 1) % N;
      if (age == N - 1) answered <= !answered;
    end
  end
  always @(posedge host_clk) begin
    to_host <= {to_host[0], answered};
    cycles = cycles + 1;
    if (idle > 0) idle = idle - 1;
    else if (!waiting) begin
      {asked, waiting} <= {!asked, 1'b1};
      cycles = 1;
    end else if (to_host[1] == asked) begin
      waiting <= 0;
      if (cycles > most) most = cycles;
      transfers = transfers + 1;
      idle = transfers % 11;
      if (transfers == 999) begin $display("%0d", most); $finish(0); end
    end
  end
endmodule
"""


@pytest.mark.parametrize(("host", "core", "cycles"), [(97, 23, 4), (101, 67, 2), (31, 103, 3)])
def test_a_transfer_takes_what_a_real_bridge_takes_at_worst(host, core, cycles, tmp_path):
    """`host` and `core` are the clocks' periods."""
    require("iverilog")
    (tmp_path / "bridge.v").write_text(BRIDGE)
    sizes = (f"-Pbridge.{n}={v}" for n, v in (("HOST", host), ("CORE", core), ("N", cycles)))
    subprocess.run(["iverilog", *sizes, "bridge.v"], cwd=tmp_path, check=True)
    slowest = int(subprocess.check_output(["vvp", "a.out"], cwd=tmp_path))
    assert Crossing.between(1 / host, 1 / core).transfer(Bus("apb", 32, cycles)) == slowest


@pytest.mark.parametrize(
    ("knobs", "message"),
    [
        ({"host": "avr", "bus_width": 32}, "more than host=avr moves at a time. bus_width=8 works"),
        ({"host": "arm7tdmi", "bus_width": 33}, "bus_width=32 works"),
        ({"host": "8051", "bus": "axi-lite"}, "host=8051 moves 8 at a time. bus=ports works"),
        ({"bus": "axi-lite", "bus_width": 16}, "cannot have bus_width=16. Accepted: 32, 64"),
        ({"bus": "axi-lite", "bus_cycles": 2}, "too few for bus=axi-lite. bus_cycles=3 works"),
    ],
)
def test_a_bus_that_cannot_be_had(knobs, message):
    with pytest.raises(InfeasibleError, match=message):
        hx.evaluate(**SMALL, **knobs)


def test_software_has_no_bus_to_be_too_wide():
    with pytest.warns(HwswWarning, match="bus_width has no effect"):
        assert hx.evaluate(**SMALL, host="avr", partition="software", bus_width=32).verified


def test_a_software_row_does_not_pass_its_hosts_clock_on_to_a_core():
    knobs = {"curve": "sect113r1", "scalar_bits": 9, "host": "avr", "host_mhz": 8}
    row = hx.evaluate(**knobs, partition="software").row()
    assert hx.evaluate(row, partition="full").time_us == hx.evaluate(**knobs).time_us
    with pytest.warns(hx.HwswWarning, match="clock_mhz has no effect"):
        rows = hx.sweep(**knobs, partition="software", clock_mhz=[40, 80], jobs=1)
    assert rows["clock_mhz"].tolist() == [8]
