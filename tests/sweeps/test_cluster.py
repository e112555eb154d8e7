import os
import signal
import socket
import time
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import count
from multiprocessing import get_context

import psutil
import pytest
from distributed import Client, LocalCluster

import hwsw_explore as hx
from hwsw_explore.report.tables.csv_file import results_csv
from hwsw_explore.sweeps import cluster, evaluator, remote
from hwsw_explore.sweeps.task import RunContext
from hwsw_explore.tools import Tool
from tests.support.cli import hwsw
from tests.support.sweeps import TINY, Spy, curve_file

SPACE = {"curve": TINY, "digit": "1..9"}


@pytest.fixture(scope="module")
def expected():
    return results_csv(hx.sweep(**SPACE, jobs=1))


@pytest.fixture(scope="module")
def threads():
    with ThreadPoolExecutor(2) as pool:
        yield pool


@pytest.mark.slow
def test_a_thread_pool_gives_the_same_bytes_and_stays_usable(threads, expected):
    assert results_csv(hx.sweep(**SPACE, executor=threads)) == expected
    assert threads.submit(int).result() == 0


def test_a_process_pool_gives_the_same_bytes_and_leaves_no_worker(expected, tmp_path, monkeypatch):
    spy = Spy(tmp_path, monkeypatch)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert results_csv(hx.sweep(**SPACE, executor=pool)) == expected
        finished = time.monotonic()
    assert time.monotonic() - finished < remote._IDLE_SECONDS - 1, "it waited for an idle worker"
    (worker,) = {call[0] for call in spy.calls()}
    assert not psutil.pid_exists(worker)


class Failing(ThreadPoolExecutor):
    """Loses every batch that has a point with digit 2."""

    def __init__(self, error):
        super().__init__(1)
        self.error = error

    def submit(self, function, batch, *more):
        if all(point.knobs["digit"] != 2 for point in batch.points):
            return super().submit(function, batch, *more)
        future = Future()
        future.set_exception(self.error)
        return future


def test_a_lost_batch_costs_only_the_row_that_is_to_blame():
    with Failing(MemoryError("too much")) as pool:
        table = hx.sweep(curve=TINY, digit="1..3", executor=pool)
    assert table["reason"].fillna("").tolist() == ["", "MemoryError: too much", ""]


def test_a_broken_executor_is_one_message():
    with Failing(BrokenProcessPool()) as pool, pytest.raises(hx.HwswError, match="stopped working"):
        hx.sweep(curve=TINY, digit=2, executor=pool)
    with pytest.raises(hx.DesignError, match="the executor cannot run hwsw_explore"):
        hx.sweep(curve=TINY, executor=pool)


def test_a_later_worker_with_other_code_is_found_out(threads, monkeypatch):
    for module in (evaluator, remote):  # so the first check passes
        monkeypatch.setattr(module, "code_version", lambda: "0+other")
    with pytest.raises(hx.DesignError, match="a worker has different code"):
        hx.sweep(curve=TINY, executor=threads)


def test_a_worker_with_other_tools_is_found_out(threads, monkeypatch):
    versions = iter([(("yosys", "1"),), (("yosys", "2"),)])
    monkeypatch.setattr(RunContext, "installed_tools", lambda _: next(versions))
    with pytest.raises(hx.DesignError, match="All need the same versions"):
        hx.sweep(curve=TINY, executor=threads)


def test_a_later_worker_with_another_ortools_is_found_out(threads, monkeypatch):
    versions = count()

    def version(tool):
        return str(next(versions)) if tool.name == "ortools" else "1"

    monkeypatch.setattr(Tool, "version", version)
    assert hx.sweep(curve=TINY, executor=threads)["verified"].all()
    with pytest.raises(hx.DesignError, match=r"'ortools': '1'.*'ortools': '0'.*same versions"):
        hx.sweep(curve=TINY, scheduler="exact", executor=threads)


def test_an_address_without_a_scheduler(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(hx.DesignError, match="cannot reach a Dask scheduler at"):
            hx.sweep(curve=TINY, cluster=f"tcp://127.0.0.1:{unanswered.getsockname()[1]}")


def test_dask_with_no_shared_folder_a_killed_worker_and_other_code(tmp_path, monkeypatch):
    spy = Spy(tmp_path, monkeypatch)
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            worker_dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            local_directory=tmp_path / "dask",
        ) as dask,
        Client(dask) as client,
    ):
        # The workers stay in the folder where they started, and cannot find this file by its name.
        monkeypatch.chdir(tmp_path)
        curve_file(tmp_path / "mine.toml")
        command = ("sweep", "curve=mine.toml", "digit=1..11")
        assert hwsw(*command, "--jobs", 1, "--out", "alone").status == 0

        workers = set(client.run(os.getpid).values())
        assert len(workers) == 2
        once = str(tmp_path / "killed")
        spy.reset(
            f"if design.digit == 5 and not os.path.exists({once!r}):\n"
            f"    os.mkdir({once!r})\n"
            f"    assert os.getppid() in {workers}\n"
            f"    os.kill(os.getppid(), {signal.SIGKILL:d})\n"
            "    time.sleep(3600)"
        )
        assert hwsw(*command, "--cluster", dask.scheduler_address).status == 0
        assert sum(map(psutil.pid_exists, workers)) == 1
        assert spy.digits() == sorted([*range(1, 12), 5])
        results = [(tmp_path / out / "results.csv").read_bytes() for out in ("out", "alone")]
        assert results[0] == results[1]

        spy.reset()
        table = hx.sweep(curve="mine.toml", digit="1..11", executor=client, out="out")
        assert table["verified"].all()
        assert spy.calls() == []

        monkeypatch.setattr(evaluator, "code_version", lambda: "0+other")
        with pytest.raises(hx.DesignError, match=r"different code: hwsw_explore .*, not 0\+other"):
            hx.sweep(curve=TINY, executor=client)
