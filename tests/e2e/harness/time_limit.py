"""A pytest plugin that fails a stuck setup, test or teardown, with the stack of every thread.

A signal fails the test, so that its programs are ended as usual. Python never sees that signal
while it is stuck inside C, so a watchdog that needs no interpreter ends the whole run soon after.
"""

import faulthandler
import os
import signal
import sys

import pytest

SECONDS = float(os.environ.get("DARKFOREST_TEST_SECONDS", "105"))
WATCHDOG_DELAY = min(SECONDS, 10)

_uncaptured_stderr = None


def restart_clock(extra_seconds=0):
    """A test that rightly takes longer calls this at each step, or before one long step."""
    seconds = SECONDS + extra_seconds
    signal.setitimer(signal.ITIMER_REAL, seconds)
    faulthandler.dump_traceback_later(seconds + WATCHDOG_DELAY, exit=True, file=_uncaptured_stderr)


def _fail(*_):
    faulthandler.dump_traceback(sys.__stderr__)
    pytest.fail("stuck: the time limit has passed; DARKFOREST_TEST_SECONDS sets it")


def pytest_configure():
    global _uncaptured_stderr
    _uncaptured_stderr = os.dup(2)
    signal.signal(signal.SIGALRM, _fail)
    restart_clock()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    restart_clock()


pytest_runtest_call = pytest_runtest_teardown = pytest_sessionfinish = pytest_runtest_setup
