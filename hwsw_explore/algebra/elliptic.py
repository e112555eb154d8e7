"""The chord-and-tangent law on y^2 + xy = x^3 + a x^2 + b. A point is (x, y), the identity ()."""

from hwsw_explore.algebra.field import Field


def add(field: Field, a: int, p: tuple[int, ...], q: tuple[int, ...]) -> tuple[int, ...]:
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
