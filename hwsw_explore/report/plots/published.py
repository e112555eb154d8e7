"""Designs from the literature that are comparable with those of a plot."""

from functools import cache
from typing import NamedTuple

import pandas as pd

from hwsw_explore.algebra.catalog import builtin_name, load_curve
from hwsw_explore.cost.target import Fabric
from hwsw_explore.cost.target_file import load_target
from hwsw_explore.files.text import DATA
from hwsw_explore.report.plots.captions import Note

_FIGURES = ("area", "luts", "slices", "area_ge", "cycles", "time_us", "power_uw", "energy_uj")


class Comparison(NamedTuple):
    """The comparable designs, and a note on what is assumed or why there are none."""

    designs: pd.DataFrame
    note: Note


def comparable(rows: pd.DataFrame, x: str, y: str) -> Comparison:
    """The published designs of the same genus, field size and target that state both figures."""
    if "operation" in rows.columns:
        if (of_kp := rows[rows["operation"].fillna("kp") == "kp"]).empty and not rows.empty:
            return Comparison(_related_work()[:0], Note("The published designs compute only kP."))
        rows = of_kp
    cases = {
        (curve.genus, curve.field.bits, target)
        for name, target in rows[["curve", "target"]].dropna().drop_duplicates().to_numpy()
        if builtin_name(name) and (curve := load_curve(name)).field.characteristic == 2
    }
    work = _related_work()
    on_target = work[[case in cases for case in zip(work.genus, work.m, work.target, strict=True)]]
    if on_target.empty:
        fields = {case[:2] for case in cases}
        others = work[[field in fields for field in zip(work.genus, work.m, strict=True)]]
        hint = f" There are some for target {', '.join(sorted(set(others['target'])))}."
        note = "No published design has this genus, field and target."
        return Comparison(on_target, Note(note + hint * (not others.empty)))
    designs = on_target.dropna(subset=[x, y]) if {x, y} <= set(_FIGURES) else on_target[:0]
    if designs.empty:
        stated = ", ".join(name for name in _FIGURES if on_target[name].notna().any())
        note = f"No published design compares: they state only {stated}."
        return Comparison(designs, Note(note))
    # Beside several fronts, a label must say which one the design competes with.
    rival = pd.Series("", designs.index)
    if rows["curve"].nunique() > 1:
        rival += ", GF(2^" + designs["m"].astype(str) + ")"
    if rows["target"].nunique() > 1:
        rival += ", " + designs["target"]
    label = designs["citation"] + "\n" + designs["variant"] + rival
    brief = designs["citation"].map(_briefly) + rival.str.replace(", ", "\n", n=1)
    assumed = _assumptions(designs, {x, y}, len(on_target) - len(designs))
    return Comparison(designs.assign(label=label, brief=brief), assumed)


def _briefly(citation: str) -> str:
    """The first author and the year."""
    return f"{citation.split()[0]} {citation.split()[-1]}"


def _assumptions(designs: pd.DataFrame, axes: set[str], left_out: int) -> Note:
    sentences = ["Published: same genus, field size and target; curves and methods differ."]
    differing = ["curves", "methods"]
    if (designs["target"] != "asic").any():
        counted = "count as LUTs, as in area" if "area" in axes else "are not counted"
        sentences.append(f"Their figures are from vendors' tools, and block RAMs {counted}.")
        differing.append("tools")
    if (designs["target"] == "asic").any():
        sentences.append("Each ASIC has its own process and clock, and nothing is scaled.")
        differing += ["processes", "clocks"]
    brief = [f"Published: {', '.join(differing[:-1])} and {differing[-1]} differ."]
    for citation, caveat in designs[["citation", "caveat"]].dropna().drop_duplicates().to_numpy():
        sentences.append(f"{citation}: {caveat}.")
        brief.append(f"{citation.split()[0]}: {caveat}.")
    if left_out:
        sentences.append(f"Left out for lack of these figures: {left_out}.")
        brief.append(
            f"{left_out} more lack these figures." if left_out > 1 else "1 more lacks them."
        )
    return Note(" ".join(sentences), " ".join(brief))


@cache
def _related_work() -> pd.DataFrame:
    work = pd.read_csv(DATA / "related_work.csv")
    block_luts = {
        name: technology.block_ram.luts
        for name in set(work["target"])
        if isinstance(technology := load_target(name).technology, Fabric)
    }
    # Slices are never turned into LUTs, and an unknown number of block RAMs is not taken for none.
    with_memories = work["luts"] + work["brams"] * work["target"].map(block_luts)
    return work.assign(area=with_memories.fillna(work["area_ge"]))
