"""A bus master that knows a core's registers only from its SystemRDL."""

import re

from systemrdl.node import RegNode


def pin_divisor(top):
    """What the map's description says to divide its addresses by."""
    found = re.search(r"divided by (\d+)", top.get_property("desc"))
    return int(found[1]) if found else 1


def registers_of(window):
    if isinstance(window, RegNode):
        return [window]
    return list(window.registers(unroll=True))


class RdlDriver:
    """Reads and writes values and fields on the pins of a simulated core."""

    def __init__(self, top, simulator, bus):
        self.top, self.simulator, self.divisor = top, simulator, pin_divisor(top)
        self.transfer = {"apb": self._apb, "axi-lite": self._axi, "ports": self._ports}[bus.kind]
        self.bus, self.strobe = bus, 0
        #: The status fields that were ever read as 1.
        self.seen = set()
        self.started = self.may_be_refused = False

    def write(self, window, value):
        for register in registers_of(self.top.get_child_by_name(window)):
            word = 0
            for field in register.fields():
                word |= (value & (1 << field.width) - 1) << field.low
                value >>= field.width
            assert register.has_sw_writable or window == "status"
            self.transfer(register.absolute_address, 1, word)
            self.started = any(field.get_property("swmod") for field in register.fields())
        assert value == 0

    def fields(self, window):
        """Each field of a window with its value. No other bit may be set."""
        for register in registers_of(self.top.get_child_by_name(window)):
            word = self.transfer(register.absolute_address, 0, 0)
            for field in register.fields():
                assert field.is_sw_readable
                value = word >> field.low & (1 << field.width) - 1
                word ^= value << field.low
                yield field, value
            assert word == 0

    def read(self, window):
        total = 0
        for field, value in reversed(list(self.fields(window))):
            total = total << field.width | value
        return total

    def flags(self):
        found = {field.inst_name for field, value in self.fields("status") if value}
        self.seen |= found
        return found

    def wait(self):
        """Poll until the run is over. The last write must be one that the map says starts it."""
        assert self.started
        assert any("busy" not in self.flags() for _ in range(5000))

    def _apb(self, address, writing, data):
        core = self.simulator
        core.drive(PSEL=1, PENABLE=0, PADDR=address // self.divisor, PWRITE=writing, PWDATA=data)
        core.step()
        core.drive(PENABLE=1)
        assert core.run_until("PREADY", 20)
        assert self.may_be_refused or not core.read("PSLVERR")
        core.drive(PSEL=0, PENABLE=0)
        return core.read("PRDATA")

    def _axi(self, address, writing, data):
        core, lanes = self.simulator, (1 << self.bus.width // 8) - 1
        core.drive(AWADDR=address, ARADDR=address, WDATA=data, WSTRB=lanes, BREADY=1, RREADY=1)
        core.drive(AWVALID=writing, WVALID=writing, ARVALID=1 - writing)
        assert core.run_until("AWREADY" if writing else "ARREADY", 20)
        core.drive(AWVALID=0, WVALID=0, ARVALID=0)
        assert core.run_until("BVALID" if writing else "RVALID", 20)
        assert core.read("BRESP" if writing else "RRESP") == 0
        return core.read("RDATA")

    def _ports(self, address, writing, data):
        window, offset = divmod(address, self.divisor)
        self.strobe ^= 1
        instruction = self.strobe | writing << 1 | (offset == 0) << 2
        self.simulator.drive(address=window, data_in=data, instruction=instruction)
        self.simulator.step(self.bus.cycles)
        return self.simulator.read("data_out")
