"""The core file by which FuseSoC knows an export."""

import json

from hwsw_explore.exporter.naming import TESTBENCH

_CORE = """\
CAPI=2:
name: "::{name}:0"
description: {description}

filesets:
  rtl:
    file_type: verilogSource
    files: ["{name}.v"]
  testbench:
    file_type: verilogSource
    files: ["{testbench}"]

targets:
  default:
    description: The core alone, for another core to depend on
    filesets: [rtl]
    toplevel: "{name}"
  sim:
    description: One scalar multiplication in Icarus Verilog, which checks itself
    filesets: [rtl, testbench]
    toplevel: "{name}_testbench"
    flow: sim
    flow_options: {{tool: icarus}}
  lint:
    description: Verilator with all its warnings
    filesets: [rtl]
    toplevel: "{name}"
    flow: lint
    flow_options: {{tool: verilator, verilator_options: [-Wall]}}
"""


def core_file(name: str, description: str) -> str:
    """The text of `NAME.core`, in FuseSoC's format CAPI2."""
    return _CORE.format(name=name, description=json.dumps(description), testbench=TESTBENCH)
