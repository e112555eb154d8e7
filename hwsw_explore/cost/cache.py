"""The answers of Yosys and OpenSTA, kept on disk."""

import json
import os
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from hwsw_explore.errors import DesignError
from hwsw_explore.files.output import write_whole


def cache_folder() -> Path:
    if chosen := os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA"):
        return Path(chosen) / "hwsw_explore" / "synthesis"
    usual = "Library/Caches" if sys.platform == "darwin" else ".cache"
    return Path.home() / usual / "hwsw_explore" / "synthesis"


def cached(key: Iterable[bytes], compute: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """What `compute` gave for this key before. A damaged or unwritable cache only costs time."""
    digest = sha256(b"".join(sha256(part).digest() for part in key)).hexdigest()
    path = cache_folder() / f"{digest}.json"
    with suppress(OSError, ValueError, KeyError, TypeError):
        ((seal, answer),) = dict(json.loads(path.read_bytes())).items()
        if seal == _seal(digest, answer):
            return dict(answer)
    answer = compute()
    with suppress(DesignError):
        write_whole({path: json.dumps({_seal(digest, answer): answer}).encode()})
    return answer


def _seal(digest: str, answer: object) -> str:
    """A checksum of question and answer, so that a changed digit is no figure."""
    return sha256(f"{digest} {json.dumps(answer)}".encode()).hexdigest()
