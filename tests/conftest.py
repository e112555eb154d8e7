import gc
import os

from hypothesis import HealthCheck, settings
from platformdirs import user_cache_dir

# A test that moves XDG_CACHE_HOME wants no stored synthesis results. The tools keep their own
# caches, or Yosys would compile itself again, for minutes, and Matplotlib would list the fonts.
os.environ.setdefault("YOWASP_CACHE_DIR", user_cache_dir("YoWASP", appauthor=False))
os.environ.setdefault("MPLCONFIGDIR", user_cache_dir("matplotlib", appauthor=False))

# Only a simulator can import this module of cocotb's.
collect_ignore = ["rtl/amba_bench.py"]

# Seeded, so that a run repeats. HYPOTHESIS_PROFILE=thorough looks further, with fresh examples.
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "thorough", settings.get_profile("seeded"), derandomize=False, max_examples=2000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


def pytest_collection_finish():
    """Otherwise every full collection of garbage scans the imported modules and the tests again."""
    gc.freeze()
    gc.set_threshold(500_000)
