"""Runners, and bots for them to run."""

import re
import urllib.request

from harness import BIN
from harness.services import RUNNER_TOKEN
from harness.waiting import PATIENCE, wait_until

# Season settings under which no honest bot is over its time, even under a sanitizer.
SUBMITTED = {
    "mode": "MODE_ARENA_ONLY",
    "bots": "BOTS_SUBMITTED",
    "submissions": {"tick_cpu_ms": 1000},
}

# It loses any tick before which it has not been shown every view of the match.
COUNTING_BOT = """
import sys
for line in sys.stdin:
    kind, tick, *_ = line.split()
    if kind == "match":
        seen = 0
    if kind == "view":
        print(tick, "tu" if seen == int(tick) else "lost count", flush=True)
        seen += 1
"""


class Runner:
    """`darkforest runner`, which `start` brings back."""

    def __init__(self, programs, registry, *flags):
        self._ops = f"127.0.0.1:{programs.reserve_port()}"
        self._programs = programs
        self._flags = ["--registry", registry.address, "--ops-listen", self._ops, *flags]
        self.start()

    def start(self):
        env = {"DARKFOREST_RUNNER_TOKEN": RUNNER_TOKEN}
        self.process = self._programs.start(BIN / "darkforest", "runner", *self._flags, env=env)
        self.process.wait_for("running bots for")

    def kill(self):
        self.process.kill()
        self.process.close()

    def metric(self, name):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(f"http://{self._ops}/metrics", timeout=PATIENCE) as page:
            found = re.search(rf"^darkforest_runner_{name} (\S+)", page.read().decode(), re.M)
        return float(found[1])


def python_bot(source):
    """Its BotFiles."""
    files = {"bot.toml": 'run = "python3 -S bot.py"', "bot.py": source}
    return {"files": [{"path": path, "contents": text.encode()} for path, text in files.items()]}


def enter_bots(season, count, source=COUNTING_BOT):
    """Registers players, and returns them once this bot plays for each."""
    players = [season.register(f"author {n}") for n in range(count)]
    for player in players:
        player.Submit(files=python_bot(source))
    wait_until(lambda: all(player.show().version for player in players))
    return players
