"""The register page, the C header, the SystemRDL and the hardware all have one map."""

import re
from html import unescape
from types import SimpleNamespace

import pytest
from systemrdl.node import AddressableNode
from systemrdl.rdltypes import AccessType, OnWriteType

import hwsw_explore as hx
from hwsw_explore.evaluation.build import build
from hwsw_explore.host import driver
from hwsw_explore.rtl.buses.ports import PortsMaster
from hwsw_explore.rtl.buses.protocol import MappedMaster
from hwsw_explore.rtl.top import generate
from hwsw_explore.sim.select import make_simulator
from tests.exporter.exports import elaborate, run, small, table
from tests.exporter.rdl_driver import RdlDriver, pin_divisor, registers_of
from tests.support.tools import require

# The byte addresses of these buses are SystemRDL's own.
AMBA = {
    "apb-8": {"bus_width": 8, "control": "ram", "constants": "loadable"},
    "apb-16": {"bus_width": 16, "partition": "group", "host": "arm7tdmi"},
    "apb-32": {"recoding": "host", "fixed_length": False},
    "axi-32": {"bus": "axi-lite", "partition": "field", "host": "arm7tdmi", "multipliers": 2},
    "axi-64": {"bus": "axi-lite", "bus_width": 64, "storage": "ram"},
}
DESIGNS = AMBA | {
    "apb-3": {"bus_width": 3},
    "apb-12": {"bus_width": 12, "partition": "multiplier", "host": "arm7tdmi", "digit": 1},
    "apb-64": {"bus_width": 64, "output": "x"},
    "ports-8": {"partition": "group", "host": "avr", "control": "ram"},
    "ports-5": {"bus": "ports", "bus_width": 5},
}


