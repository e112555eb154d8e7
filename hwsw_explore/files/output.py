"""Writing output files atomically, and never over a file of the user's.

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
    """Check that a file in the format of `suffix` may be written there, or raise `DesignError`."""
    _check_folder(path.parent)
    if obstacle := _obstacle(path, suffix):
        advice = "move it away, or name" if _is_plain_file(path) else "name"
        raise DesignError(f"{path} {obstacle}. Nothing was written: {advice} another file")


def write_file(path: Path, content: str | bytes, suffix: str) -> None:
    """Mark the content in the format of `suffix`, and write it."""
    check_file(path, suffix)
    write_whole({path: mark.marked(content, suffix)})


def check_set(folder: Path, names: Collection[str], checksum_files: Iterable[str] = ()) -> None:
    """Check that all these files may be written, or raise `DesignError`.

    A CSV file has no mark. It may be replaced if its checksum is in the mark of one of the others,
    or of one of the `checksum_files`.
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
    # A CSV file counts as ours only while another file's mark has its checksum. So the old one is
    # removed before those marks change, and the new one is written after them. An interrupted
    # write then leaves no CSV file that the next run would refuse to replace.
    paths = sorted((folder / name for name in contents), key=lambda path: path.suffix == _CSV)
    gone = [path for path in paths if path.suffix == _CSV]
    gone += filter(_is_ours, (folder / name for name in obsolete))
    write_whole({path: contents[path.name] for path in paths}, gone)


def write_whole(contents: Mapping[Path, bytes], remove: Iterable[Path] = ()) -> None:
    """Replace the files in this order, whoever wrote them, after deleting those in `remove`.

    All contents go to temporary files first, so a full disk changes nothing.
    """
    temporaries = {path: path.with_name(f".hwsw-{token_hex(8)}") for path in contents}
    try:
        for path, temporary in temporaries.items():
            prepare_folder(path.parent)
            temporary.write_bytes(contents[path])
            with suppress(OSError):
                shutil.copymode(path, temporary)
        for path in remove:
            path.unlink(missing_ok=True)
        for path, temporary in temporaries.items():
            temporary.replace(path)
    except OSError as error:
        raise DesignError(f"cannot write {path}: {_reason(error)}") from None
    finally:
        for temporary in temporaries.values():
            with suppress(OSError, ValueError):
                temporary.unlink()


def prepare_folder(folder: Path) -> None:
    _check_folder(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise DesignError(f"cannot use {folder} as a folder: {_reason(error)}") from None


def _check_folder(folder: Path) -> None:
    """Check that a folder exists or could be made, and is writable.

    It is not made here, so that a command that fails leaves nothing behind.
    """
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
        # A rename would replace even a read-only file.
        if not status.st_mode & stat.S_IWUSR:
            return "is read-only"
        if not status.st_size:
            return None
        if suffix == _CSV:
            csv = path.read_bytes()
            known = any(mark.has_checksum_of(_both_ends(each), csv) for each in checksum_files)
            return None if known else _FOREIGN
        if not mark.has_mark(_both_ends(path)):
            return _FOREIGN
        content = path.read_bytes()
        if mark.is_intact(content, suffix):
            return None
        other_kind = any(mark.is_intact(content, other) for other in mark.SUFFIXES)
        return "holds another kind of hwsw's output" if other_kind else _FOREIGN
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        return f"cannot be used ({_reason(error)})"


def _is_ours(path: Path) -> bool:
    return mark.has_mark(_both_ends(path)) and not _obstacle(path, path.suffix)


def _is_plain_file(path: Path) -> bool:
    return os.path.isfile(path) and not os.path.islink(path)


def _both_ends(path: Path) -> bytes:
    """The two ends of a file, where a mark would be. The whole may be too large to read."""
    if _is_plain_file(path):
        with suppress(OSError), path.open("rb") as file:
            start = file.read(mark.REACH)
            file.seek(max(len(start), file.seek(0, os.SEEK_END) - mark.REACH))
            return start + file.read()
    return b""


def _reason(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
