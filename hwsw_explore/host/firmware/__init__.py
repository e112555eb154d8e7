"""The host's program as C, and running that on a CPU."""

from hwsw_explore.host.firmware.sources import C_FILES, c_sources

__all__ = ["C_FILES", "c_sources"]
