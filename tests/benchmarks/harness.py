"""What the benchmarks share: verdicts, and a trial run that only shows that they still work."""

import os
import sys

TRIAL = bool(os.environ.get("BENCHMARK_TRIAL"))


def few(items, count=2):
    """All the items, or in a trial the first of them."""
    return list(items)[: count if TRIAL else None]


def at_most(what, figure, limit):
    return _verdict(f"{what}: {figure:.3g}, at most {limit:g}", figure <= limit)


def at_least(what, figure, limit):
    return _verdict(f"{what}: {figure:.3g}, at least {limit:g}", figure >= limit)


def _verdict(claim, met):
    print(f"  {claim}: {'ok' if met else 'MISSED'}", flush=True)
    return met


def finish(verdicts):
    """End with status 1 if a target is missed. A trial measures too little to be held to any."""
    sys.exit(not all(verdicts) and not TRIAL)
