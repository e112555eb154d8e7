"""The host's program as C, and running that on a CPU."""

from hwsw_explore.host.firmware.naming import C_FILES, EXAMPLE, RESERVED_C_NAMES
from hwsw_explore.host.firmware.programs import example_source
from hwsw_explore.host.firmware.sources import c_sources

__all__ = ["C_FILES", "EXAMPLE", "RESERVED_C_NAMES", "c_sources", "example_source"]
