"""The harness must fail a test whose program went wrong, even if the test never looked."""

import contextlib
import socket

import pytest

from harness.processes import Programs
from harness.waiting import wait_until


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
