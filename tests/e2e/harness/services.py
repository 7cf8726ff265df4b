"""The registry and the match service, each a process of its own."""

import secrets
import time
import urllib.error
import urllib.request

import grpc

from harness import BIN
from harness.calls import CHANNEL_OPTIONS, Caller
from harness.seasons import QUICK_SEASON, Season, merged
from harness.waiting import PATIENCE

ADMIN_TOKEN = secrets.token_hex(32)
HOST_TOKEN = secrets.token_hex(32)
RUNNER_TOKEN = secrets.token_hex(32)


class Service:
    """A server that is ready once made, and that `start` brings back on the same address."""

    def __init__(self, programs, program, flags, env):
        self.address = f"127.0.0.1:{programs.reserve_port()}"
        self._programs = programs
        self._command = [BIN / program, "--listen", self.address, *flags]
        self._env = env
        self.anyone = Caller(self.address)
        self.start()

    def start(self):
        self.process = self._programs.start(*self._command, env=self._env)
        self.process.wait_for(f"listening on {self.address}")

    def stop(self):
        assert self.process.stop() == 0

    def kill(self):
        self.process.kill()
        self.process.close()

    def caller(self, token):
        return Caller(self.address, token)


class Registry(Service):
    """`anyone`, `admin`, `host` and `runner` call it in those roles."""

    def __init__(self, programs, database, *flags):
        env = {
            "DARKFOREST_DATABASE": database,
            "DARKFOREST_ADMIN_TOKEN": ADMIN_TOKEN,
            "DARKFOREST_HOST_TOKEN": HOST_TOKEN,
            "DARKFOREST_RUNNER_TOKEN": RUNNER_TOKEN,
        }
        super().__init__(programs, "darkforest-registry", flags, env)
        self.admin = self.caller(ADMIN_TOKEN)
        self.host = self.caller(HOST_TOKEN)
        self.runner = self.caller(RUNNER_TOKEN)

    def create_season(self, **settings):
        """Lays SeasonSettings' fields over QUICK_SEASON's. It starts at once unless told."""
        settings = merged(QUICK_SEASON | {"start": int(time.time())}, settings)
        created = self.admin.CreateSeason(settings=settings, request_id=secrets.token_hex(8))
        return Season(self, created.season.id)


class WatchedRegistry(Registry):
    """One with an operations port."""

    def __init__(self, programs, database, *flags):
        self._ops = f"127.0.0.1:{programs.reserve_port()}"
        super().__init__(programs, database, "--ops-listen", self._ops, *flags)
        self.channel = grpc.insecure_channel(self.address, CHANNEL_OPTIONS)

    def get(self, path):
        """The status and body of a page on the operations port."""
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(f"http://{self._ops}{path}", timeout=PATIENCE) as page:
                return page.status, page.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def health(self):
        return self.channel.unary_unary("/grpc.health.v1.Health/Check")(b"", timeout=PATIENCE)


class MatchService(Service):
    """Hosts the registry's matches. With None for a registry it serves only practice."""

    def __init__(self, programs, registry, *flags):
        source = ["--registry", registry.address] if registry else ["--practice-only"]
        env = {"DARKFOREST_HOST_TOKEN": HOST_TOKEN}
        super().__init__(programs, "darkforest-match", [*source, *flags], env)
