"""Writing files so that they appear whole or not at all."""

import os
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from hwsw_explore.errors import DesignError


def prepare_folder(folder: Path) -> None:
    """Make the folder, so that a wrong path shows before the work and not after it."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        reason = "it is a file" if isinstance(error, FileExistsError) else _reason(error)
        raise DesignError(f"cannot use {folder} as a folder: {reason}") from None
    if not os.access(folder, os.W_OK | os.X_OK):
        raise DesignError(f"cannot write to the folder {folder}")


def write_whole(path: Path, content: str | bytes) -> None:
    prepare_folder(path.parent)
    draft = path.parent / f".{path.name}.{token_hex(4)}"
    try:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)
        draft.replace(path)
    except (OSError, ValueError) as error:
        raise DesignError(f"cannot write {path}: {_reason(error)}") from None
    finally:
        with suppress(OSError, ValueError):
            draft.unlink()


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
