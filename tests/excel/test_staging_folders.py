"""Results folders under rivals and signals."""

import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from pyfuncs.basics import termination
from pyfuncs.basics.errors import UserError
from pyfuncs.output import staging
from pyfuncs.output.staging import claimed_folder, staged

WRITER = """
import os, pathlib, sys, threading
from pyfuncs.output.staging import claimed_folder, staged
with claimed_folder(pathlib.Path(sys.argv[1]), "run") as folder, staged(folder, False) as stage:
    (stage / "results.xlsx").write_text(sys.argv[2])
    # A signal that comes just before a blocking read is not handled until that read ends.
    told = threading.Thread(target=os.read, args=(0, 1), daemon=True)
    told.start()
    print(flush=True)
    while told.is_alive():
        told.join(0.05)
"""
IN_THE_DIALOG = """
import pathlib, sys, time
from pyfuncs.basics import progress
from pyfuncs.dialog import on_a_file, worker
from pyfuncs.output.staging import claimed_folder, staged
def save():
    with claimed_folder(pathlib.Path(sys.argv[1]), "run") as folder, staged(folder, False):
        print(flush=True)
        for _ in range(6_000):
            progress.advance(0.5)
            time.sleep(0.01)
def asked_for():
    job = worker.Job(save)
    while not job.done:
        time.sleep(0.01)
on_a_file._asked_for = asked_for
on_a_file.open_file(None)
"""
WHILE_THE_WORKER_STARTS = f"""
import threading, time
start = threading.Thread.start
threading.Thread.start = lambda thread: (start(thread), [time.sleep(0.01) for _ in range(6_000)])
{IN_THE_DIALOG}"""


def writer(parent, text, script=WRITER):
    """A process that has written its file, and waits for a line before it moves it into place."""
    command = [sys.executable, "-c", script, parent, text]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdout.readline()
    return process


def test_runs_that_overlap_are_all_saved(tmp_path):
    for process in [writer(tmp_path, text) for text in "abc"]:
        process.communicate(b"\n")
    assert sorted(path.read_text() for path in tmp_path.glob("run_*/*")) == ["a", "b", "c"]


def test_a_claimed_folder_is_taken_before_anything_is_in_it(tmp_path):
    with claimed_folder(tmp_path / "new", "run") as one, claimed_folder(one.parent, "run") as two:
        assert one != two
    assert list(tmp_path.iterdir()) == []


def test_a_rival_in_the_same_folder_is_not_overwritten(tmp_path, monkeypatch):
    def rival_comes_just_after_the_check(paths):
        paths[-1].write_text("theirs")

    monkeypatch.setattr(staging, "refuse_existing", rival_comes_just_after_the_check)
    with pytest.raises(UserError, match="already exists"), staged(tmp_path, False) as stage:
        for name in ("results.xlsx", "script.py"):
            Path(stage, name).write_text("ours")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"script.py": "theirs"}


posix = pytest.mark.skipif(sys.platform == "win32", reason="Windows sends no such signals")


@posix
@pytest.mark.parametrize("script", [WRITER, IN_THE_DIALOG, WHILE_THE_WORKER_STARTS])
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_being_ended_while_writing_leaves_nothing(tmp_path, name, script):
    heeding = "import signal; signal.signal(1, signal.SIG_DFL)"  # pytest may run under nohup.
    with writer(tmp_path / "results", "a", heeding + script) as process:
        process.send_signal(signal.Signals[name])
        try:
            assert process.wait(60) == 128 + signal.Signals[name]
        finally:
            process.kill()
    assert list(tmp_path.iterdir()) == []


@posix
def test_a_run_under_nohup_goes_on(tmp_path):
    process = writer(tmp_path, "a", f"import signal; signal.signal(1, signal.SIG_IGN){WRITER}")
    process.send_signal(signal.SIGHUP)
    process.communicate(b"\n")
    assert [path.read_text() for path in tmp_path.glob("run_*/*")] == ["a"]


def test_windows_is_kept_waiting_until_all_is_tidy(tmp_path, monkeypatch):
    handlers, left = [], []
    console = SimpleNamespace(SetConsoleCtrlHandler=lambda hear, _add: handlers.append(hear))
    monkeypatch.setitem(sys.modules, "win32api", console)
    monkeypatch.setattr(termination, "sys", SimpleNamespace(platform="win32"))
    closing = threading.Thread(target=lambda: handlers[0](2) and left.append([*tmp_path.iterdir()]))
    with pytest.raises(SystemExit), staged(tmp_path, False):
        assert not handlers[0](0)  # Ctrl+C stays Python's.
        closing.start()
        for _ in range(6_000):
            time.sleep(0.01)
    closing.join()
    assert left == [[]]


@pytest.mark.parametrize("same_folder", [True, False])
def test_the_next_run_clears_what_a_killed_one_left(tmp_path, same_folder):
    with writer(tmp_path, "a") as process:
        process.kill()
    (stale,) = tmp_path.glob("*/.writing-*")
    with staged(stale.parent, False) if same_folder else claimed_folder(tmp_path, "next"):
        pass
    assert list(tmp_path.rglob("*")) == [stale.parent] * same_folder


def test_another_computers_folder_is_left_for_a_day_and_the_users_for_good(tmp_path):
    kept = [".writing-0123abcd-000000-999999999", ".writing-desk"]
    old = ".writing-4567abcd-000000-999999999"
    for name in *kept, old, ".writing-89abcdef":
        (tmp_path / name).mkdir()
    for name in old, kept[1]:
        os.utime(tmp_path / name, (0, time.time() - 25 * 3600))
    with staged(tmp_path, False):
        pass
    assert sorted(path.name for path in tmp_path.iterdir()) == kept
