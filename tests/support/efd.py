"""The Explicit-Formulas Database. It is other people's work, so it is kept beside the checkout."""

from pathlib import Path

import pytest

EFD = Path(__file__).parents[3] / "shared/public/efd"
SHORTW = EFD / "g12o/data/shortw"
PRIME = EFD / "g1p/data"
needs_database = pytest.mark.skipif(
    not EFD.is_dir(), reason=f"needs a copy of the Explicit-Formulas Database in {EFD}"
)
