"""System tools that some tests need."""

import os
import shutil

import pytest


def require(*tools):
    """Skip the test if a tool is missing. In CI, where all are installed, fail it."""
    for tool in tools:
        if shutil.which(tool) is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{tool} is not installed")
