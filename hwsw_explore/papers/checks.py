"""Checks of the reproduced figures against their tolerances."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import correlation, median
from typing import NamedTuple

import pandas as pd

from hwsw_explore.papers.compare import Reproduction, Row
from hwsw_explore.papers.figure import Basis
from hwsw_explore.papers.paper import Order, Tolerance

AREA_MEDIAN_PCT = 15
AREA_RANK_CORRELATION = 0.9
_FEWEST_TO_RANK = 3


class Check(NamedTuple):
    """The verdict on one tolerance.

    `calibrated` says how many of the rows were fitted: meeting those predicts nothing.
    """

    name: str
    wanted: str
    found: str
    met: bool
    calibrated: str


def checks(reproduction: Reproduction) -> list[Check]:
    paper = reproduction.paper
    return [
        *(_within(each, reproduction.select(each.rows)) for each in paper.tolerances),
        *(_in_order(each, reproduction.select(each.rows)) for each in paper.orders),
        *_areas(reproduction.rows),
    ]


def _within(tolerance: Tolerance, rows: Sequence[Row]) -> Check:
    worst = max((row.error_pct or 0 for row in rows), key=abs)
    wanted = f"within {tolerance.worst:g}%" if tolerance.worst else "exact"
    found, met = f"worst {worst:+.1f}%", abs(worst) <= tolerance.worst
    if tolerance.median is not None:
        wanted += f", median {tolerance.median:g}%"
        found += f", median {_median_error(rows):.1f}%"
        met &= _median_error(rows) <= tolerance.median
    return Check(tolerance.name, wanted, found, met, _calibrated(rows))


def _in_order(order: Order, rows: Sequence[Row]) -> Check:
    pairs = [(low, high) for low in rows for high in rows if low.published < high.published]
    swapped = sum((low.reproduced or 0) >= (high.reproduced or 0) for low, high in pairs)
    found = f"{swapped} of {len(pairs)} pairs swapped"
    return Check(order.name, "the published order", found, not swapped, _calibrated(rows))


def _areas(all_rows: Sequence[Row]) -> Iterator[Check]:
    """One check for each table's LUTs and slices. Designs without hardware are left out."""
    tables: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for row in all_rows:
        if row.metric in ("luts", "slices") and row.reproduced and row.basis != Basis.INPUT:
            tables[row.table, row.metric].append(row)
    for (table, metric), rows in tables.items():
        error = _median_error(rows)
        wanted, found = f"median {AREA_MEDIAN_PCT}%", f"median {error:.1f}%"
        met = error <= AREA_MEDIAN_PCT
        if len(rows) >= _FEWEST_TO_RANK:
            rank = rank_correlation(
                [row.published for row in rows], [row.reproduced or 0 for row in rows]
            )
            wanted += f", rank correlation {AREA_RANK_CORRELATION}"
            found += f", rank correlation {rank:.3f}"
            met &= rank >= AREA_RANK_CORRELATION
        name = f"{'LUTs' if metric == 'luts' else 'Slices'}, table {table}"
        yield Check(name, wanted, found, met, _calibrated(rows))


def rank_correlation(first: Sequence[float], second: Sequence[float]) -> float:
    """Spearman's rank correlation. Equal values share their mean rank.

    >>> rank_correlation([1, 2, 3], [10, 30, 20])
    0.5
    """
    return round(correlation(list(pd.Series(first).rank()), list(pd.Series(second).rank())), 9)


def _median_error(rows: Sequence[Row]) -> float:
    return median(abs(row.error_pct or 0) for row in rows)


def _calibrated(rows: Sequence[Row]) -> str:
    return f"{sum(row.basis == Basis.CALIBRATED for row in rows)} of {len(rows)}"
