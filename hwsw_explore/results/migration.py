"""Rows of results from earlier releases, in today's knobs and columns."""

import pandas as pd

from hwsw_explore.cost.record import ESTIMATED, SYNTHESISED
from hwsw_explore.design.design import KNOBS
from hwsw_explore.units.registry import MULTIPLIER_KINDS, takes

#: What every design of 0.1.0 had, before these were knobs.
_KNOBS_OF_0_1_0 = {"fixed_length": False, "recoding": "host", "validation": False}
#: Likewise for every RAM. A row of a preset would otherwise get what the preset has now.
_RAM_OF_0_1_0 = {"interconnect": "multiplexers", "host_port": False}
#: The widths that these methods had before `window_bits`.
_FIRST_WIDTHS = {"naf": 2, "window": 1}
#: What every design computed before there were protocols.
_PLAIN_KP = {"operation": "kp", "blinding": 0, "random_z": False}
#: A row with a value in one of these is from after pipelines and routing.
_LATER_COLUMNS = ["pipeline", "clock_source", "route_seeds"]


def migrated(table: pd.DataFrame) -> pd.DataFrame:
    """The table with each old row set to the design that it measured, and how it did so."""
    table = _with_ram_of_0_1_0(_with_later_columns(_with_knobs_of_0_1_0(table)))
    return _with_operation(_with_window_bits(_with_dsps(table)))


def _with_operation(table: pd.DataFrame) -> pd.DataFrame:
    """Fill in the operation and its countermeasures in the rows from before those knobs.

    Only kP has an `output`, so a protocol's row from which the user has dropped them is left alone.
    """
    known = table.reindex(columns=["version", "output", *_PLAIN_KP]).astype(object)
    old = known["version"].notna() & known["output"].notna() & known["operation"].isna()
    if not old.any():
        return table
    filled = {name: known[name].mask(old & known[name].isna(), x) for name, x in _PLAIN_KP.items()}
    return table.assign(**filled)


def _with_window_bits(table: pd.DataFrame) -> pd.DataFrame:
    """Fill in `window_bits` in measured rows from before that knob."""
    known = table.reindex(columns=["version", "method", "window_bits"]).astype(object)
    for method, width in _FIRST_WIDTHS.items():
        old = (
            known["version"].notna() & known["method"].isin([method]) & known["window_bits"].isna()
        )
        if old.any():
            known["window_bits"] = known["window_bits"].mask(old, width)
            table = table.assign(window_bits=known["window_bits"])
    return table


def _with_dsps(table: pd.DataFrame) -> pd.DataFrame:
    """Fill in `dsps` for FPGA designs from before that column, which were all over binary fields.

    A row over a prime from which the user has dropped the column is left alone.
    """
    known = table.reindex(columns=["partition", "multiplier_kind", "brams", "dsps"]).astype(object)
    binary = [kind for kind in MULTIPLIER_KINDS if not takes(kind, "dsp")]
    has_none = known["multiplier_kind"].isin(binary) | known["partition"].isin(["software"])
    old = has_none & known["brams"].notna() & known["dsps"].isna()
    return table.assign(dsps=known["dsps"].mask(old, 0)) if old.any() else table


def _with_later_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Fill in `pipeline` and `clock_source` in the rows from before pipelines and routing.

    No core had a pipeline then, and only ASIC synthesis measured a clock. A newer row from which
    the user has dropped one of these columns is left alone.
    """
    needed = ["version", "partition", "target", "area_source", "area_ge", *_LATER_COLUMNS]
    known = table.reindex(columns=needed).astype(object)
    newer = known[_LATER_COLUMNS].notna().any(axis=1) | known["target"].isin(["ecp5"])
    old = known["version"].notna() & ~newer
    if not old.any():
        return table
    hardware = old & known["partition"].notna() & ~known["partition"].isin(["software"])
    priced = old & known["area_source"].notna()
    timed = priced & known["area_source"].isin([SYNTHESISED]) & known["area_ge"].notna()
    return table.assign(
        pipeline=known["pipeline"].mask(hardware, 0),
        clock_source=known["clock_source"].mask(priced, ESTIMATED).mask(timed, SYNTHESISED),
    )


def _with_ram_of_0_1_0(table: pd.DataFrame) -> pd.DataFrame:
    """Fill in a RAM's later knobs, in the rows in which they have an effect."""
    for name, value in _RAM_OF_0_1_0.items():
        requirement = KNOBS[name].requires
        assert requirement is not None
        known = table.reindex(columns=["version", name, *requirement.reads]).astype(object)
        old = known["version"].isin(["0.1.0"]) & known["storage"].isin(["ram"]) & known[name].isna()
        if old.any():
            old &= known.where(known.notna(), 0).apply(requirement.holds, axis=1).astype(bool)
            table = table.assign(**{name: known[name].mask(old, value)})
    return table


def _with_knobs_of_0_1_0(table: pd.DataFrame) -> pd.DataFrame:
    if "version" not in table.columns or not (old := table["version"].isin(["0.1.0"])).any():
        return table
    table = table.assign(**{name: None for name in _KNOBS_OF_0_1_0 if name not in table.columns})
    changed = {
        name: table[name].astype(object).mask(old & table[name].isna(), value)
        for name, value in _KNOBS_OF_0_1_0.items()
    }
    if "constant_time" in table.columns:
        # It was true for equal cycles at one bit length, and shorter scalars were quicker.
        claims = table["constant_time"]
        changed["constant_time"] = claims.astype(object).mask(old & claims.notna(), False)
    return table.assign(**changed)
