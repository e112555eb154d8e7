"""Building firmware, and running it on a CPU simulator in lock step with the coprocessor."""

from hwsw_explore.host.cpus.run import FirmwareOutcome, run_firmware
from hwsw_explore.host.cpus.toolbox import ToolStatus, tools

__all__ = ["FirmwareOutcome", "ToolStatus", "run_firmware", "tools"]
