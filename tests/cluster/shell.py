"""Bash scripts, here or in the guest, and waiting for what they show."""

import shlex
import subprocess
import time

from steps import output_of

# In seconds. Only a failing test waits this long, even on an emulator that is starved of CPU.
PATIENCE = 1800


def wait_until(condition, what):
    """Calls `condition` until it returns something true, and returns that."""
    deadline = time.monotonic() + PATIENCE
    while True:
        begun = time.monotonic()
        if result := condition():
            return result
        assert time.monotonic() < deadline, f"waited {PATIENCE} s for {what}"
        # Looking costs the guest CPU, and must leave most of it for the work that is awaited.
        time.sleep(min(3 + 2 * (time.monotonic() - begun), 60))


class Shell:
    """`launcher` is a command that runs one more argument as a shell command, as `sh -c` does."""

    def __init__(self, *launcher):
        self._launcher = launcher

    def attempt(self, script, stdin=""):
        """The script stops at its first failure."""
        bash = shlex.join(["exec", "bash", "--norc", "-euo", "pipefail", "-c", script])
        command = ["timeout", "--verbose", str(PATIENCE), *self._launcher, bash]
        return subprocess.run(command, input=stdin, capture_output=True, errors="replace")

    def run(self, script, stdin=""):
        """The same for a script that must succeed. Returns what it printed."""
        return output_of(self.attempt(script, stdin))

    def await_success(self, script):
        wait_until(lambda: self.attempt(script).returncode == 0, script)

    def write(self, path, text):
        self.run(f"mkdir -p $(dirname {path}); cat >{path}", f"{text}\n")
