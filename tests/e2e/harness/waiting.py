"""Waiting for a condition, never for a length of time."""

import inspect
import time

# In seconds. Only a failing test waits this long, even on a loaded machine under ASan.
PATIENCE = 90


def wait_until(condition, patience=PATIENCE):
    """Calls `condition` until it returns something true, and returns that."""
    deadline = time.monotonic() + patience
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"not true after {patience} s:\n{inspect.getsource(condition)}")
        time.sleep(0.05)
    return result
