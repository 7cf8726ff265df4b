"""Refuses every way to fork, since gRPC's pre-fork handler can wait for ever on a live channel.

`subprocess` starts a program with vfork, which runs no handler, unless it is given an option below.
"""

import subprocess
import sys

FORKING_OPTIONS = {"preexec_fn", "user", "group", "extra_groups"}
ADVICE = "a test must not fork; start a program, with `setpriv` in front to change its user"


def forbid_forking():
    def refuse_fork(event, _):
        if event in ("os.fork", "os.forkpty"):
            raise RuntimeError(ADVICE)

    start = subprocess.Popen.__init__

    def start_without_fork(self, *arguments, **options):
        if any(options.get(name) is not None for name in FORKING_OPTIONS):
            raise RuntimeError(ADVICE)
        start(self, *arguments, **options)

    sys.addaudithook(refuse_fork)
    subprocess.Popen.__init__ = start_without_fork
