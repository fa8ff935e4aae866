import os
import socket
import time
import warnings
from pathlib import Path

import pytest

from kinecue import KinecueError, KinecueWarning
from kinecue.core.errors import warn
from kinecue.jobs import workers
from kinecue.jobs.executor import Executor, Task


def obey(order):
    if order == "die":
        os._exit(1)
    if order == "refuse":
        raise KinecueError("refuse: line 3 is bad.")
    if order == "warn":
        warn("mind this")
    if order == "dawdle":
        time.sleep(0.3)
    return 1 / 0 if order == "break" else order


def orders(*names):
    return [Task(name, obey, (name,)) for name in names]


def shout(source, target, times):
    warn("loud")
    Path(target).write_text(text := Path(source, "words.txt").read_text().upper() * times)
    return text


@pytest.mark.parametrize("jobs", [1, 2])
def test_results_come_in_order_and_a_failure_stops_nothing(jobs):
    with pytest.warns(KinecueWarning, match="mind this") as said:
        results = list(Executor(jobs).run(orders("dawdle", "refuse", "warn", "break", "warn", "last")))
    assert [result.value for result in results] == ["dawdle", None, "warn", None, "warn", "last"]
    assert results[1].error == "refuse: line 3 is bad."
    assert results[3].error == "break: it failed with ZeroDivisionError: division by zero"
    assert len(said) == 1


def test_a_task_that_kills_its_process_is_the_only_one_to_fail():
    results = list(Executor(2).run(orders("dawdle", "die", "a", "die", "b")))
    assert [result.value for result in results] == ["dawdle", None, "a", None, "b"]
    assert "die: the process that worked on it died" in results[1].error


def test_jobs_are_other_processes():
    pids = {result.value for result in Executor(2).run([Task("", os.getpid, ())] * 6)}
    assert len(pids - {os.getpid()}) == 2


@pytest.fixture
def rerun(tmp_path, monkeypatch):
    """Runs one task that has been run before, and gives its value and whether it was skipped."""
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/words.txt").write_text("abc")

    def run(times=1):
        task = Task("shout", shout, ("in", "out.txt", times), ("in", None, "kinect-v2"), ("out.txt",))
        with pytest.warns(KinecueWarning, match="loud"):
            (result,) = Executor(resume="done").run([task])
        assert Path("out.txt").read_text() == result.value
        return result.value, result.reused

    assert run() == ("ABC", False)
    return run


def test_a_rerun_skips_what_is_done_and_repeats_its_warnings(rerun):
    written = Path("out.txt").stat().st_mtime_ns
    assert rerun() == ("ABC", True)
    assert Path("out.txt").stat().st_mtime_ns == written


def test_an_input_that_changed_is_noticed_even_with_its_old_size_and_date(rerun):
    before = Path("in/words.txt").stat()
    Path("in/words.txt").write_text("xyz")
    os.utime("in/words.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert rerun() == ("XYZ", False)


def test_other_arguments_are_another_task_and_overwrite_the_first_ones_output(rerun):
    assert rerun(2) == ("ABCABC", False)
    assert rerun(1) == ("ABC", False)


def test_a_lost_output_or_a_damaged_result_is_made_again(rerun):
    Path("out.txt").unlink()
    assert rerun() == ("ABC", False)
    for damage in ('{"result": {"val', "[]"):
        next(Path("done").iterdir()).write_text(damage)
        assert rerun() == ("ABC", False)


def test_a_failure_is_not_kept(tmp_path):
    list(Executor(resume=tmp_path).run(orders("refuse")))
    assert not list(tmp_path.iterdir())


def test_progress_counts_up_to_the_whole():
    steps = []
    list(Executor().run(orders("a", "b"), lambda *step: steps.append(step), "Working"))
    assert steps == [("Working", 0, 2), ("Working", 1, 2), ("Working", 2, 2)]


@pytest.mark.parametrize(("settings", "message"), [((0,), "1 or more"), ((2, "tcp://127.0.0.1:1"), "not both")])
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(KinecueError, match=message):
        Executor(*settings)


def test_an_address_where_no_scheduler_listens_is_an_error(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "CONNECT_SECONDS", 0.3)
    with socket.socket() as reserved, warnings.catch_warnings(action="ignore"):
        reserved.bind(("127.0.0.1", 0))
        with pytest.raises(KinecueError, match="no Dask scheduler answers"):
            list(Executor(cluster=f"tcp://127.0.0.1:{reserved.getsockname()[1]}").run(orders("a")))
    with pytest.raises(KinecueError, match="no Dask scheduler answers"):
        list(Executor(cluster="nonsense://").run(orders("a")))
