"""A small valid text in each format that users write."""

CURVE = """\
polynomial = "x^7 + x + 1"
a = "1"
b = "35"
base = ["4", "9"]
order = "76"
"""

SPACE = """\
multipliers = [1, 2]
digit = "2..6:2"

[[designs]]
curve = "B-163"

[[designs]]
preset = "jiang2008/original-d42"
multiplier_kind = ["lsd", "umi1"]
"""

PROFILE = """\
clock_mhz = 25
cpu = "arm7tdmi"
bus = "apb"
bus_width = 32
bus_cycles = 4

[cycles]
mul = { fixed = 100, per_word = 2.5 }
sqr = 80
add = 16
send = { per_bus_word = 12 }
receive = 10
command = 8
digit = 70
"""

DOUBLING = """\
source: a thesis
extends: lopez-dahab
requires: a = 1
constants: c = sqrt(b)

double (X1, Y1, Z1) -> (X3, Y3, Z3)
    A = X1^2;  B = Z1^2
    C = (c*B)^2
    ---
    Z3 = A*B
    X3 = A^2 + C
    Y3 = C*Z3 + X3*(Z3 + Y1^2 + C)
"""

WHOLE_SET = """\
genus: 1
coordinates: X = x*Z, Y = y*Z, Z
from_affine (x, y) -> (X, Y, Z)
    X = x; Y = y; Z = 1
to_affine (X, Y, Z) -> (x, y)
    fails when Z = 0
    x = X/Z; y = Y*Z^-1
double (X, Y, Z) -> (X, Y, Z)
    x = X/Z; l = x + Y/X
    X = l^2 + l + a; Y = x^2 + (l + 1) X; Z = 1
mixed_add (X, Y, Z), (x, y) -> (U, V, W)
    l = (Y + y Z)/(X + x Z)
    U = l^2 + l + X/Z + x + a; V = l (x + U) + U + y; W = 1
"""

EFD = {
    "ld/variables": """\
name test coordinates
assume a2 = 1
variable X
variable Y
variable Z
satisfying x = X/Z
satisfying y = Y/Z^2
""",
    "ld/doubling/dbl": """\
source a paper
parameter r
assume a6 = r^4
compute A = X1^2
compute T = (r Z1)^4
compute Z3 = A Z1^2
compute X3 = A^2 + T
compute Y3 = T Z3 + X3(a2 Z3 + Y1^2 + T)
""",
    "ld/addition/madd": """\
assume Z2 = 1
compute A = Y2 Z1^2 + Y1
compute B = X2 Z1 + X1
compute C = Z1 B
compute Z3 = C^2
compute X3 = A^2 + B^2(C + a2 Z1^2) + A C
compute Y3 = A C(X3 + X2 Z3) + Z3(X3 + Y2 Z3)
""",
    "xz/variables": "variable X\nvariable Z\nsatisfying x = X/Z\n",
    "xz/doubling/dbl": "compute X3 = X1^4 + a6 Z1^4\ncompute Z3 = (X1 Z1)^2\n",
    "xz/diffadd/dadd": """\
compute E = (X2 Z3 + X3 Z2)^2
compute X5 = X1 E + Z1 X2 Z3 X3 Z2
compute Z5 = Z1 E
""",
}

DATABASE = """\
{"name": "toys", "curves": [
  {"name": "tiny", "aliases": ["toys/t-7"], "form": "Weierstrass",
   "field": {"type": "Binary", "basis": "poly", "poly": [
     {"power": 7, "coeff": "0x01"}, {"power": 1, "coeff": "0x01"}, {"power": 0, "coeff": "0x01"}
   ]},
   "params": {"a": {"raw": "0x01"}, "b": {"raw": "0x35"}},
   "generator": {
     "x": {"raw": "4"},
     "y": {"poly": [{"power": 3, "coeff": "0x01"}, {"power": 0, "coeff": "0x01"}]}
   },
   "order": "118", "cofactor": "0x1"}
]}
"""
