"""Elliptic, genus-2 and genus-3 curves with groups of about 2^166 elements, on equal machines.

The groups have 167, 166 and 177 bits, and all run scalars of 166. Equal size is not equal security,
and these are research curves.
"""

import hwsw_explore as hx

table = hx.sweep(
    curve=["ec-167", "g2-f3f0-83", "g3-h1-59"],
    scalar_bits=166,
    multipliers=[1, 2],
    digit=[16, 42],
    inverters=1,
    inverter_digit=3,
)
table["area_time"] = (table["area"] * table["time_us"]).round()
best = table.sort_values("area_time").groupby("curve").head(1)
columns = ["curve", "formulas", "multipliers", "digit", "area", "time_us", "area_time", "verified"]
print(best[columns].to_string(index=False))
