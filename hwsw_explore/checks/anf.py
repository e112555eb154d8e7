"""Boolean functions in algebraic normal form (ANF): an XOR of ANDs of variables.

The form is canonical, so two functions are equal exactly if their forms are. Here a variable is a
prime number, a monomial is the product of its variables, and a function is the set of its
monomials. XOR is then the symmetric difference, and the AND of two monomials is their least common
multiple. With x = 2 and y = 3, (x + 1)(x + y) = xy + y:

>>> sorted(conjunction({2, 1}, {2, 3}))
[3, 6]
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress, product, starmap
from math import isqrt, lcm

from hwsw_explore.netlist.gates import AND, SOURCE, XOR, Node, Signal

Anf = set[int]
TRUE = frozenset({1})

#: The most monomials that a proof may handle in all, and hold at one time.
MAX_WORK, MAX_HELD = 50_000_000, 6_000_000


class ProofLimitError(Exception):
    """A proof would take too long or too much memory, and is given up."""


class WorkLimit:
    """Counts the monomials that a proof handles. Unlike a time limit, it is the same everywhere."""

    def __init__(self) -> None:
        self.work = self.held = 0

    def charge(self, monomials: int) -> None:
        """Account for a step that is about to handle this many."""
        self.work += monomials
        if self.work > MAX_WORK or self.held + monomials > MAX_HELD:
            raise ProofLimitError


def variables(count: int) -> list[int]:
    """The first `count` primes, by the sieve of Eratosthenes."""
    end = (count + 2) * (count + 2).bit_length()  # above the prime of that number
    is_prime = bytearray(2) + bytearray([1]) * (end - 2)
    for factor in range(2, isqrt(end) + 1):
        is_prime[factor**2 :: factor] = bytes(len(range(factor**2, end, factor)))
    return list(compress(range(end), is_prime))[:count]


def conjunction(a: Anf, b: Anf) -> Anf:
    """The AND of two functions. Monomials that arise twice cancel."""
    monomials = list(starmap(lcm, product(a, b)))
    if len(distinct := set(monomials)) == len(monomials):
        return distinct
    return {monomial for monomial, count in Counter(monomials).items() if count % 2}


def value_at(bits: Iterable[Anf], point: int) -> int:
    """The integer with these bits, where just the variables of the monomial `point` are 1."""
    return sum(
        sum(point % monomial == 0 for monomial in bit) % 2 << place
        for place, bit in enumerate(bits)
    )


def count_readers(nodes: Sequence[Node], outputs: Sequence[Signal]) -> list[int]:
    """The fan-out of each node within the logic that `outputs` depend on; 0 outside it."""
    readers = [0] * len(nodes)
    for signal in outputs:
        readers[signal >> 1] += 1
    for number in range(len(nodes) - 1, 0, -1):
        if readers[number]:
            _, a, b, c = nodes[number]
            readers[a >> 1] += 1
            readers[b >> 1] += 1
            readers[c >> 1] += 1
    return readers


def normal_forms(
    nodes: Sequence[Node],
    outputs: Sequence[Signal],
    sources: Mapping[Signal, Anf],
    limit: WorkLimit,
) -> list[Anf]:
    """The ANF of each output of a gate network, given that of each source that it depends on.

    A node's form is dropped after its last reader, which may also change it in place. That makes
    a long sum cost as much as its terms, and not their square.
    """
    readers = count_readers(nodes, outputs)
    forms: dict[int, Anf] = {}

    def read(signal: Signal) -> tuple[Anf, bool]:
        """A signal's form, and whether nothing else refers to it."""
        number = signal >> 1
        if not number:
            return set(TRUE if signal else ()), True
        readers[number] -= 1
        form = forms[number]
        if last := not readers[number]:
            del forms[number]
            limit.held -= len(form)
        return (xor((form, False), (set(TRUE), True)), True) if signal & 1 else (form, last)

    def xor(a: tuple[Anf, bool], b: tuple[Anf, bool]) -> Anf:
        (small, _), (large, is_own) = (a, b) if len(a[0]) < len(b[0]) else (b, a)
        if not is_own:
            limit.charge(len(large))
            large = large.copy()
        limit.charge(len(small))
        large ^= small
        return large

    def both(a: Anf, b: Anf) -> Anf:
        limit.charge(len(a) * len(b))
        return conjunction(a, b)

    for number in compress(range(1, len(nodes)), readers[1:]):
        gate, a, b, c = nodes[number]
        if gate == XOR:
            form = xor(read(a), read(b))
        elif gate == AND:
            form = both(read(a)[0], read(b)[0])
        elif gate == SOURCE:
            form = sources[2 * number].copy()
        else:
            (select, _), (if_set, _), (if_clear, _) = read(a), read(b), read(c)
            change = both(select, xor((if_set, False), (if_clear, False)) if if_clear else if_set)
            form = xor((change, True), (if_clear, False)) if if_clear else change
        forms[number] = form
        limit.held += len(form)
    return [read(signal)[0] for signal in outputs]
