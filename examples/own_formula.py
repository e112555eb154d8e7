"""A doubling of one's own, checked, built and ranked against the built-in one."""

import hwsw_explore as hx


def double(X, Y, Z, a):
    """Lange's doubling in Lopez-Dahab coordinates, which needs no product by b."""
    A = X * Z
    B = X**2
    C = B + Y
    D = A * C
    Z3 = A**2
    X3 = C**2 + D + a * Z3
    return X3, (Z3 + D) * X3 + B**2 * Z3, Z3


mine = hx.formulas(extends="lopez-dahab", double=double, name="my-doubling")
table = hx.sweep(curve="B-163", formulas=["lopez-dahab", mine], multipliers=[1, 2], digit=42)
columns = ["formulas", "multipliers", "double_cycles", "cycles", "area", "time_us", "verified"]
print(table.sort_values("time_us")[columns].to_string(index=False))
