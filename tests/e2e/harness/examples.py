"""The example bot in Python, as a player for any test."""

import sys

from harness import ROOT, STUBS

EXAMPLES = ROOT / "clients/examples"


def start_example_bot(programs, env):
    """`env` is a Player's, or a Season's for a guest."""
    return programs.start(
        sys.executable, EXAMPLES / "python/bot.py", env=env | {"PYTHONPATH": STUBS}
    )
