"""The fixed-against-random test of one design, with its control."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from hwsw_explore.errors import DesignError, check_whole
from hwsw_explore.evaluation.build import Build
from hwsw_explore.evaluation.figures import constant_time
from hwsw_explore.rtl.top import generate
from hwsw_explore.sidechannel.leakage import Leakage
from hwsw_explore.sidechannel.traces import Oscilloscope
from hwsw_explore.sidechannel.welch import Moments, threshold, welch_t

#: With fewer, counts of a few bits are too far from normal for the threshold to hold.
FEWEST_TRACES, MOST_TRACES = 100, 10_000_000
#: Cycles times components. Each takes about 100 bytes.
_MOST_SAMPLES = 50_000_000
#: The answers that are checked in each class, evenly spread.
_CHECKS = 4
_FIXED, _RANDOM, _CONTROL = range(3)


def assess(built: Build, traces: int) -> Leakage:
    """Compare half of the traces, which have one secret, with half that have random ones.

    The control compares the latter with as many more.
    """
    check_whole("traces", traces, FEWEST_TRACES, MOST_TRACES)
    _check_design(built)
    assert built.coprocessor is not None
    rng = Random("leakage")
    scope = Oscilloscope(built, generate(built.coprocessor), traces, rng)
    fixed = scope.random_secret()
    sizes = (traces // 2, traces - traces // 2, traces // 2)
    with scope.simulator:
        # This one does not count, since it alone finds the core as a reset leaves it.
        first = scope.trace(fixed, check=True)
        _check_size(*first.toggles.shape)
        if not first.loop and constant_time(built):
            raise DesignError(
                "the scalar is too short for the loop to run, so there is nothing to give a verdict"
                " on. More scalar_bits or fewer window_bits work"
            )
        classes = [Moments(first.toggles.shape) for _ in sizes]
        shortest = longest = len(first.toggles)
        for kind in interleaved(sizes, rng):
            secret = fixed if kind == _FIXED else scope.random_secret()
            check = (classes[kind].traces + 1) % (sizes[kind] // _CHECKS) == 0
            toggles = scope.trace(secret, check).toggles
            classes[kind].add(toggles)
            shortest, longest = min(shortest, len(toggles)), max(longest, len(toggles))
    return Leakage(
        traces=traces,
        threshold=threshold(first.toggles.size, min(sizes)),
        constant_time=bool(constant_time(built)) and shortest == longest,
        shortest=shortest,
        longest=longest,
        checked=scope.checked,
        loop=first.loop,
        names=scope.simulator.components,
        t=welch_t(classes[_FIXED], classes[_RANDOM]),
        control=np.abs(welch_t(classes[_CONTROL], classes[_RANDOM])).max(axis=1),
    )


def interleaved(sizes: Sequence[int], rng: Random) -> Iterator[int]:
    """The number of each class as often as its size, in random order.

    What one trace leaves in the registers then says nothing about the class of the next.
    """
    left = list(sizes)
    while any(left):
        (kind,) = rng.choices(range(len(left)), left)
        left[kind] -= 1
        yield kind


def _check_design(built: Build) -> None:
    if "scalar" not in built.operation.takes:
        raise DesignError(
            f"operation={built.resolved.design.operation} has no secret, so nothing can leak."
            " The leakage test needs kp, ecdh or ecdsa-sign"
        )
    if built.coprocessor is None or built.system.host.flow:
        shows = "has no core to simulate" if built.coprocessor is None else "shows it on the bus"
        raise DesignError(
            f"with partition={built.resolved.design.partition} the host runs the loop over the key,"
            f" and {shows}. The leakage test needs partition=full"
        )
    if built.resolved.design.scalar_bits == 1:
        raise DesignError("scalar_bits=1 leaves only one key. The leakage test needs 2 or more")


def _check_size(cycles: int, components: int) -> None:
    if cycles * components > _MOST_SAMPLES:
        raise DesignError(
            f"a trace has {cycles:,} cycles of {components} components, and the test holds up to"
            f" {_MOST_SAMPLES:,} samples. A larger digit or a smaller curve works"
        )
