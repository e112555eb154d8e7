"""GF(2^m) in polynomial basis. An element is an integer whose bit i is the coefficient of x^i."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from hwsw_explore.algebra import binary
from hwsw_explore.algebra.field import Field
from hwsw_explore.errors import DesignError, brief

MIN_DEGREE = 2
MAX_DEGREE = 2048


@dataclass(frozen=True)
class BinaryField(Field):
    """A binary field, given by the exponents of its irreducible polynomial, highest first.

    >>> aes = BinaryField((8, 4, 3, 1, 0))
    >>> hex(aes.mul(0x57, 0x83)), hex(aes.inv(0x53))
    ('0xc1', '0xca')
    """

    exponents: tuple[int, ...]

    def __post_init__(self) -> None:
        exponents = tuple(self.exponents)
        object.__setattr__(self, "exponents", exponents)
        if not exponents or exponents[-1] < 0 or list(exponents) != sorted(set(exponents))[::-1]:
            raise DesignError(
                "a field polynomial's exponents must be distinct, not negative and descending, "
                f"as in [163, 7, 6, 3, 0], not {brief(list(exponents))}"
            )
        if not MIN_DEGREE <= self.m <= MAX_DEGREE:
            raise DesignError(
                f"a field polynomial's degree must be {MIN_DEGREE} to {MAX_DEGREE}, "
                f"not {brief(self.m)}"
            )
        if not _is_irreducible(self):
            raise DesignError(
                f"the polynomial {self.modulus_text} is reducible, so it defines no field"
            )

    @cached_property
    def m(self) -> int:
        return self.exponents[0]

    @cached_property
    def modulus(self) -> int:
        """The field polynomial, its x^m term included."""
        return sum(1 << exponent for exponent in self.exponents)

    @cached_property
    def size(self) -> int:
        return 1 << self.m

    @property
    def characteristic(self) -> int:
        return 2

    @property
    def bits(self) -> int:
        return self.m

    @property
    def label(self) -> str:
        return f"GF(2^{self.m})"

    @property
    def modulus_text(self) -> str:
        return " + ".join({0: "1", 1: "x"}.get(e, f"x^{e}") for e in self.exponents)

    def add(self, a: int, b: int) -> int:
        return a ^ b

    def sub(self, a: int, b: int) -> int:
        return a ^ b

    def mul(self, a: int, b: int) -> int:
        return self.reduce(binary.multiply(a, b))

    def sqr(self, a: int) -> int:
        return self.reduce(binary.square(a))

    def inv(self, a: int) -> int:
        """The inverse of `a`, by the extended Euclidean algorithm."""
        r, s = self.reduce(a), self.modulus
        if not r:
            raise ZeroDivisionError(f"zero has no inverse in GF(2^{self.m})")
        r_over_a, s_over_a = 1, 0
        while r != 1:
            shift = r.bit_length() - s.bit_length()
            if shift < 0:
                r, s, r_over_a, s_over_a, shift = s, r, s_over_a, r_over_a, -shift
            r ^= s << shift
            r_over_a ^= s_over_a << shift
        return r_over_a

    def sqrt(self, a: int) -> int:
        for _ in range(self.m - 1):
            a = self.sqr(a)
        return a

    def reduce(self, a: int) -> int:
        """The remainder of a polynomial of any degree, modulo the field's polynomial."""
        if a < 0:
            raise ValueError(f"a polynomial over GF(2) cannot be negative: {a}")
        m = self.m
        if multiples := self._multiples_by_top_byte:
            for shift in range((a.bit_length() - m - 1) // 8 * 8, -1, -8):
                a ^= multiples[a >> (m + shift)] << shift
            return a
        while high := a >> m:
            for exponent in self.exponents:
                a ^= high << exponent
        return a

    def trace(self, a: int) -> int:
        return (a & self._trace_mask).bit_count() & 1

    def solve_quadratic(self, c: int) -> int | None:
        """A root of z^2 + z = c, or None if the field has none. The other root is z + 1."""
        if self.trace(c):
            return None
        trace_one = self._trace_mask & -self._trace_mask
        root, partial_trace = 0, c
        for _ in range(self.m - 1):
            squared = self.sqr(partial_trace)
            root = self.sqr(root) ^ self.mul(squared, trace_one)
            partial_trace = squared ^ c
        return root

    @cached_property
    def _multiples_by_top_byte(self) -> tuple[int, ...]:
        """The table for reducing a byte at a time: multiples of the modulus, by their top byte.

        It is empty if the modulus is sparse enough for shifts and XORs to be faster.
        """
        gap = self.m - max(self.exponents[1:], default=0)
        folds = -(-(self.m - 1) // gap)
        if folds * len(self.exponents) <= max(10, self.m // 4):
            return ()
        return tuple(sorted(binary.multiply(self.modulus, byte) for byte in range(256)))

    @cached_property
    def _trace_mask(self) -> int:
        """The traces of the basis, with that of x^k in bit k.

        Each is a power sum of the modulus's roots, and follows from Newton's identities.
        """
        mask = 0
        for k in range(1, self.m):
            coefficients = self.modulus >> (self.m - k)
            mask |= (((coefficients & mask).bit_count() + k * coefficients) & 1) << k
        return mask | (self.m & 1)


@lru_cache(maxsize=256)
def _is_irreducible(ring: BinaryField) -> bool:
    """Rabin's irreducibility test: x lies in GF(2^m), and no root lies in a proper subfield."""
    x = power = 0b10
    for degree in range(1, ring.m):
        power = ring.sqr(power)
        if ring.m % degree == 0 and binary.gcd(ring.modulus, power ^ x) != 1:
            return False
    return ring.sqr(power) == x
