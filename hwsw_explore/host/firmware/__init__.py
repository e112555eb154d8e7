"""The host's program as C."""

from hwsw_explore.host.firmware.sources import c_sources

__all__ = ["c_sources"]
