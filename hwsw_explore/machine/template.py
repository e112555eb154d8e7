"""Instruction templates: the cycles in which an instruction holds each unit and port.

The schedulers, the checker and the hardware all take their timing from these.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from hwsw_explore.ir.graph import Kind, Operation
from hwsw_explore.machine.timing import ISSUE, READ_PORT, WRITE_PORT, Timing


class Span(NamedTuple):
    """The cycles from `first` up to but not including `end`."""

    first: int
    end: int

    @property
    def last(self) -> int:
        return self.end - 1


class Claim(NamedTuple):
    """The need for one member of a resource, for `length` cycles from `offset` after the start."""

    resource: str
    offset: int
    length: int


@dataclass(frozen=True)
class Part:
    """The timing of one operation on its unit, in cycles from the instruction's start.

    An operand is taken in the last cycle of its read, or `in_place` in every one. The result is
    stored at the clock edge that ends cycle `write`, and can be read in that cycle if it is
    `forwarded`. The unit is free for the next operation's read in the last `overlap_cycles`, which
    include the pipeline's stages.

    The second operand stays for `streamed` more cycles after it is taken. An operation that
    `reclaims` has its unit's spare registers.
    """

    kind: Operation
    reads: tuple[Span, ...]
    compute: Span
    write: int
    overlap_cycles: int
    operand_stages: int = 0
    result_stages: int = 0
    forwarded: bool = False
    in_place: bool = False
    streamed: int = 0
    reclaims: bool = False

    @property
    def loads(self) -> tuple[int, ...]:
        """For each operand, the first cycle in which the storage delivers it."""
        if self.in_place:
            return tuple(read.first for read in self.reads)
        return tuple(read.last - self.streamed * (n == 1) for n, read in enumerate(self.reads))

    @property
    def reclaimed(self) -> Span:
        """The cycles in which the spare registers hold the unit's own values, if it `reclaims`."""
        return Span(self.loads[0] + 1, self.write + 1)

    @property
    def visible(self) -> int:
        """The first cycle in which a read finds the result, and no longer what it replaces."""
        return self.write + 1 - self.forwarded

    def without_stages(self) -> "Part":
        """The timing at the unit's own ports, as if no registers stood around it."""
        stages = self.operand_stages + self.result_stages
        compute = Span(*(cycle - self.operand_stages for cycle in self.compute))
        write, overlap_cycles = self.write - stages, self.overlap_cycles - stages
        plain = replace(self, operand_stages=0, result_stages=0, forwarded=False)
        return replace(plain, compute=compute, write=write, overlap_cycles=overlap_cycles)


class PartClaims(NamedTuple):
    """The indices of a part's unit and ports among its template's claims."""

    unit: int
    read_ports: tuple[int, ...]
    write_port: int | None


@dataclass(frozen=True)
class Template:
    """The timing of an instruction: one operation, or a bundle of products. It never stalls."""

    pool: str
    parts: tuple[Part, ...]
    claims: tuple[Claim, ...]
    part_claims: tuple[PartClaims, ...]
    length: int

    @cached_property
    def mirrored_claims(self) -> tuple[Claim, ...]:
        """The claims when time runs backwards from the instruction's end."""
        return tuple(Claim(name, self.length - at - span, span) for name, at, span in self.claims)


#: For each operation, its kind and the number of the read that brings each operand. Products of a
#: bundle that have an operand in common give it the same number.
Shape = tuple[tuple[Operation, tuple[int, ...]], ...]


@cache
def lone(kind: Operation) -> Shape:
    """The shape of an instruction of one operation."""
    return ((kind, tuple(range(kind.arity))),)


@lru_cache(maxsize=1024)
def make_template(timing: Timing, shape: Shape) -> Template:
    """The template of an instruction: issue, reads, load, computation, unload and writes."""
    ram, begin = timing.ram, timing.issue_cycles
    pool = timing.pool_for(shape[0][0])
    read_count = 1 + max(number for _, numbers in shape for number in numbers)
    latch_cycles = 0 if pool.combinational else timing.latch_cycles
    unload = latch_cycles // 2
    load = timing.operand_stages + latch_cycles - unload

    # Units without latches compute in the cycle of their reads, and in that of their write.
    shared = int(not timing.latches_at_ram(pool))
    if ram:
        reads = _accesses(begin, read_count, ram.read_ports, ram.access_cycles)
        first_compute = (reads[:2] if pool.streams else reads)[-1].end + load - shared
    else:
        reads = [Span(begin, begin + 1)] * read_count
        first_compute = begin + load
    # Between flip-flops even plain logic takes a cycle; with RAM it fits into the write.
    cycles = max(dict(pool.cycles)[shape[0][0].core], 0 if ram else 1)
    compute = Span(first_compute, first_compute + cycles)
    in_place = pool.in_place and not ram
    if in_place:
        reads = [Span(begin, compute.end - timing.operand_stages)] * read_count
    finished, streamed = compute.end, 0
    if ram and pool.streams and shape[0][0] in (Kind.MUL, Kind.MAC):
        streamed = compute.end - reads[1].end
        addends = _accesses(compute.end, read_count - 2, 1, ram.access_cycles)
        reads = [reads[0], Span(reads[1].first, compute.end), *addends]
        finished = reads[-1].end
    unloaded = finished + pool.pipeline + unload + timing.result_stages
    if ram:
        writes = _accesses(unloaded - shared, len(shape), ram.write_ports, ram.access_cycles)
    else:
        writes = [Span(unloaded - 1, unloaded)] * len(shape)

    stages = timing.operand_stages, timing.result_stages
    overlap_cycles = pool.pipeline + (timing.latch_overlap and unload > 0) + sum(stages)
    length = writes[-1].end
    claims = []
    if not timing.issues_together:
        claims.append(Claim(ISSUE, 0, length if timing.blocking else begin))
    first_unit = len(claims)
    claims += [Claim(pool.name, begin, write.end - overlap_cycles - begin) for write in writes]
    first_read = len(claims)
    if ram:
        claims += [Claim(READ_PORT, span.first, span.end - span.first) for span in reads]
        claims += [Claim(WRITE_PORT, span.first, ram.access_cycles) for span in writes]

    parts, part_claims = [], []
    for index, (kind, numbers) in enumerate(shape):
        spans = tuple(reads[number] for number in numbers)
        write = writes[index].last
        part = Part(
            kind, spans, compute, write, overlap_cycles, *stages, timing.forwarding, in_place
        )
        parts.append(replace(part, streamed=streamed, reclaims=kind in pool.spares.reclaimed_by))
        read_ports = tuple(first_read + number for number in numbers) if ram else ()
        write_port = first_read + read_count + index if ram else None
        part_claims.append(PartClaims(first_unit + index, read_ports, write_port))
    return Template(pool.name, tuple(parts), tuple(claims), tuple(part_claims), length)


def _accesses(first: int, count: int, ports: int, cycles: int) -> list[Span]:
    starts = (first + index // ports * cycles for index in range(count))
    return [Span(start, start + cycles) for start in starts]
