"""Building firmware, and running it on a CPU simulator in lock step with the coprocessor."""

from hwsw_explore.host.cpus.run import FirmwareOutcome, run_firmware

__all__ = ["FirmwareOutcome", "run_firmware"]
