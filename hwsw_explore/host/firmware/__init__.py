"""The host's program as C."""

from hwsw_explore.host.firmware.sources import C_FILES, c_sources

__all__ = ["C_FILES", "c_sources"]
