"""The cocotb bench of test_amba.py, in which cocotbext's masters drive an exported core."""

import json
import logging
import os
import random

import cocotb
from cocotb.clock import Clock
from cocotb.simtime import get_sim_time
from cocotb.triggers import ClockCycles, RisingEdge, gather
from cocotbext.apb import ApbBus, ApbMaster
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp

JOB = json.loads(os.environ["AMBA_JOB"])
WORD, PERIOD = JOB["width"] // 8, 2
rng = random.Random(JOB["seed"])


class Apb:
    """APB has no stalls within a transfer but the slave's, so the master idles between them."""

    def __init__(self, dut):
        self.dut, self.master = dut, ApbMaster(ApbBus.from_entity(dut), dut.clk)
        self.master.timeout_max = JOB["bus_cycles"]

    async def write(self, address, data, refused):
        await self.stall()
        await self.master.write(address, data, error_expected=refused, length=len(data))

    async def read(self, address, size, refused):
        words = []
        for at in range(address, address + size, WORD):
            await self.stall()
            words.append(await self.master.read(at, error_expected=refused))
        return b"".join(words)

    async def stall(self):
        await ClockCycles(self.dut.clk, rng.choice([0, 0, 1, 2, 7]))

    async def together(self, *accesses):
        for access in accesses:
            await access


class AxiLite:
    """Each of the five channels stalls at random, and several transactions are outstanding."""

    def __init__(self, dut):
        self.master = AxiLiteMaster(AxiLiteBus.from_entity(dut), dut.clk, dut.rst)
        writes, reads = self.master.write_if, self.master.read_if
        for side, channels in ((writes, ("aw", "w", "b")), (reads, ("ar", "r"))):
            for name in channels:
                stalls = iter(lambda: rng.random() < 0.5, None)
                getattr(side, f"{name}_channel").set_pause_generator(stalls)
        cocotb.start_soon(check_responses(dut, "B", ["BRESP"], ["AW", "W"]))
        cocotb.start_soon(check_responses(dut, "R", ["RRESP", "RDATA"], ["AR"]))

    async def write(self, address, data, refused):
        answer = await self.master.write(address, data)
        assert answer.resp == (AxiResp.SLVERR if refused else AxiResp.OKAY)

    async def read(self, address, size, refused):
        answer = await self.master.read(address, size)
        assert answer.resp == (AxiResp.SLVERR if refused else AxiResp.OKAY)
        return answer.data

    async def together(self, *accesses):
        await gather(*accesses)


async def check_responses(dut, channel, payload, requests):
    """A response comes only after its request was taken, and is steady until it is taken."""

    def high(name):
        return getattr(dut, name).value == 1

    owed, waiting = dict.fromkeys(requests, 0), None
    while True:
        await RisingEdge(dut.clk)
        offered = high(f"{channel}VALID") and [str(getattr(dut, each).value) for each in payload]
        assert waiting in (None, offered)
        assert not offered or min(owed.values()) > 0
        taken = bool(offered) and high(f"{channel}READY")
        waiting = offered if offered and not taken else None
        for name in requests:
            owed[name] += (high(f"{name}VALID") and high(f"{name}READY")) - taken


@cocotb.test(timeout_time=100_000 * PERIOD, timeout_unit="step")
async def multiply(dut):
    logging.getLogger("cocotb").setLevel(logging.WARNING)
    dut.rst.value = 1
    bus = {"apb": Apb, "axi-lite": AxiLite}[JOB["bus"]](dut)
    Clock(dut.clk, PERIOD, "step").start(start_high=False)
    await ClockCycles(dut.clk, 2)
    dut.rst.value = 0

    async def write(window, value, refused=False):
        address, chunks = JOB["windows"][window]
        await bus.write(address, value.to_bytes(chunks * WORD, "little"), refused)

    async def expect(window, value, refused=False):
        address, chunks = JOB["windows"][window]
        assert int.from_bytes(await bus.read(address, chunks * WORD, refused), "little") == value

    async def load():
        writes = (write(window, value) for window, value in JOB["inputs"].items())
        await bus.together(*writes, *(expect("interrupt_pending", 0) for _ in range(9)))

    async def await_interrupt():
        await RisingEdge(dut.irq)
        await bus.together(expect("interrupt_pending", 1), expect("interrupt_enable", 1))
        assert dut.irq.value == 1
        await write("interrupt_pending", 1)
        await expect("interrupt_pending", 0)
        assert dut.irq.value == 0

    await load()
    await write("start", 1)
    began = get_sim_time("step")
    await bus.together(
        write("interrupt_enable", 1),
        expect("Q_x", 0, refused=True),
        write("P_x", 1, refused=True),
        write("scalar", 1, refused=True),
        write("start", 1, refused=True),
        expect("status", 1),
    )
    assert get_sim_time("step") - began < PERIOD * JOB["core_cycles"] // 2
    await await_interrupt()
    results = (expect(window, value) for window, value in JOB["outputs"].items())
    await bus.together(expect("status", 0), *results, expect("scalar", 0))

    if JOB["bus"] == "axi-lite":
        await bus.write(JOB["windows"]["interrupt_enable"][0], b"\0", refused=True)
        await expect("interrupt_enable", 1)

    await load()
    await write("P_y", JOB["inputs"]["P_y"] ^ 1)
    await write("start", 1)
    await await_interrupt()
    await bus.together(expect("status", 4), expect("Q_x", 0), expect("Q_y", 0))
