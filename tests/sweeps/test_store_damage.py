"""A store's rows are right or absent, whatever happened to it, and it harms no other file."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

import hwsw_explore as hx
from hwsw_explore.sweeps.store import Store
from tests.support.sweeps import TINY

ROWS = {"first": {"cycles": 1869}, "other": {"cycles": 535}}


@pytest.fixture
def path(tmp_path):
    with closing(Store(tmp_path / "store")) as store:
        store.put(ROWS)
    return tmp_path / "store"


def test_a_changed_digit_is_computed_again(tmp_path):
    def cycles():
        return hx.sweep(curve=TINY, store=tmp_path / "store", jobs=1)["cycles"].item()

    right = cycles()
    cell = b'"cycles": %d' % right
    content = (tmp_path / "store").read_bytes()
    assert cell in content
    (tmp_path / "store").write_bytes(content.replace(cell, b'"cycles": %d' % (right ^ 1)))
    assert cycles() == right


@pytest.mark.parametrize(
    "damage",
    [
        *(
            f"UPDATE rows SET row = {row} WHERE key = 'first'"
            for row in ("'{\"cycles\": 1069}'", "'{\"cyc'", "CAST(x'ff80' AS TEXT)", "NULL", "7")
        ),
        "DELETE FROM checksums WHERE key = 'first'",
        "REPLACE INTO rows SELECT 'first', row FROM rows WHERE key = 'other';"
        "REPLACE INTO checksums SELECT 'first', checksum FROM checksums WHERE key = 'other'",
        # As in a store of 0.1.0, which has no checksums.
        "DROP TABLE checksums; UPDATE rows SET row = CAST(x'ff80' AS TEXT) WHERE key = 'first'",
    ],
)
def test_a_damaged_row_is_absent_and_can_be_replaced(path, damage):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(damage)
    with closing(Store(path)) as store:
        assert (store.get("first"), store.get("other")) == (None, ROWS["other"])
        store.put(ROWS)
        assert store.get("first") == ROWS["first"]


def test_no_changed_byte_gives_a_wrong_row_or_a_message_without_the_cure(path):
    content = path.read_bytes()
    used = [at for at, byte in enumerate(content) if byte or at < 100]
    damaged = [content[:at] + bytes([content[at] ^ 0x81]) + content[at + 1 :] for at in used]
    refusals = []
    for each in [*damaged, content[:300], content[:5000]]:
        path.write_bytes(each)
        try:
            with closing(Store(path)) as store:
                assert all(store.get(key) in (row, None) for key, row in ROWS.items())
                store.put(ROWS)
        except hx.DesignError as error:
            refusals.append(str(error))
    assert refusals
    assert [each for each in refusals if "deleting it costs only time" not in each] == []


@pytest.mark.parametrize("ending", ["-wal", "-shm", "-journal"])
@pytest.mark.parametrize("content", [b"x", b"hi\n", b"mine" * 8192, b"\0\0\0 ftypisom"], ids=len)
@pytest.mark.parametrize("name", ["store", "new"])
def test_a_users_file_with_the_name_of_one_of_sqlites_is_kept(path, name, ending, content):
    mine = path.with_name(name + ending)
    mine.write_bytes(content)
    with pytest.raises(hx.DesignError, match=f"needs the name .*{ending}, which another file has"):
        Store(path.with_name(name))
    assert mine.read_bytes() == content


@pytest.mark.parametrize("ending", ["-wal", "-shm", "-journal"])
@pytest.mark.parametrize("make", [os.mkdir, os.mkfifo, lambda link: link.symlink_to("nowhere")])
def test_so_is_a_folder_a_pipe_or_a_link(path, ending, make):
    make(path.with_name(f"store{ending}"))
    with pytest.raises(hx.DesignError, match="which another file has"):
        Store(path)


@pytest.mark.parametrize("deleted", [[], ["store"], ["store", "store-wal"]])
def test_what_a_killed_run_leaves_is_ours(path, deleted):
    program = (
        "import os, pathlib, sys; from hwsw_explore.sweeps.store import Store;"
        "store = Store(pathlib.Path(sys.argv[1])); store.put({'late': {'area': 1}}); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", program, path], check=True)
    assert path.with_name("store-shm").exists()
    for name in deleted:
        path.with_name(name).unlink()
    with closing(Store(path)) as store:
        assert store.get("late") == (None if deleted else {"area": 1})