@pytest.fixture(scope="module", params=DESIGNS)
def core(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    design = hx.Design(**small(folder, **DESIGNS[request.param]))
    hx.export(design, folder, name="ecc")
    top, page = elaborate(folder / "ecc.rdl"), (folder / "registers.md").read_text()
    windows = [node for node in top.children() if isinstance(node, AddressableNode)]
    return SimpleNamespace(
        label=request.param, folder=folder, built=build(design), top=top, windows=windows, page=page
    )


def fields_of(window):
    return [field for register in registers_of(window) for field in register.fields()]


def macros(folder):
    """The value of each of the header's macros for the map, as a C program sees it."""
    require("cc")
    defined = run(folder, "cc", "-E", "-dM", "ecc.h")
    names = re.findall(r"#define ECC_((?:ADDRESS|BITS|CHUNKS|STATUS)_\w+) ", defined)
    prints = "".join(f'printf("%lu ", (unsigned long)ECC_{name});' for name in names)
    program = f'#include <stdio.h>\n#include "ecc.h"\nint main(void) {{ {prints} }}\n'
    (folder / "show.c").write_text(program)
    run(folder, "cc", "-std=c99", "-o", "show", "show.c")
    return dict(zip(names, map(int, run(folder, "./show").split()), strict=True))


def test_the_three_descriptions_agree(core):
    header, rows = macros(core.folder), table(core.page, "Window")
    assert (pin_divisor(core.top) == 1) or core.label not in AMBA
    assert ("Addresses count bytes" in core.top.get_property("desc")) == (core.label in AMBA)
    assert [row["Window"] for row in rows] == [window.inst_name for window in core.windows]
    expected, comments = {}, (core.folder / "ecc.h").read_text()
    for row, window in zip(rows, core.windows, strict=True):
        address, remainder = divmod(window.absolute_address, pin_divisor(core.top))
        fields, name = fields_of(window), window.inst_name
        sizes = sum(field.width for field in fields), len(registers_of(window))
        assert (int(row["Address"], 16), remainder) == (address, 0)
        assert (int(row["Bits"]), int(row["Chunks"])) == sizes
        assert ("read" in row["Access"]) == any(field.is_sw_readable for field in fields)
        assert ("write" in row["Access"]) == any(field.is_sw_writable for field in fields)
        assert unescape(window.get_property("desc")).startswith(row["Meaning"])
        assert f"/* {name} ({row['Access']}). {row['Meaning']}. */" in comments
        expected |= {f"ADDRESS_{name}": address, f"BITS_{name}": sizes[0]}
        expected |= {f"CHUNKS_{name}": sizes[1]}
    flags = fields_of(core.top.get_child_by_name("status"))
    assert [list(row.values()) for row in table(core.page, "Bit")] == [
        [str(bit), flag.inst_name, unescape(flag.get_property("desc"))]
        for bit, flag in enumerate(flags)
    ]
    expected |= {f"STATUS_{flag.inst_name.upper()}": 1 << bit for bit, flag in enumerate(flags)}
    if core.built.system.values_in_host:  # these guards are the library's, and not the core's
        header = {name: value for name, value in header.items() if "_GUARD_" not in name}
    assert header == expected


@pytest.fixture
def rdl(core, monkeypatch):
    """A driver of the core just after reset. The host's program reaches the core through it."""
    hardware = core.built.coprocessor
    with make_simulator(generate(hardware), "jit", 0) as simulator:
        rdl = RdlDriver(core.top, simulator, hardware.machine.bus)
        for master in (MappedMaster, PortsMaster):
            monkeypatch.setattr(master, "write", lambda _, *given: rdl.write(*given))
            monkeypatch.setattr(master, "read", lambda _, window: rdl.read(window))
        monkeypatch.setattr(driver._HostInterpreter, "_wait", lambda *_: rdl.wait())
        yield rdl


def multiply(built, rdl, scalar, point):
    job = built.job(scalar, point)
    return driver.drive(built.system, built.resolved.profile, job, rdl.simulator).outputs


def test_the_hardware_gives_the_answer_and_every_status_bit(core, rdl):
    built, curve = core.built, core.built.resolved.curve
    for window in core.windows:
        if all(field.is_sw_readable for field in fields_of(window)):
            for field, value in rdl.fields(window.inst_name):
                assert field.get_property("reset") in (None, value)

    answer = curve.multiply(0x53, curve.base)
    assert multiply(built, rdl, 0x53, curve.base) == built.inputs(answer)
    assert rdl.flags() == set()

    flags = fields_of(core.top.get_child_by_name("status"))
    live = {flag.inst_name for flag in flags if flag.get_property("hw") != AccessType.na}
    cleared = {flag.inst_name for flag in flags if flag.get_property("onwrite") == OnWriteType.wclr}
    root_of_b = next(y for y in range(1 << 13) if curve.field.sqr(y) == 0x1A2B)
    cases = {"identity": (0, curve.base), "invalid": (0x53, (0, 1))}
    order_2 = (0x53, (0, root_of_b))
    if core.label == "apb-64":  # validation turns down x = 0 before the guard can see it
        live.remove("guard_the_point_has_order_2")
    for flag in sorted(live - {"busy"}):
        multiply(built, rdl, *cases.get(flag, order_2))
        if flag == "invalid" and built.system.values_in_host:  # only a lost transfer sets it
            starting = next(w.name for w in built.coprocessor.address_map.windows if w.starts)
            rdl.write(starting, 0)
            rdl.may_be_refused = True
            rdl.write(starting, 0)
            assert rdl.simulator.run_until("idle", 100)
        raised = rdl.flags()
        assert flag in raised
        rdl.write("status", 0)
        assert rdl.flags() == raised - cleared
    assert rdl.seen == live


def test_the_interrupt_is_as_described(core, rdl):
    (pending,) = (each for w in core.windows for each in fields_of(w) if each.get_property("intr"))
    assert pending.get_property("onwrite") == OnWriteType.woclr
    pending, enable = pending.parent.inst_name, pending.get_property("enable").parent.inst_name

    def state():
        return rdl.read(pending), rdl.read(enable), rdl.simulator.read("irq")

    multiply(core.built, rdl, 5, core.built.resolved.curve.base)
    assert state() == (1, 0, 0)
    rdl.write(enable, 1)
    assert state() == (1, 1, 1)
    rdl.write(pending, 0)
    assert state() == (1, 1, 1)
    rdl.write(pending, 1)
    assert state() == (0, 1, 0)
