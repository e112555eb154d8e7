"""Points of y^2 + xy = x^3 + a x^2 + b, and their group law. A point is (x, y), the identity ()."""

from hwsw_explore.algebra.binary_field import BinaryField


def add(field: BinaryField, a: int, p: tuple[int, ...], q: tuple[int, ...]) -> tuple[int, ...]:
    """The sum of two points by the chord-and-tangent rule. `a` is the curve's coefficient."""
    if not p or not q:
        return p or q
    (x1, y1), (x2, y2) = p, q
    if x1 != x2:
        slope = field.mul(y1 ^ y2, field.inv(x1 ^ x2))
    elif y2 == y1 ^ x1:  # q = -p, which covers doubling the point of order 2
        return ()
    else:
        slope = x1 ^ field.mul(y1, field.inv(x1))
    x3 = field.sqr(slope) ^ slope ^ x1 ^ x2 ^ a
    return x3, field.mul(slope, x1 ^ x3) ^ x3 ^ y1


def y_bit(field: BinaryField, x: int, y: int) -> int:
    """The bit of y that a compressed point keeps: the lowest of y/x, as SEC 1 has it."""
    return field.mul(y, field.inv(x)) & 1 if x else 0


def decompress(field: BinaryField, a: int, b: int, x: int, bit: int) -> int | None:
    """The y of a compressed point, from x and its `y_bit`. None if no point has this x."""
    if not x:
        return field.sqrt(b)
    # With y = xz, the equation becomes z^2 + z = x + a + b/x^2.
    z = field.solve_quadratic(x ^ a ^ field.mul(b, field.inv(field.sqr(x))))
    return None if z is None else field.mul(x, z & ~1 | bit)
