"""Whole scalar multiplications over a prime: the portable library, firmware and profiles."""

import ctypes

import pytest

from hwsw_explore.compile.partitions import PARTITIONS
from hwsw_explore.errors import InfeasibleError
from hwsw_explore.host.profile import CPU_NAMES
from tests.support.c_libraries import connect, library_of, load, sources_of, store, transfers
from tests.support.curves import prime_curve
from tests.support.hosts import built, outcome_of, predicted, require_cpu, simulator_for

pytestmark = pytest.mark.slow

IDENTITY, INVALID = 2, 4


@pytest.mark.parametrize("partition", PARTITIONS)
@pytest.mark.parametrize("name", ["general-10", "montgomery-13"])
def test_the_portable_library_multiplies_or_gives_no_output(name, partition, tmp_path):
    curve = prime_curve(name)
    design = built(curve=curve, host="arm7tdmi", partition=partition)
    host, coprocessor = design.system.host, design.coprocessor
    files = sources_of(design) | ({"user.c": transfers()} if coprocessor else {})
    library = library_of(files, tmp_path)
    cells = ctypes.addressof(ctypes.c_char.in_dll(library, "coprocessor_element"))
    coordinates, prime = len(host.outputs), curve.field.size

    def multiply(scalar, point):
        for cell, value in zip(host.inputs, point, strict=False):
            store(cells + 4 * cell, value, 4)
        kept = scalar.to_bytes(4, "little")
        library.coprocessor_set_scalar(kept)
        status = library.coprocessor_scalar_multiply()
        return status, tuple(load(cells + 4 * cell, 4) for cell in host.outputs)

    with simulator_for(design.system) as simulator:
        if coprocessor:
            connect(library, coprocessor, simulator)
        library.coprocessor_scalar_multiply_setup()
        nothing = (0,) * coordinates
        for scalar in (1, 2, 0x1B7, curve.order - 5):
            expected = curve.multiply(scalar, curve.base)[:coordinates]
            assert multiply(scalar, curve.base) == (0, expected)
        assert multiply(0, curve.base) == (IDENTITY, nothing)

        # The first x is in range only modulo the prime, and yet has no more bits than it.
        x = next(x for x in range(1 << curve.field.bits) if curve.decompress(x, 0))
        twisted = next(x for x in range(prime) if curve.decompress(x, 0) is None)
        y = curve.decompress(x, 0)
        for point in ((x + prime, y), (twisted, y), (x + (1 << 20), y)):
            assert multiply(5, point) == (INVALID, nothing)


@pytest.mark.parametrize("partition", PARTITIONS)
@pytest.mark.parametrize("cpu", CPU_NAMES)
def test_firmware_gives_the_point_in_the_cycles_of_its_profile(cpu, partition):
    require_cpu(cpu)
    curve = prime_curve("general-10" if cpu == "8051" else "solinas-40")
    design = built(curve=curve, host=cpu, partition=partition, scalar_bits=4)
    scalars = (11, 2) if partition in ("software", "multiplier") else (11,)
    outcomes = [outcome_of(design, scalar) for scalar in scalars]
    for scalar, outcome in zip(scalars, outcomes, strict=True):
        assert (outcome.outputs, outcome.on_time) == (curve.multiply(scalar, curve.base), True)
        assert outcome.cycles == outcomes[0].cycles
    assert predicted(design, 11).total == pytest.approx(outcomes[0].cycles, rel=0.1)


@pytest.mark.parametrize(("partition", "cost"), [("software", "mul|add"), ("multiplier", "add")])
def test_a_profile_without_prime_routines_is_refused_where_the_host_computes(partition, cost):
    message = rf"pontow2004 gives no prime_({cost}) under \[cycles\]\. partition=field works"
    knobs = {"curve": prime_curve("a3-8"), "host": "pontow2004"}
    with pytest.raises(InfeasibleError, match=message):
        predicted(built(partition=partition, **knobs), 5)
    assert predicted(built(partition="field", **knobs), 5).total > 0
