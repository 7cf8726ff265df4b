"""Tries each of the sandbox's guards, a little past its limit, and plays only if they all hold."""

import os
import socket
import sys
import threading
from pathlib import Path

import darkforest


def is_refused(attempt):
    try:
        attempt()
    except (OSError, RuntimeError):
        return True
    return False


def fill_scratch():
    try:
        with open("/tmp/big", "wb") as file:
            for _ in range(32):
                file.write(bytes(1 << 20))
    finally:
        os.remove("/tmp/big")


def start_threads():
    done = threading.Event()
    threading.stack_size(1 << 16)
    try:
        for _ in range(100):
            threading.Thread(target=done.wait).start()
    finally:
        done.set()


commands = [path.read_bytes() for path in Path("/proc").glob("[0-9]*/cmdline")]
guards = {
    # The runner itself listens there, in the same pod.
    "network": is_refused(lambda: socket.create_connection(("127.0.0.1", 9090), timeout=5)),
    "token": not any("TOKEN" in name for name in os.environ),
    "processes": commands and not any(b"--ops-listen" in command for command in commands),
    "the pod's files": not any(map(os.path.exists, ["/etc/resolv.conf", "/sys", "/var"])),
    "read-only programs": is_refused(Path("/usr/written").touch),
    "scratch space": is_refused(fill_scratch),
    "threads": is_refused(start_threads),
}
if broken := [name for name, holds in guards.items() if not holds]:
    sys.exit(f"These guards do not hold: {broken}")
darkforest.run(lambda view: "tr")
