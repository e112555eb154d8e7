"""The answers of Yosys, OpenSTA and nextpnr, kept on disk."""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

from platformdirs import user_cache_dir

from hwsw_explore.errors import DesignError
from hwsw_explore.files.output import write_whole
from hwsw_explore.version import __version__


def cache_folder() -> Path:
    """The folder of the answers: in `$XDG_CACHE_HOME`, or where the system keeps caches."""
    return Path(os.environ.get("XDG_CACHE_HOME") or user_cache_dir(), "hwsw_explore", "synthesis")


def cached(key: Iterable[bytes], compute: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """Call `compute`, unless this release has stored its answer under the same key before.

    A damaged or unwritable cache only costs time.
    """
    parts = (__version__.encode(), *key)
    digest = sha256(b"".join(sha256(part).digest() for part in parts)).hexdigest()
    path = cache_folder() / f"{digest}.json"
    with suppress(OSError, ValueError, KeyError, TypeError):
        ((checksum, answer),) = dict(json.loads(path.read_bytes())).items()
        if checksum == _checksum(digest, answer):
            return dict(answer)
    answer = compute()
    with suppress(DesignError):
        write_whole({path: json.dumps({_checksum(digest, answer): answer}).encode()})
    return answer


def _checksum(digest: str, answer: object) -> str:
    """A checksum of key and answer, by which a damaged entry is noticed."""
    return sha256(f"{digest} {json.dumps(answer)}".encode()).hexdigest()
