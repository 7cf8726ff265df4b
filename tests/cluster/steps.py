"""Commands on this machine, and a line for each step with how long it took."""

import contextlib
import subprocess
import time

STARTED = time.monotonic()


@contextlib.contextmanager
def step(name):
    begun = time.monotonic()
    minutes, seconds = divmod(int(begun - STARTED), 60)
    print(f"\n[{minutes:3}:{seconds:02}] {name}", end=" ", flush=True)
    yield
    print(f"({time.monotonic() - begun:.0f} s)", end=" ", flush=True)


def output_of(done):
    """What a finished command printed. If it failed, the error has the end of all that it said."""
    assert done.returncode == 0, f"{done.args}\n{done.stdout[-5000:]}\n{done.stderr[-5000:]}"
    return done.stdout.strip()


def run(*command):
    return output_of(subprocess.run(command, input="", capture_output=True, errors="replace"))


@contextlib.contextmanager
def running(folder, *command):
    """Runs a program in `folder`, with a log there. It ends with the block or this process."""
    with open(folder / f"{command[0]}.log", "w") as log:
        process = subprocess.Popen(
            ["setpriv", "--pdeathsig=KILL", *command],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        yield process
    finally:
        process.kill()
        process.wait()
