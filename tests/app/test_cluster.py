"""A real Dask scheduler and workers, on loopback."""

import os
import signal
import time

import pytest
from distributed import LocalCluster
from talk import OPS_DAY, PROMOTING

from dripstone import InputError, Runtime
from dripstone.cluster import connect

LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}


@pytest.fixture(scope="module")
def address():
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster:
        yield cluster.scheduler_address


@pytest.fixture
def memory(tmp_path):
    with Runtime.open(tmp_path / "store", PROMOTING) as runtime:
        runtime.ingest(OPS_DAY)
        yield runtime


def test_a_cluster_gives_the_single_process_result(address, memory):
    with connect(address) as (executor, workers):
        assert workers == 2
        assert memory.replay(reread=True, executor=executor, shares=workers) == memory.replay(reread=True)
        assert memory.verify(executor=executor, shares=workers).ok
        memory.erase(scope="clinic")
        assert memory.replay(executor=executor, shares=workers) == memory.replay()


def test_a_worker_killed_midway_changes_nothing(address, memory, tmp_path):
    marker = str(tmp_path / "killed")

    class Unlucky:
        """The first worker to finish a share dies before it can report."""

        def __init__(self, executor):
            self.executor = executor

        def map(self, function, jobs):
            def fold_and_die_once(job):
                result = function(job)
                try:
                    os.mkdir(marker)
                except FileExistsError:
                    return result
                os.kill(os.getpid(), signal.SIGKILL)
                return time.sleep(60)

            return self.executor.map(fold_and_die_once, jobs)

    with connect(address) as (executor, _):
        assert memory.replay(executor=Unlucky(executor), shares=4) == memory.replay()
    assert os.path.isdir(marker)


def test_a_scheduler_without_workers_is_refused_at_once():
    with (
        LocalCluster(n_workers=0, **LOOPBACK) as empty,
        pytest.raises(InputError, match="no workers"),
        connect(empty.scheduler_address),
    ):
        pass
