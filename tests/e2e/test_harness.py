"""The harness must fail a test whose program went wrong, even if the test never looked."""

import contextlib
import ctypes
import multiprocessing
import os
import socket
import subprocess
import sys

import pytest

from harness import ROOT
from harness.processes import Programs
from harness.waiting import wait_until
from postgres import Postgres

FORKS = []
# It cannot be unregistered, so it must live as long as the process.
NOTE_FORK = ctypes.CFUNCTYPE(None)(lambda: FORKS.append("fork"))
STUCK_TESTS = """
import ctypes, threading, pytest

def test_in_python():
    threading.Event().wait()

@pytest.fixture
def stuck_in_c():
    yield
    # It keeps the interpreter's lock and outlasts signals, as gRPC's pre-fork handler does.
    mutex = ctypes.create_string_buffer(64)
    for _ in range(2):
        ctypes.PyDLL(None).pthread_mutex_lock(mutex)

def test_after_a_failure(stuck_in_c):
    assert False
"""


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("kill -SEGV $$", "crashed"),
        ("echo '==1==ERROR: LeakSanitizer: detected memory leaks' >&2", "sanitizer"),
        ("exit 3", "exited with 3"),
    ],
)
def test_a_bad_end_fails_the_test(tmp_path, script, complaint):
    cleanup = contextlib.ExitStack()
    process = Programs(tmp_path, tmp_path, cleanup).start("sh", "-c", script)
    wait_until(lambda: not process.running)
    with pytest.raises(AssertionError, match=complaint):
        cleanup.close()


def test_a_server_can_take_reserved_ports_again_and_again(programs):
    first = programs.reserve_port(3)
    for port in [first, first + 2, first]:
        with socket.create_server(("127.0.0.1", port)) as server:
            assert server.getsockname()[1] == port


@pytest.mark.parametrize(
    "fork",
    [
        lambda: os.fork() or os._exit(0),
        lambda: multiprocessing.get_context("fork").Process().start(),
        lambda: subprocess.run(["true"], user=os.geteuid()),
        lambda: subprocess.run(["true"], preexec_fn=os.getpid),
    ],
)
def test_forking_is_refused(fork):
    with pytest.raises(RuntimeError, match="must not fork"):
        fork()


def test_starting_programs_runs_no_pre_fork_handler(programs):
    assert ctypes.CDLL(None)["__register_atfork"](NOTE_FORK, None, None, None) == 0
    programs.run("true")
    with Postgres() as server:
        assert server.sql("SELECT 1") == "1"
    assert FORKS == []


@pytest.mark.parametrize(
    ("test", "frame"), [("test_in_python", "test_in_python"), ("after_a_failure", "stuck_in_c")]
)
def test_a_stuck_test_fails_with_its_stack(programs, tmp_path, test, frame):
    (tmp_path / "test_stuck.py").write_text(STUCK_TESTS)
    run = programs.start(
        *(sys.executable, "-m", "pytest", "-p", "harness.time_limit", "-k", test, "test_stuck.py"),
        env={"PYTHONPATH": ROOT / "tests/e2e", "DARKFOREST_TEST_SECONDS": 5},
    )
    assert run.wait() == 1
    run.wait_for(rf'test_stuck.py", line \d+ in {frame}')
