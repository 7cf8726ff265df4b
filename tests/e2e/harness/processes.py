"""Programs that a test starts, watches and ends."""

import contextlib
import os
import re
import signal
import socket
import subprocess

from harness.waiting import PATIENCE, wait_until

SANITIZER_REPORT = re.compile(r"ERROR: \w+Sanitizer|: runtime error: ")
CRASHES = {-signal.SIGABRT, -signal.SIGBUS, -signal.SIGFPE, -signal.SIGILL, -signal.SIGSEGV}


class Process:
    """A running program, in a process group of its own, whose output goes to files."""

    def __init__(self, command, environment, folder, log, stdin):
        self.command = [str(part) for part in command]
        self._stdout, self._stderr = log.with_suffix(".out"), log.with_suffix(".err")
        log.write_text(stdin)
        with log.open() as typed, self._stdout.open("w") as out, self._stderr.open("w") as err:
            self._child = subprocess.Popen(
                self.command,
                cwd=folder,
                env=environment,
                stdin=typed,
                stdout=out,
                stderr=err,
                process_group=0,
            )
        self.pid = self._child.pid
        self._awaited = self._closed = False

    @property
    def stdout(self):
        return self._stdout.read_text(errors="replace")

    @property
    def stderr(self):
        return self._stderr.read_text(errors="replace")

    @property
    def running(self):
        return self._child.poll() is None

    def wait_for(self, pattern):
        """Waits until stdout or stderr matches the regular expression, and returns the match."""

        def printed():
            running = self.running
            match = re.search(pattern, self.stdout + self.stderr, re.MULTILINE)
            assert match or running, f"{self.command[0]} ended without printing {pattern!r}"
            return match

        return wait_until(printed)

    def wait(self, patience=PATIENCE):
        """Waits for the end, and returns the exit status for the test to judge."""
        self._awaited = True
        status = self._child.wait(patience)
        assert status not in CRASHES, f"{self.command[0]} crashed"
        assert not SANITIZER_REPORT.search(self.stderr), f"a sanitizer stopped {self.command[0]}"
        return status

    def signal(self, number):
        self._child.send_signal(number)

    def stop(self):
        """Sends SIGTERM, and returns the exit status."""
        self.signal(signal.SIGTERM)
        self.signal(signal.SIGCONT)
        return self.wait()

    def kill(self):
        self.signal(signal.SIGKILL)
        self.wait()

    def close(self):
        """Stops it and its children. Fails if it ended badly and the test did not look."""
        # By a second time, its number may be another program's.
        if self._closed:
            return
        self._closed = True
        try:
            if not self._awaited:
                status = self.stop()
                assert status in (0, -signal.SIGTERM), f"{self.command[0]} exited with {status}"
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(self.pid, signal.SIGKILL)
            self._child.wait()
            # pytest shows this only if the test failed.
            print(f"$ {' '.join(self.command)}\n{self.stdout[-4000:]}{self.stderr[-8000:]}")


class Programs:
    """Starts a test's programs in `folder`, with XDG folders of their own, and ends them all."""

    def __init__(self, folder, logs, cleanup):
        self.folder = folder
        self._logs = logs
        self.cleanup = cleanup
        self._started = 0
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("DARKFOREST_")}
        self.environment = inherited | {
            "XDG_CONFIG_HOME": str(folder / "config"),
            "XDG_DATA_HOME": str(folder / "share"),
            "XDG_STATE_HOME": str(folder / "state"),
        }

    def start(self, *command, env=None, stdin=""):
        """`env` adds to an environment that has no DARKFOREST_ variable."""
        self._started += 1
        environment = self.environment | {k: str(v) for k, v in (env or {}).items()}
        process = Process(command, environment, self.folder, self._logs / str(self._started), stdin)
        self.cleanup.callback(process.close)
        return process

    def run(self, *command, patience=PATIENCE, **options):
        """Runs a command that must succeed, and returns its stdout."""
        process = self.start(*command, **options)
        assert process.wait(patience) == 0, process.stderr
        return process.stdout

    def reserve_port(self, count=1):
        """The first of `count` free ports in a row, which stay this test's across restarts.

        They are bound but not listened on, so a server with SO_REUSEADDR can still take them.
        """
        while True:
            first = self._bind(0)
            with contextlib.suppress(OSError, OverflowError):
                for port in range(first + 1, first + count):
                    self._bind(port)
                return first

    def _bind(self, port):
        holder = self.cleanup.enter_context(socket.socket())
        holder.bind(("127.0.0.1", port))
        holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        return holder.getsockname()[1]
