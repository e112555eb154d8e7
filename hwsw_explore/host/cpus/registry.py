"""The processors that firmware is built for.

To add one, write a subclass of `Cpu` in a module of its own and list it here. It needs two data
files: `host/firmware/templates/platform_NAME.h` and `data/profiles/NAME.toml`.
"""

from hwsw_explore.host.cpus.arm7tdmi import Arm7tdmi
from hwsw_explore.host.cpus.avr import Avr
from hwsw_explore.host.cpus.base import Cpu
from hwsw_explore.host.cpus.mcs51 import Mcs51
from hwsw_explore.host.cpus.picorv32 import PicoRv32

CPUS: dict[str, type[Cpu]] = {cpu.name: cpu for cpu in (Arm7tdmi, Avr, Mcs51, PicoRv32)}
