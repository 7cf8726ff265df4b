"""Where one of wide.py's groups runs, at one size: its programs, its season and its stopwatch."""

import contextlib
import os
import resource
import secrets
import select
import shutil
import time
from typing import NamedTuple

from harness import BUILD
from harness.cli import Cli
from harness.seasons import Player, Season
from harness.services import ADMIN_TOKEN, Registry
from harness.web import Web

# So that no limit on one address slows the calls.
TRUSTED = ("--trusted-proxy", "127.0.0.1")
# The players and matches of each kind of season, at the usual size.
SEASONS = {"contest": (5_000, 1_000), "ladder": (500, 10_000)}
READS_TIMED = 20
LONGEST_SECONDS = 300


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float


class Stage:
    """Each method that times something adds a row to `costs`. A `scale` of 1 is the usual size."""

    def __init__(self, programs, open_browser, scale, seasons_folder):
        self.programs = programs
        self.scale = scale
        self.costs = {}
        self.cli = Cli(programs)
        self._open_browser = open_browser
        self._seasons_folder = seasons_folder
        self._servers = []

    @property
    def browser(self):
        return self._open_browser()

    def serve(self, kind):
        """Starts a registry on a copy of a season that played_season.h wrote."""
        self.players, self.matches = (self.scale * count for count in SEASONS[kind])
        original = self._seasons_folder / f"{kind}-{self.scale}.db"
        if not original.exists():
            writer = BUILD / "tests/darkforest-bench"
            sizes = (self.players, self.matches)
            self.programs.run(writer, f"--{kind}", original, *sizes, patience=LONGEST_SECONDS)
        shutil.copy(original, self.programs.folder / "registry.db")
        # Or the first commit would wait for the copy to reach the disk.
        os.sync()
        self.registry = Registry(self.programs, "registry.db", *TRUSTED)
        self._servers.append(self.registry.process)
        self.season = Season(self.registry, 1)
        self.cli = self.cli.using(self.season.env, DARKFOREST_TOKEN=ADMIN_TOKEN)
        token = secrets.token_hex(32)
        self.registry.admin.ResetToken(season=1, player="player 1", token=token)
        self.player = Player(self.season, "player 1", token)

    def serve_web(self):
        self.web = Web(Cli(self.programs), self.programs, self.registry)
        self._servers.append(self.web.process)

    @contextlib.contextmanager
    def timing(self, name, times=1):
        """The block does the same thing so many `times`, and the row is their mean."""
        assert name not in self.costs, f"two rows are called {name}"
        cpu, began = self._cpu_seconds(), time.perf_counter()
        yield
        seconds = time.perf_counter() - began
        self.costs[name] = Cost(seconds / times, (self._cpu_seconds() - cpu) / times)

    def command(self, name, *arguments, note="", cli=None, meanwhile=lambda: None):
        with self.timing(f"`darkforest {name}`{note}"):
            process = (cli or self.cli).start(*name.split(), *arguments)
            meanwhile()
            # The harness's own wait looks only now and then.
            with open(os.pidfd_open(process.pid)) as ending:
                select.select([ending], [], [], LONGEST_SECONDS)
            assert process.wait() == 0, process.stderr
        return process.stdout

    def write(self, caller, rpc, note="", times=1, **fields):
        with self.timing(f"`{rpc}`{note}", times):
            replies = [getattr(caller, rpc)(**fields) for _ in range(times)]
        return replies[-1]

    def read(self, caller, rpc, note="", **fields):
        return self.write(caller, rpc, note, READS_TIMED, **fields)

    def route(self, path, body=None, match=0):
        """Asks once, as the player. `match` takes the place of "N" in the path."""
        with self.timing(f"`{'GET' if body is None else 'POST'} {path}`"):
            reply = self.web.ask(path.replace("N", str(match)), body, self.player.token)
        assert reply.status == 200, reply.body
        return reply.body

    def follow(self, path, event, match=0):
        """The same for a stream, up to its first such event."""
        with self.timing(f"`GET {path}`"):
            viewer = self.web.follow(path.replace("N", str(match)))
            viewer.next(event)
        viewer.close()

    def page(self, name, route, content, port=None):
        browser = self.browser
        with self.timing(name):
            browser.open(port or self.web.port, route)
            browser.find(content)

    def restart(self, note=""):
        self.registry.stop()
        with self.timing(f"a restart{note}"):
            self.registry.start()
            self._servers.append(self.registry.process)
            self.season.show()

    def _cpu_seconds(self):
        """Of the programs that have ended, and the servers that have not."""
        # This is how Linux numbers the clock of another process's CPU time.
        clocks = [~server.pid << 3 | 2 for server in self._servers if server.running]
        ended = resource.getrusage(resource.RUSAGE_CHILDREN)
        return ended.ru_utime + ended.ru_stime + sum(map(time.clock_gettime, clocks))
