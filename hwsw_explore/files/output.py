"""Writing files so that they appear whole or not at all, and never in the place of a user's.

A path is free if nothing is there, or an empty file, or a file whose mark is intact. Commands check
before their work, and writing checks again.
"""

import os
import shutil
import stat
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from secrets import token_hex

from hwsw_explore.errors import DesignError
from hwsw_explore.files import mark

_CSV = ".csv"
_FOREIGN = "was not written by hwsw, or has been changed since"


def check_file(path: Path, suffix: str) -> None:
    """Raises `DesignError` unless a file in the format of `suffix` may be written there."""
    _check_folder(path.parent)
    if obstacle := _obstacle(path, suffix):
        advice = "move it away, or name" if _is_plain_file(path) else "name"
        raise DesignError(f"{path} {obstacle}. Nothing was written: {advice} another file")


def write_file(path: Path, content: str | bytes, suffix: str) -> None:
    """Mark the content in the format of `suffix`, and write it."""
    check_file(path, suffix)
    write_whole({path: mark.marked(content, suffix)})


def check_set(folder: Path, names: Collection[str], checksum_files: Iterable[str] = ()) -> None:
    """Raises `DesignError` unless all these files may be written.

    A CSV file must be vouched for by one of the others, or by one of the `checksum_files`.
    """
    _check_folder(folder)
    beside = [folder / name for name in (*names, *checksum_files)]
    paths = (folder / name for name in names)
    found = [f"{path} {why}" for path in paths if (why := _obstacle(path, path.suffix, beside))]
    if found:
        raise DesignError(
            f"{'; '.join(found)}. Nothing was written:"
            f" move {'them' if found[1:] else 'it'} away, or name another folder with --out"
        )


def write_set(
    folder: Path,
    contents: Mapping[str, bytes],
    checksum_files: Iterable[str] = (),
    obsolete: Iterable[str] = (),
) -> None:
    """Write contents that are marked already, and remove the `obsolete` files that are ours."""
    check_set(folder, contents, checksum_files)
    # A CSV file goes first and comes last, so that it is never there without its witness.
    paths = sorted((folder / name for name in contents), key=lambda path: path.suffix == _CSV)
    gone = [path for path in paths if path.suffix == _CSV]
    gone += filter(_is_ours, (folder / name for name in obsolete))
    write_whole({path: contents[path.name] for path in paths}, gone)


def write_whole(contents: Mapping[Path, bytes], remove: Iterable[Path] = ()) -> None:
    """Replace the files in this order, unchecked. Nothing changes until all are on the disk."""
    drafts = {path: path.with_name(f".hwsw-{token_hex(8)}") for path in contents}
    try:
        for path, draft in drafts.items():
            prepare_folder(path.parent)
            draft.write_bytes(contents[path])
            with suppress(OSError):
                shutil.copymode(path, draft)
        for path in remove:
            path.unlink(missing_ok=True)
        for path, draft in drafts.items():
            draft.replace(path)
    except OSError as error:
        raise DesignError(f"cannot write {path}: {_reason(error)}") from None
    finally:
        for draft in drafts.values():
            with suppress(OSError, ValueError):
                draft.unlink()


def prepare_folder(folder: Path) -> None:
    _check_folder(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise DesignError(f"cannot use {folder} as a folder: {_reason(error)}") from None


def _check_folder(folder: Path) -> None:
    """It need not exist yet, and is not made: a command that fails leaves nothing behind."""
    nearest = next(filter(os.path.lexists, (folder, *folder.parents)), folder)
    if not os.path.isdir(nearest):
        what = "it" if nearest == folder else nearest
        state = "a file" if os.path.exists(nearest) else "a broken link"
        raise DesignError(f"cannot use {folder} as a folder: {what} is {state}")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise DesignError(f"cannot write to the folder {nearest}")


def _obstacle(path: Path, suffix: str, checksum_files: Iterable[Path] = ()) -> str | None:
    """Why the path is not free, as the rest of a sentence."""
    try:
        status = path.lstat()
        if stat.S_ISLNK(status.st_mode):
            return "is a symbolic link"
        if not stat.S_ISREG(status.st_mode):
            return "is a folder" if stat.S_ISDIR(status.st_mode) else "is not a regular file"
        # Renaming would get past the protection.
        if not status.st_mode & stat.S_IWUSR:
            return "is read-only"
        if not status.st_size:
            return None
        if suffix == _CSV:
            csv = path.read_bytes()
            vouched = any(mark.vouches_for(_ends(each), csv) for each in checksum_files)
            return None if vouched else _FOREIGN
        return _fault_of_mark(path.read_bytes(), suffix) if mark.has_mark(_ends(path)) else _FOREIGN
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        return f"cannot be used ({_reason(error)})"


def _fault_of_mark(content: bytes, suffix: str) -> str | None:
    if mark.is_intact(content, suffix):
        return None
    if any(mark.is_intact(content, other) for other in mark.SUFFIXES):
        return "holds another kind of hwsw's output"
    return _FOREIGN


def _is_ours(path: Path) -> bool:
    return mark.has_mark(_ends(path)) and not _obstacle(path, path.suffix)


def _is_plain_file(path: Path) -> bool:
    return os.path.isfile(path) and not os.path.islink(path)


def _ends(path: Path) -> bytes:
    """Where a mark would be. Somebody else's waveform may be too large to read."""
    if _is_plain_file(path):
        with suppress(OSError), path.open("rb") as file:
            start = file.read(mark.REACH)
            file.seek(max(len(start), file.seek(0, os.SEEK_END) - mark.REACH))
            return start + file.read()
    return b""


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
