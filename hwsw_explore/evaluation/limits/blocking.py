"""Branch and bound over the counts of machines that run one instruction at a time.

Such a machine uses one of each unit but the multipliers. Its time is the sum of its instructions'
lengths, and of the commands that bring them if the host writes each one. So a bound needs only the
bundles of products, and no schedule.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from operator import itemgetter

from hwsw_explore.compile.address_map import COMMAND, AddressMap, AddressWindow
from hwsw_explore.compile.command_width import CommandWidth
from hwsw_explore.compile.host_program import Command
from hwsw_explore.compile.partitions.base import System
from hwsw_explore.evaluation.limits.incumbent import Incumbent
from hwsw_explore.ir.graph import Block, Kind
from hwsw_explore.ir.program import Program
from hwsw_explore.machine.machine import Machine
from hwsw_explore.machine.template import Shape, make_template
from hwsw_explore.machine.timing import READ_PORT, WRITE_PORT
from hwsw_explore.schedule.bundle import bundle_products, shape_of

Counts = dict[str, int]


def try_blocking_machines(incumbent: Incumbent, instruction_sets: Sequence[Machine]) -> None:
    machines = [each for whole in instruction_sets for each in _bundle_sizes(incumbent, whole)]
    if incumbent.asked.values_in_host:
        # The host's own work changes with the machine and dwarfs the rest, so nothing is bounded.
        for machine in sorted(machines, key=lambda each: each.timing.pool_for(Kind.MUL).count):
            if machine != incumbent.request.machine and not incumbent.exhausted:
                incumbent.challenge(machine)
        return
    if len(machines) > 1 or machines[0].timing.ram:
        searches = [_PortSearch(incumbent, machine) for machine in machines]
        for each in sorted(searches, key=lambda each: each.bound(each.least, each.most)):
            each.search(each.least, each.most)


def _bundle_sizes(incumbent: Incumbent, machine: Machine) -> Iterator[Machine]:
    """The machine with each number of multipliers that bundles the products differently."""
    pool = machine.timing.pool_for(Kind.MUL)
    yield machine
    if pool.count > 1:
        blocks = (block for job in incumbent.jobs(machine) for block in job.program.blocks)
        widest = max(len(shape) for block in blocks for shape in _shapes(block, pool.count))
        for count in reversed(range(1, max(widest, 2))):
            yield machine.with_counts({pool.name: count})


@lru_cache(maxsize=256)
def _shapes(block: Block, bundle_size: int) -> Counter[Shape]:
    return Counter(shape for _, shape in bundle_products(block, bundle_size))


class _PortSearch:
    """Branch and bound over a machine's numbers of read and write ports.

    All these machines run the same instructions in the same order. Fewer ports make no instruction
    shorter, but they narrow the host's commands.
    """

    def __init__(self, incumbent: Incumbent, machine: Machine) -> None:
        self.incumbent, self.machine = incumbent, machine
        assert incumbent.asked.coprocessor is not None
        self.commands = not incumbent.asked.coprocessor.microcode.words
        self.command_cycles = cache(self._command_cycles)

        # Under a limit on registers, a block may get another lowering, or lone products.
        programs = [job.program for job in incumbent.jobs(machine)]
        size = machine.timing.bundle_size
        sizes = sorted({size, 1 if incumbent.request.max_registers else size})
        self.choices = {
            name: [_shapes(program.block(name), size) for program in programs for size in sizes]
            for name in (block.name for block in programs[0].blocks)
        }
        self.overhead = incumbent.overhead
        self.width = self._width(programs[0], len(programs[0].state()))
        if machine == incumbent.request.machine:
            self._learn(incumbent.asked)

        self.most: Counts = {}
        if ram := machine.timing.ram:
            shapes = [shape for each in self.choices.values() for one in each for shape in one]
            reads = 1 + max(max(numbers) for shape in shapes for _, numbers in shape)
            self.most = {
                READ_PORT: min(ram.read_ports, reads),
                WRITE_PORT: min(ram.write_ports, max(map(len, shapes))),
            }
        self.least = dict.fromkeys(self.most, 1) if self.commands else self.most

    def search(self, least: Counts, most: Counts) -> None:
        if self.incumbent.exhausted or self.bound(least, most) >= self.incumbent.to_beat:
            return
        if least == most:
            if most == self.most and self.machine == self.incumbent.request.machine:
                return
            if system := self.incumbent.challenge(self.machine.with_counts(most)):
                self._learn(system)
            return
        name = max(most, key=lambda name: most[name] / least[name])
        middle = (least[name] + most[name]) // 2
        halves = [(least | {name: middle + 1}, most), (least, most | {name: middle})]
        for _, half in sorted(((self.bound(*half), half) for half in halves), key=itemgetter(0)):
            self.search(*half)

    def bound(self, least: Counts, most: Counts) -> int:
        """A lower bound on the whole system's cycles, for any ports in this range."""
        incumbent, timing = self.incumbent, self.machine.with_counts(most).timing
        fewest = self.machine.with_counts(least).timing
        bits = self.width.least_bits(fewest, timing) if self.width else (1,)

        @cache
        def instruction(shape: Shape) -> int:
            length = make_template(timing, shape).length
            if not self.commands:
                return length
            written = bits if len(shape) > 1 else bits[:1]
            return incumbent.block_cycles(length) + sum(map(self.command_cycles, written))

        def block(shapes: Counter[Shape]) -> int:
            cycles = sum(times * instruction(shape) for shape, times in shapes.items())
            return cycles if self.commands else incumbent.block_cycles(cycles)

        runs = incumbent.runs
        return self.overhead + sum(
            runs[name] * min(map(block, self.choices[name])) for name in runs
        )

    def _learn(self, system: System) -> None:
        """Sharpen the bounds with what one compiled machine shows about them all."""
        schedule = system.schedule
        self.choices = {
            each.block.name: [Counter(shape_of(each.block, one.ops) for one in each.instructions)]
            for each in schedule.blocks
        }
        self.overhead = self.incumbent.overhead_of(system)
        loop = (schedule.block(block.name) for block in schedule.program.body)
        used = (1 + register for each in loop for register in each.registers)
        self.width = self._width(schedule.program, max([len(schedule.homes), *used]))

    def _width(self, program: Program, registers: int) -> CommandWidth | None:
        """The bound on commands. None if there are none, or the instructions are not known yet."""
        if not self.commands or any(len(each) > 1 for each in self.choices.values()):
            return None
        shapes = {shape for (only,) in self.choices.values() for shape in only}
        return CommandWidth(program, shapes, registers)

    def _command_cycles(self, bits: int) -> int:
        asked = self.incumbent.asked
        assert asked.coprocessor is not None
        address_map = AddressMap(self.machine.bus.width, (AddressWindow(COMMAND, bits),))
        system = replace(asked, coprocessor=replace(asked.coprocessor, address_map=address_map))
        return self.incumbent.price(Command(COMMAND, 0), system)
