"""The bus protocols, by the names that the knob `bus` gives them."""

from hwsw_explore.rtl.buses.apb import APB
from hwsw_explore.rtl.buses.axi_lite import AXI_LITE
from hwsw_explore.rtl.buses.ports import PORTS

BUSES = {"apb": APB, "axi-lite": AXI_LITE, "ports": PORTS}
