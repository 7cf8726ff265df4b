"""Callers that keep at it in the background, and what they cost a server."""

import concurrent.futures
import contextlib
import os
import re
import threading
from pathlib import Path
from typing import NamedTuple

MEGABYTE = 1 << 20


@contextlib.contextmanager
def repeating(*steps):
    """Calls each step over and over, on a thread of its own, until the block ends.

    The block gets a function that raises what any step has raised, and so does its end.
    """
    stop = threading.Event()

    def repeat(step):
        while not stop.is_set():
            step()

    def check():
        for loop in loops:
            if loop.done():
                loop.result()

    with concurrent.futures.ThreadPoolExecutor(len(steps)) as pool:
        loops = [pool.submit(repeat, step) for step in steps]
        try:
            yield check
        finally:
            stop.set()
    check()


class Usage(NamedTuple):
    megabytes: float
    threads: int
    descriptors: int


def usage_of(service):
    """Its memory is what it has allocated and touched, without the program's own pages."""
    folder = Path(f"/proc/{service.process.pid}")
    status = dict(re.findall(r"(\w+):\s+(\d+)", (folder / "status").read_text()))
    descriptors = len(os.listdir(folder / "fd"))
    return Usage(int(status["RssAnon"]) / 1024, int(status["Threads"]), descriptors)
