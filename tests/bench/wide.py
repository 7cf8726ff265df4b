"""Times the commands, RPCs, routes and pages, at a usual size and at ten times that.

Usage: wide.py [GROUP]..., with tests/e2e on PYTHONPATH

A run of every group fails if a command or an RPC has neither a row nor a reason here.
"""

import argparse
import contextlib
import functools
import re
import subprocess
import tempfile
from pathlib import Path

import grpc
from stage import Stage
from wide_groups import GROUPS

from harness import BIN
from harness.browser import Browser
from harness.calls import STUBS
from harness.processes import Programs

WITHOUT_A_ROW = {
    "`./dev bench` times it": "AwaitSeat, Play, Practice, RunMatches, darkforest runner",
    "it is the load of `./dev bench`": "darkforest load check-ins, darkforest load play, "
    "darkforest load practice",
    "its routes and pages have rows": "darkforest web, darkforest replay open",
    "it runs the other servers in one process": "darkforest up",
    "it goes at the pace of a match": "darkforest bot, darkforest play",
    "it goes at drand's pace, and SetRandom has a row": "darkforest sequencer",
}


def commands(*words):
    """Every command that starts with these words."""
    text = subprocess.check_output([BIN / "darkforest", *words, "--help"], text=True)
    if not re.search(r"^Usage: .* COMMAND", text, re.MULTILINE):
        return [" ".join(["darkforest", *words])]
    listed = re.findall(r"^  ([a-z-]+)  +[A-Z]", text, re.MULTILINE)
    return [command for word in listed for command in commands(*words, word)]


def untimed(rows):
    with grpc.insecure_channel("127.0.0.1:0") as unused:
        rpcs = [rpc for stub in STUBS for rpc in vars(stub(unused))]
    timed = {name for row in rows for name in re.findall("`(.*?)`", row)}
    excused = {name for names in WITHOUT_A_ROW.values() for name in names.split(", ")}
    return sorted({*commands(), *rpcs} - timed - excused)


def measure(group, scale, open_browser, scratch):
    # The harness prints what each program wrote.
    with contextlib.redirect_stdout(None), contextlib.ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=scratch)))
        stage = Stage(Programs(folder, folder, cleanup), open_browser, scale, scratch)
        group(stage)
        return stage.costs


def milliseconds(seconds):
    return f"{1000 * seconds:,.{1 if seconds < 0.01 else 0}f}"


def main():
    parser = argparse.ArgumentParser(prog="./dev bench-wide")
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(GROUPS))
    chosen = parser.parse_args().groups
    if unknown := set(chosen) - set(GROUPS):
        parser.error(f"no group is called {min(unknown)}; choose from {', '.join(GROUPS)}")

    rows = []
    with contextlib.ExitStack() as cleanup:
        # Not under /tmp, which may be memory, where a sync is free.
        scratch = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=BIN.parent)))

        @functools.cache
        def open_browser():
            browser = Browser()
            cleanup.callback(browser.driver.quit)
            return browser

        for name in chosen or GROUPS:
            usual, large = (measure(GROUPS[name], s, open_browser, scratch) for s in (1, 10))
            print(f"\n| {name}, in ms | Usual | Large | CPU, usual | CPU, large |\n{'|---' * 5}|")
            for row in usual:
                figures = [f for pair in zip(usual[row], large[row], strict=True) for f in pair]
                print(f"| {row} | {' | '.join(map(milliseconds, figures))} |", flush=True)
            rows += usual
    if not chosen and (missing := untimed(rows)):
        raise SystemExit(f"These need a row in wide_groups.py, or a reason: {', '.join(missing)}")


if __name__ == "__main__":
    main()
