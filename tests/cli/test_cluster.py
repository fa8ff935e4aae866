"""The commands on a real Dask cluster: a scheduler and two worker processes on this machine."""

import os
import subprocess
from pathlib import Path

import pytest

from kinecue.jobs import workers
from kinecue.jobs.executor import Executor, Task
from tests.cli.commands import refusal, run, save_take, start

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster():
    import dask

    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 1}),
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=50
        ) as running,
    ):
        yield running


@pytest.fixture(autouse=True)
def _takes(cluster, tmp_path, monkeypatch):
    """Made after the cluster, so the workers are in another folder than the command."""
    monkeypatch.chdir(tmp_path)
    for seed in range(4):
        save_take(f"takes/take{seed}.csv", seed)


@pytest.mark.parametrize("command", ["detect --format csv", "evaluate --json"])
def test_one_process_two_jobs_and_dask_give_identical_results(model, cluster, command):
    Path("takes/take2.csv").write_text("not a recording")
    ways = ([], ["--jobs", "2"], ["--cluster", cluster.scheduler_address])
    alone, jobs, dask = (run(*command.split(), model, "takes", *way, status=2) for way in ways)
    assert "squat" in alone.stdout and "take2.csv" in alone.stderr
    assert (alone.stdout, alone.stderr) == (jobs.stdout, jobs.stderr) == (dask.stdout, dask.stderr)


def test_a_worker_that_is_killed_mid_run_costs_no_result(model, cluster):
    import psutil

    for copy in range(4, 60):
        os.link(f"takes/take{copy % 4}.csv", f"takes/take{copy}.csv")
    arguments = ("detect", model, "takes", "--format", "jsonl")
    process = start(*arguments, "--cluster", cluster.scheduler_address, "--resume", "done", stdout=subprocess.PIPE)
    first = process.stdout.readline()
    assert first, process.stderr.read()
    psutil.Process(cluster.workers[0].pid).kill()
    assert len(list(Path("done").iterdir())) < 60
    rest = process.stdout.read()
    assert process.wait() == 0, process.stderr.read()
    assert first + rest == run(*arguments).stdout


def test_workers_with_another_kinecue_are_refused(model, cluster, monkeypatch):
    monkeypatch.setattr(workers, "program", lambda: str(os.getpid()))
    assert "has another Kinecue" in refusal("detect", model, "takes", "--cluster", cluster.scheduler_address)


def test_a_task_that_kills_every_worker_it_meets_is_given_up(cluster):
    executor = Executor(cluster=cluster.scheduler_address)
    (deadly,) = executor.run([Task("deadly", os._exit, (1,))])
    assert "died" in deadly.error
