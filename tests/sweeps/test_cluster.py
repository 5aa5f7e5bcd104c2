"""A real Dask scheduler and worker processes, all on loopback."""

import importlib
import os
import queue
import socket
import threading
import time
from unittest.mock import Mock

import pandas as pd
import processes
import pytest

import rlmlib as rlm
from rlmlib.sweeps.cluster import _next_result

dask, distributed = map(pytest.importorskip, ["dask", "distributed"])


@pytest.fixture
def cluster(tmp_path):
    """A client of a new scheduler, and a function that starts workers."""
    running = []

    def start(program, *arguments):
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        options = [*local, "--scheduler-file", "scheduler.json", *arguments]
        code = f"from distributed.cli.dask_{program} import main; main({options})"
        running.append(processes.start(code, tmp_path))
        return running[-1]

    def workers(n):
        started = [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(n)]
        client.wait_for_workers(n, timeout=90)
        return started

    try:
        start("scheduler", "--port", "0")
        with distributed.Client(
            scheduler_file=tmp_path / "scheduler.json", timeout=90, set_as_default=False
        ) as client:
            yield client, workers, running[0]
    finally:
        for process in running:
            process.kill()
            process.join()


def make_measure(marks=None):
    def measure(N, rng):  # Nested, so that it travels by value, as a notebook's function does.
        if marks:
            (marks / f"{os.getpid()}.pid").touch()
            time.sleep(0.02)
        text = rlm.sample(rlm.Ensemble(N, 50, 0.01, 0.01).draw_lazy(rng), 20, rng=rng)
        return {"H": rlm.surface_entropy(text), "words": text.words}

    return measure


def kill_once_working(process, mark):
    def watch():
        while not mark.exists() and process.is_alive():
            time.sleep(0.01)
        time.sleep(0.2)
        process.kill()

    threading.Thread(target=watch, daemon=True).start()


def check_rows_and_errors(client, grid, local):
    remote = rlm.sweep(make_measure(), grid, 40, seed=3, scheduler=client)
    pd.testing.assert_frame_equal(remote, local)
    with pytest.raises(rlm.SweepError, match="N=0"):
        rlm.sweep(make_measure(), {"N": [0]}, 1, scheduler=client)


def check_that_tables_slow_to_send_arrive_and_are_cached(client, cache):
    class Slow(int):
        def __reduce__(self):
            time.sleep(0.6)
            return int, (int(self),)

    def measure(rng):
        return pd.DataFrame({"y": rng.random(2), "z": pd.Series([Slow(7), 8], dtype=object)})

    for _ in ["computed", "cached"]:
        remote = rlm.sweep(measure, {}, 2, scheduler=client, timeout=0.5, cache=cache)
        assert remote.z.tolist() == [7, 8, 7, 8] and remote.y.equals(rlm.sweep(measure, {}, 2).y)
        assert len(list(cache.glob("*/*"))) == 1


# One test, since starting a cluster takes longer than all of its checks.
def test_a_cluster_from_before_its_first_worker_to_the_death_of_its_scheduler(cluster, tmp_path):
    client, workers, scheduler = cluster
    with pytest.raises(ConnectionError, match="no workers"):
        rlm.sweep(make_measure(), {"N": [5]}, 2, scheduler=client, timeout=0.4)

    victim, last = workers(2)
    grid = {"N": [5, 10**6]}
    local = rlm.sweep(make_measure(), grid, 40, seed=3)
    check_rows_and_errors(client, grid, local)

    kill_once_working(victim, tmp_path / f"{victim.pid}.pid")
    remote = rlm.sweep(make_measure(tmp_path), grid, 40, seed=3, scheduler=client.scheduler.address)
    assert not victim.is_alive()
    pd.testing.assert_frame_equal(remote, local)
    check_that_tables_slow_to_send_arrive_and_are_cached(client, tmp_path / "cache")

    (mark := tmp_path / f"{last.pid}.pid").unlink()
    kill_once_working(last, mark)
    with pytest.raises(ConnectionError, match="no workers"):
        rlm.sweep(make_measure(tmp_path), {"N": [5]}, 400, scheduler=client, timeout=0.4)

    def wait(rng):
        (tmp_path / f"{os.getpid()}.pid").touch()
        time.sleep(0.02)
        return {}

    (worker,) = workers(1)
    kill_once_working(scheduler, tmp_path / f"{worker.pid}.pid")
    with pytest.raises(ConnectionError, match="scheduler"):
        rlm.sweep(wait, {}, 400, scheduler=client.scheduler.address, timeout=2)
    client.close(timeout=2)


def test_a_scheduler_that_dies_while_it_is_asked_is_the_same_error():
    client = Mock(status="running", nthreads=Mock(side_effect=distributed.comm.CommClosedError))
    with pytest.raises(ConnectionError, match="scheduler"):
        _next_result(client, queue.SimpleQueue(), timeout=0.1)
    assert client.nthreads.called


def test_an_unreachable_scheduler_is_an_error():
    with socket.socket() as ours:  # Bound, so the port is ours, but not listening.
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(ConnectionError, match="Cannot reach"):
            rlm.sweep(make_measure(), {"N": [5]}, 1, scheduler=address, timeout=0.2)


def test_a_deadly_row_and_a_missing_module_are_named(write, monkeypatch):
    def deadly(x, rng):
        return os._exit(1) if x == 2 else {"y": x}

    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 0}),
        distributed.Client(n_workers=1, set_as_default=False, **options) as client,
    ):
        monkeypatch.syspath_prepend(write("only_here.py", "def f(rng): return {}").parent)
        with pytest.raises(rlm.SweepError, match="A worker lacks only_here"):
            rlm.sweep(importlib.import_module("only_here").f, {}, 1, scheduler=client)
        monkeypatch.undo()
        with pytest.raises(rlm.SweepError, match=r"dying at x=2 \(grammar 0\)"):
            rlm.sweep(deadly, {"x": [2]}, 1, scheduler=client)
