"""Static timing analysis of a composition: the longest path from one flip-flop to another."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from math import log, log2

from hwsw_explore.cost.mapping import NO_PATH
from hwsw_explore.cost.price import PathDelays, Price
from hwsw_explore.cost.record import TimingPath
from hwsw_explore.cost.shapes import buffer_ns
from hwsw_explore.cost.target import Fabric, Target
from hwsw_explore.errors import CheckError
from hwsw_explore.rtl.component import Driver, Instance


def count_readers(instances: Sequence[Instance]) -> Counter[Driver | None]:
    """The number of input ports that each net drives."""
    drivers: list[Driver | None] = []
    for instance in instances:
        for connection in instance.connections.values():
            if isinstance(connection, list):
                drivers += connection
            else:
                drivers.append(connection)
    return Counter(drivers)


class _Times(dict[Driver | None, float]):
    """When each net is steady at its readers, in nanoseconds after the flip-flops' outputs are."""

    def __missing__(self, driver: Driver | None) -> float:
        if isinstance(driver, tuple):
            raise CheckError(
                f"the output {driver[1]!r} leads back to earlier logic without a register"
            )
        return NO_PATH


def longest_path(
    instances: Sequence[Instance],
    prices: Sequence[Price],
    readers: Counter[Driver | None],
    target: Target,
) -> TimingPath:
    """The clock period, and the lines of the breakdown through which its path leads."""
    times, doubling = _Times(), buffer_ns(2, target)
    time_of = times.__getitem__

    def latest(instance: Instance, delays: PathDelays) -> float:
        worst, connections = delays.from_state, instance.connections
        for port, ns in delays.arcs:
            driver = connections[port]
            if not isinstance(driver, list):
                ns += times[driver]
            elif port == delays.tree:
                ns = through_tree([*map(time_of, driver)], ns, target)
            else:
                ns += max(map(time_of, driver))
            if ns > worst:
                worst = ns
        return worst

    # Outputs that depend on no input come first, since any instance may read them.
    registered: list[tuple[Instance, PathDelays, Sequence[str]]] = []
    combinational = registered.copy()
    for instance, price in zip(instances, prices, strict=True):
        for delays, ports in price.outputs.items():
            (combinational if delays.arcs else registered).append((instance, delays, ports))
    for instance, delays, ports in registered + combinational:
        ns = latest(instance, delays) if delays.arcs else delays.from_state
        for port in ports:
            net = instance.number, port
            loads = readers.get(net, 1)
            times[net] = ns if loads == 1 else ns + doubling * log2(loads)

    ends = [latest(each, price.state) for each, price in zip(instances, prices, strict=True)]
    last = ends.index(max(ends))
    route = _route(instances, prices, times, last, target)
    return TimingPath(target.delays.register + ends[last], " > ".join(route))


def through_tree(arrivals: Sequence[float], ns: float, target: Target) -> float:
    """When the output of a tree is steady, if it takes `ns` from inputs that come together.

    On an FPGA, synthesis moves a late input towards the root. An input that comes a level later
    weighs as much as a whole table of others (Kraft's inequality), and still passes one table.
    Cells are mapped for area, and keep their tree.
    """
    fabric, level, last = target.technology, target.delays.level, max(arrivals)
    if not isinstance(fabric, Fabric) or last == NO_PATH:
        return last + ns
    weight: float = sum([fabric.lut_inputs ** ((each - last) / level) for each in arrivals])
    return last + max(min(ns, level), ns + level * log(weight / len(arrivals), fabric.lut_inputs))


def _route(
    instances: Sequence[Instance], prices: Sequence[Price], times: _Times, last: int, target: Target
) -> list[str]:
    """The lines on the longest path to the flip-flops of the `last` instance."""
    number, delays = last, prices[last].state
    backwards = []
    while True:
        instance = instances[number]
        backwards.append(instance.line)
        worst, source = delays.from_state, None
        for port, ns in delays.arcs:
            connection = instance.connections[port]
            drivers = connection if isinstance(connection, list) else [connection]
            arrivals = [times[driver] for driver in drivers]
            end = through_tree(arrivals, ns, target) if port == delays.tree else max(arrivals) + ns
            if end > worst:
                worst, source = end, drivers[arrivals.index(max(arrivals))]
        if not isinstance(source, tuple):
            return [line for line, _ in groupby(reversed(backwards))]
        number, port = source
        delays = next(each for each, ports in prices[number].outputs.items() if port in ports)
