"""Pontow's conclusions, and the two questions that he left open."""

from collections.abc import Iterator

from hwsw_explore.papers.bench import Bench
from hwsw_explore.papers.paper import Finding, Study
from hwsw_explore.papers.pontow_sizes import ram_finding, size_studies

_DIGITS = (4, 8, 16, 32)


def findings(bench: Bench) -> Iterator[Finding]:
    yield _bound_by_bus(bench)
    yield _two_small_multipliers(bench)
    yield _hecc_loses(bench)
    yield ram_finding(bench)


def _bound_by_bus(bench: Bench) -> Finding:
    families = ("ecc-type2", "hecc-type2-1mul", "hecc-type2-2mul")
    designs = [f"{family}-d{digit}" for family in families for digit in _DIGITS]
    shares = [
        bench.number(each, "bus_cycles_total") / bench.number(each, "cycles") for each in designs
    ]
    gain = max(
        1 - bench.number(f"{family}-d32", "cycles") / bench.number(f"{family}-d4", "cycles")
        for family in families
    )
    return Finding(
        "Type II is bound by its bus",
        all(bench.result(each).bottleneck == "bus" for each in designs),
        f"Transfers, with the host's code for them, take {min(shares):.0%} to {max(shares):.0%} of"
        f" the cycles. Going from D = 4 to D = 32 saves at most {gain:.0%}.",
    )


def _two_small_multipliers(bench: Bench) -> Finding:
    two, one = "hecc-type2-2mul-d4", "hecc-type2-1mul-d32"

    def described(design: str) -> str:
        return f"{_ms(bench, design):.1f} ms in {bench.number(design, 'slices'):,} slices"

    return Finding(
        "In Type II, two small multipliers beat one large one",
        all(bench.number(two, name) < bench.number(one, name) for name in ("cycles", "slices")),
        f"Two with D = 4 take {described(two)}, and one with D = 32 takes {described(one)}.",
    )


def _hecc_loses(bench: Bench) -> Finding:
    pairs = [("hecc-type1-sw", "ecc-type1-sw")] + [
        (f"hecc-{hecc}-d{digit}", f"ecc-{hecc[:5]}-d{digit}")
        for hecc in ("type2-1mul", "type3-1mul", "type4")
        for digit in _DIGITS
    ]
    ratios = [bench.number(hecc, "cycles") / bench.number(ecc, "cycles") for hecc, ecc in pairs]
    return Finding(
        "HECC loses to ECC on the ARM",
        min(ratios) > 1,
        f"With the same type and digit size, HECC takes {min(ratios):.1f} to {max(ratios):.1f}"
        " times as long.",
    )


def studies(bench: Bench) -> Iterator[Study]:
    yield from size_studies(bench)
    yield _two_multipliers_in_type4(bench)
    yield _faster_bus(bench)


def _two_multipliers_in_type4(bench: Bench) -> Study:
    lines = []
    for curve in ("hecc", "ecc"):
        for digit in _DIGITS:
            design = f"{curve}-type4-d{digit}"
            one, two = _ms(bench, design), _ms(bench, design, multipliers=2)
            small = bench.number(design, "slices")
            large = bench.number(design, "slices", multipliers=2)
            figures = f"{one:.2f}", f"{two:.2f}", f"{one / two:.2f}", f"{small:,}", f"{large:,}"
            lines.append((curve.upper(), str(digit), *figures, f"{two * large / one / small:.2f}"))
    return Study(
        "Open question: Type IV with two multipliers",
        "Each Type IV preset with `multipliers=2`, which pairs products as in Type III. Where the"
        " last column is below 1, the second multiplier repays its slices. The times rest on the"
        " fit pontow-issue, and the slices are estimates.",
        (
            *("Curve", "D", "One (ms)", "Two (ms)", "Speed-up"),
            *("One (slices)", "Two (slices)", "Time x slices, two over one"),
        ),
        lines,
    )


def _faster_bus(bench: Bench) -> Study:
    columns = []
    for design in ("ecc-type2-d4", "hecc-type2-1mul-d4"):
        built = _ms(bench, design)
        bus_share = bench.number(design, "bus_cycles_total") / bench.number(design, "cycles")
        times = (
            built,
            _ms(bench, design, bus_cycles=2),
            built * (1 - bus_share),
            _ms(bench, design.replace("type2", "type3")),
        )
        columns += [[f"{ms:.1f}" for ms in times], [f"{built / ms:.2f}" for ms in times]]
    as_built = bench.built("ecc-type2-d4")
    bus = as_built.request.machine.bus
    word_cycles = bus.cycles + as_built.resolved.profile.costs.send.per_bus_word
    cases = (
        f"As built: {bus.width} bits in {bus.cycles} cycles",
        f"{bus.width} bits in 2 cycles, the least that a transfer takes",
        "No time for transfers or their code: the limit",
        "Type III, for comparison",
    )
    return Study(
        "Open question: a faster bus for Type II",
        f"One multiplier with D = 4. The bus has only {bus.cycles} of the {word_cycles:.1f} cycles"
        " that he measured for a word. The rest are the ARM's own instructions, which a faster bus"
        " does not shorten. Nor does a wider one, since the ARM moves a word at a time."
        " The times rest on the fits pontow-call and pontow-command.",
        ("Bus", "ECC (ms)", "Speed-up", "HECC (ms)", "Speed-up"),
        list(zip(cases, *columns, strict=True)),
    )


def _ms(bench: Bench, design: str, **knobs: int) -> float:
    return bench.time(design, bench.number(design, "cycles", **knobs)).number / 1000
