"""The generated C, built by this machine's own compiler."""

import ctypes
import random
import re
from dataclasses import replace

import pytest

from hwsw_explore.errors import DesignError, InfeasibleError
from hwsw_explore.host.firmware.digits import DigitByte
from hwsw_explore.host.firmware.text import identifiers
from hwsw_explore.host.profile import FOLDER
from tests.support.c_libraries import (
    connect,
    field_library,
    library_of,
    load,
    sources_of,
    store,
    transfers,
)
from tests.support.curves import next_field, random_curve
from tests.support.hosts import built, simulator_for

pytestmark = pytest.mark.slow

IDENTITY, INVALID, FIRST_GUARD = 2, 4, 8


@pytest.mark.parametrize("word_bits", [8, 32])
@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize("m", [2, 7, 8, 9, 31, 32, 33, 64, 83, 409])
def test_field_routines(m, dense, word_bits, tmp_path):
    rng = random.Random(m)
    field = next_field(m, rng.getrandbits(m - 1) | 1 << m - 2 if dense else 0)
    size = -(-m // word_bits) * word_bits // 8
    library = field_library(field, word_bits, tmp_path)

    x, y = (ctypes.create_string_buffer(size) for _ in range(2))
    values = [0, 1, (1 << m) - 1, *(field.random(rng) for _ in range(8))]
    for a in values:
        for b in values:
            store(x, a, size)
            store(y, b, size)
            library.my_field_add(x, x, y)
            assert load(x, size) == a ^ b
            library.my_field_add(x, y, x)
            library.my_field_mul(x, x, y)
            library.my_field_sqr(y, y)
            assert (load(x, size), load(y, size)) == (field.mul(a, b), field.sqr(b))


@pytest.mark.parametrize(
    "knobs",
    [
        {"partition": "software", "method": "binary-rl"},
        {"partition": "software", "method": "window", "fixed_length": False},
        {"partition": "multiplier", "multipliers": 2, "mac": True, "bus_width": 5},
        {"partition": "multiplier", "fixed_length": False},
        {"partition": "field", "multipliers": 2, "bus_width": 16},
        {"partition": "field", "formulas": "ec-affine", "recoding": "host", "bus_width": 40},
        {"partition": "group", "method": "window"},
        {"partition": "group", "method": "naf", "control": "ram", "bus_width": 40},
        {"partition": "full", "method": "naf", "constants": "loadable"},
        {"partition": "full", "recoding": "host", "bus_width": 8},
        {"partition": "full", "bus_width": 100},
        {"partition": "field", "method": "window", "window_bits": 4, "bus_width": 2},
        {"partition": "multiplier", "method": "naf", "window_bits": 3, "recoding": "host"},
        {"partition": "full", "method": "naf", "window_bits": 4, "recoding": "host"},
    ],
    ids=str,
)
def test_the_portable_library_multiplies_or_gives_no_output(knobs, tmp_path):
    curve = random_curve("ec", next_field(37), random.Random(1))
    wide = (FOLDER / "arm7tdmi.toml").read_text().replace("bus_width = 32", "bus_width = 128")
    (tmp_path / "wide.toml").write_text(wide)
    design = built(curve=curve, host=tmp_path / "wide.toml", **{"bus_width": 32} | knobs)
    host, coprocessor = design.system.host, design.coprocessor
    files = sources_of(design) | ({"user.c": transfers()} if coprocessor else {})
    library = library_of(files, tmp_path)
    cells = ctypes.addressof(ctypes.c_char.in_dll(library, "coprocessor_element"))

    byte = DigitByte.of(design.system.schedule.program)

    def multiply(scalar, point):
        for cell, value in zip(host.inputs, point, strict=True):
            store(cells + 8 * cell, value, 8)
        if design.resolved.design.recoding == "hardware":
            kept = scalar.to_bytes(8, "little")
            library.coprocessor_set_scalar(kept)
        else:
            kept = bytes(map(byte.code, design.method.recode(scalar)))
            kept += bytes(9 * (scalar >> 37))  # more digits than any scalar has
            library.coprocessor_set_digits(kept, len(kept))
        status = library.coprocessor_scalar_multiply()
        return status, tuple(load(cells + 8 * cell, 8) for cell in host.outputs)

    with simulator_for(design.system) as simulator:
        if coprocessor:
            connect(library, coprocessor, simulator)
        library.coprocessor_scalar_multiply_setup()
        (x, y), nothing = curve.base, (0, 0)
        for scalar in (0x1B7, 1, 2, 2**37 - 2):
            assert multiply(scalar, curve.base) == (0, curve.multiply(scalar, curve.base))
        for scalar, point in ((5, (x, y ^ 1)), (5, (x, y | 1 << 63)), (2**37, (x, y))):
            assert multiply(scalar, point) == (INVALID, nothing)
        status, answer = multiply(5, (0, curve.field.sqrt(curve.f[0])))
        assert (status % FIRST_GUARD, status >= FIRST_GUARD, answer) == (0, True, nothing)
        assert multiply(0, curve.base) == (IDENTITY, nothing)


@pytest.mark.parametrize("partition", ["software", "full"])
def test_digits_that_no_scalar_has_are_invalid(partition, tmp_path):
    curve = random_curve("ec", next_field(29), random.Random(1))
    knobs = {"method": "naf", "window_bits": 4, "recoding": "host", "scalar_bits": 8}
    design = built(curve=curve, host="arm7tdmi", partition=partition, **knobs)
    user = transfers() if design.coprocessor else '#include "coprocessor.h"\n'
    user += "int digit(int r, int s, int e) { return COPROCESSOR_DIGIT(r, s, e); }\n"
    library = library_of(sources_of(design) | {"user.c": user}, tmp_path)
    cells = ctypes.addressof(ctypes.c_char.in_dll(library, "coprocessor_element"))

    def multiply(*digits):
        for cell, value in zip(design.system.host.inputs, curve.base, strict=True):
            store(cells + 4 * cell, value, 4)
        kept = bytes(library.digit(*each) for each in digits)
        library.coprocessor_set_digits(kept, len(kept))
        status = library.coprocessor_scalar_multiply()
        return status or tuple(load(cells + 4 * cell, 4) for cell in design.system.host.outputs)

    with simulator_for(design.system) as simulator:
        if simulator:
            connect(library, design.coprocessor, simulator)
        library.coprocessor_scalar_multiply_setup()
        seven, minus_three, end = (1, 0, 3), (1, 1, 1), (0, 0, 0)
        assert multiply(seven, minus_three, end) == curve.multiply(11, curve.base)
        assert multiply(seven) == multiply((1, 0, 4), end) == multiply((2, 0, 0), end) == INVALID
        assert multiply() == IDENTITY


def test_a_table_whose_length_is_no_power_of_two_has_its_entries_tested():
    assert DigitByte(rows=2, entries=3).faults("d") == ["d >= 16", "(uint8_t)(d >> 1 & 3) >= 3"]
    assert DigitByte(rows=2, entries=64).faults("d") == []


def test_the_header_has_the_address_map_and_the_guards():
    design = built(curve="B-163")
    header = sources_of(design)["coprocessor.h"]
    defined = dict(re.findall(r"#define COPROCESSOR_(\w+) (\w+)", header))
    address_map = design.coprocessor.address_map
    for window in address_map.windows:
        assert int(defined[f"ADDRESS_{window.name}"], 0) == 4 * address_map.address(window.name)
    assert (defined["BITS_P_x"], defined["CHUNKS_P_x"]) == ("163", "6")
    flags = ("BUSY", "IDENTITY", "INVALID", "GUARD_THE_POINT_HAS_ORDER_2")
    bits = [defined[f"STATUS_{name}"] for name in flags]
    assert bits == ["0x1", "0x2", "0x4", "0x8"]


def test_a_users_text_stays_text(tmp_path):
    design = built(curve="sect113r1", host="avr", partition="group")
    host = replace(design.system.host, causes=("z = 0 */\n#error é ??/ $m \\",))
    files = sources_of(replace(design, system=replace(design.system, host=host)))
    assert "_STATUS_GUARD_Z_0_ERROR_M_ 0x8 /* z = 0 error m */" in files["coprocessor.h"]
    assert library_of(files | {"user.c": transfers()}, tmp_path).coprocessor_scalar_multiply
    assert identifiers(["u'", "u_", "ü"]) == {"u'": "u_", "u_": "u__", "ü": "_"}


@pytest.mark.parametrize(
    ("cpu", "knobs", "message"),
    [
        ("avr", {}, "the firmware for avr cannot drive bus=apb. bus=ports works"),
        ("arm7tdmi", {"bus": "ports"}, "cannot drive bus=ports. bus=apb works"),
        ("arm7tdmi", {"bus_width": 64}, "cannot drive bus_width=64. Accepted: 8, 16, 32"),
        ("8051", {"bus": "ports"}, "cannot drive bus_width=32. Accepted: 8"),
    ],
)
def test_a_bus_that_the_cpu_cannot_drive(cpu, knobs, message):
    with pytest.raises(InfeasibleError, match=message):
        sources_of(built(curve="sect113r1", **knobs), cpu)


def test_an_unknown_cpu():
    with pytest.raises(DesignError, match="unknown cpu 'z80'"):
        sources_of(built(curve="sect113r1"), "z80")
