"""300 bots play on the production overlay while every part of it is restarted and killed."""

import collections
import contextlib
import json
import re
import secrets
import threading
import time

import grpc

from darkforest.v1.registry_service_pb2 import MATCH_STATE_RUNNING, MATCH_STATE_SCORED
from harness.calls import Caller
from harness.guide import guides_block
from harness.time_limit import restart_clock
from harness.waiting import wait_until
from pods import Cluster
from postgres import Postgres

BOTS = 300
TICKS = 40
TICK_SECONDS = 0.5
# Nobody can die, so every match runs all its ticks with all its bots.
MATCHES = {
    "lockstep": False,
    "tick_ms": int(TICK_SECONDS * 1000),
    "ticks": TICKS,
    "min_players": BOTS,
    "player": {"punch_damage": 0},
    "items": {"flag": {"count": 200}, "foil": {"percent": 0}}
    | {item: {"count": 0} for item in ("usp", "ak47", "awp", "droplet", "mine")},
}


class Stopwatch:
    """Watches every match as a spectator would, following it from host to host."""

    def __init__(self, cluster, season):
        self._cluster = cluster
        self._season = season
        self._ticked_at = {}
        self._over = threading.Event()
        self._delays = []
        cluster.programs.cleanup.callback(self._over.set)

    def longest_pause(self, fault):
        """Calls `fault`, waits until every match has gone on, and returns the longest hold-up."""
        self._await_ticks()
        self._delays.clear()
        fault()
        self._await_ticks()
        return max([0, *self._delays])

    def _await_ticks(self):
        """Twice, since a tick that was already on its way says nothing."""
        for _ in range(2):
            since = time.monotonic()
            wait_until(lambda since=since: self._all_ticked(since))

    def _all_ticked(self, since):
        with contextlib.suppress(grpc.RpcError):
            running = [match.number for match in self._season.matches(state=MATCH_STATE_RUNNING)]
            for number in set(running) - set(self._ticked_at):
                self._ticked_at[number] = 0
                threading.Thread(target=self._follow, args=[number], daemon=True).start()
            return running and all(self._ticked_at[n] > since for n in running)
        return False

    def _follow(self, number):
        last = None
        while not self._over.wait(0.1):
            with contextlib.suppress(grpc.RpcError):
                (match,) = self._season.matches(match=number)
                if match.state != MATCH_STATE_RUNNING:
                    return
                if not match.address:
                    continue
                # A dead host must not be waited for.
                host = Caller(match.address, None, self._cluster.authority, wait_for_ready=False)
                for message in host.Watch(season=self._season.id, match=number):
                    if not message.HasField("progress") or message.progress.tick == last:
                        continue
                    tick, now = message.progress.tick, time.monotonic()
                    if last is not None:
                        due = self._ticked_at[number] + (tick - last) * TICK_SECONDS
                        self._delays.append(now - due)
                    last, self._ticked_at[number] = tick, now


class Databases:
    """A primary and two synchronous standbys, as in the operator's guide."""

    def __init__(self, programs):
        def start(**options):
            return programs.cleanup.enter_context(Postgres(programs.reserve_port(), **options))

        password = secrets.token_hex(16)
        self.primary = start()
        self.primary.sql(f"CREATE ROLE darkforest LOGIN PASSWORD '{password}'")
        self.primary.sql("CREATE DATABASE darkforest OWNER darkforest")
        for setting, value in re.findall(r"^(\w+) = '(.*)'", guides_block("ini"), re.M):
            self.primary.configure(setting, value)
        self.standbys = [start(primary=self.primary, name=name) for name in ("db2", "db3")]
        hosts = ",".join(f"127.0.0.1:{server.port}" for server in (self.primary, *self.standbys))
        self.url = f"postgresql://darkforest:{password}@{hosts}/darkforest?sslmode=disable"

    def crash_and_restart(self):
        self.primary.stop("immediate")
        self.primary.start()

    def fail_over(self):
        self.primary.stop("immediate")
        received = "SELECT pg_last_wal_receive_lsn() - '0/0'"
        behind, ahead = sorted(self.standbys, key=lambda standby: int(standby.sql(received)))
        ahead.sql("SELECT pg_promote()")
        behind.follow(ahead)


def connected_bots(cluster):
    hosts = [pod for pod in cluster.of_app("match") if pod.process.running]
    return sum(pod.metric('darkforest_seats{state="connected"}') for pod in hosts)


def faults(cluster, databases):
    """Yields the name of each fault and what causes it, and repairs it before the next."""

    def restart(pod):
        pod.start()
        pod.await_probes()

    for name, pod in cluster.pods.items():
        yield f"SIGTERM of {name}", pod.process.stop
        assert pod.process.wait() == 0
        restart(pod)

    busiest = max(cluster.of_app("match"), key=lambda pod: pod.metric("darkforest_matches"))
    for pod in (busiest, *cluster.of_app("registry"), cluster.pods["web-0"]):
        yield f"SIGKILL of {pod.spec.name}", pod.process.kill
        restart(pod)

    yield "a crash and restart of PostgreSQL", databases.crash_and_restart
    yield "a failover to a standby", databases.fail_over


def test_no_match_is_lost_and_no_point_counts_twice(programs, report):
    databases = Databases(programs)
    cluster = Cluster(programs, "production", databases.url)
    assert [len(cluster.of_app(app)) for app in ("registry", "match")] == [2, 3]
    season = cluster.create_season(matches=MATCHES)
    bots = cluster.cli.start("load", "play", "--bots", BOTS, "--for", "15m", "--json")

    stopwatch = Stopwatch(cluster, season)
    for name, fault in faults(cluster, databases):
        restart_clock()
        report(f"{name} paused a match for at most {stopwatch.longest_pause(fault):.1f} s")
        wait_until(lambda: connected_bots(cluster) == BOTS)

    restart_clock()
    cluster.admin.HoldRounds(season=season.id, paused=True)
    wait_until(lambda: not season.matches(state=MATCH_STATE_RUNNING))
    assert bots.stop() == 0
    assert json.loads(bots.stdout)["reconnections"] > 0

    matches = season.matches(page_size=1000)
    assert {(match.state, match.result.ticks) for match in matches} == {(MATCH_STATE_SCORED, TICKS)}
    # A replica that found any write missing would have recorded this.
    assert not season.events("restored")
    scored = season.events("match_scored")
    assert sorted(event.match for event in scored) == list(range(1, len(matches) + 1))
    awarded = collections.Counter()
    for event in scored:
        awarded.update({award.name: award.points for award in event.awards})
    players = [line.player for line in cluster.anyone.ListStandings(page_size=1000).standings]
    assert len(players) == BOTS
    assert awarded.total() > 0
    assert awarded == collections.Counter({player.name: player.points for player in players})

    cluster.cli("export", "season", "-o", "season.export")
    cluster.cli("audit", "season.export")
    report(f"{len(matches)} matches were scored, for {awarded.total()} points")
