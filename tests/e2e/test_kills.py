"""SIGKILL, at any moment. DARKFOREST_KILLS says how often a registry is killed under load."""

import collections
import contextlib
import itertools
import os
import random
import secrets
import time

import grpc

from harness.load import repeating
from harness.runners import COUNTING_BOT, SUBMITTED, Runner, enter_bots, python_bot
from harness.seasons import MEADOW, Seat
from harness.services import ADMIN_TOKEN, Registry
from harness.time_limit import restart_clock
from harness.waiting import wait_until

KILLS = int(os.environ.get("DARKFOREST_KILLS", "10"))
# After that its match waits for a lease to lapse, so the match service is killed less often.
KILLS_PER_MATCH_SERVICE = 25
KILLS_PER_RUNNER = 5
NOT_ROLLED = object()


class Load:
    """Writes of each kind, each repeated until it is acknowledged, and what was acknowledged."""

    def __init__(self, season, replicas):
        self.season = season
        self._replicas = replicas
        self._numbers = itertools.count()
        self.addresses = {}
        self.fundings = []
        self.check_ins = []
        self.versions = []
        # By match and tick, the chain that a view said was stored.
        self.chains = collections.defaultdict(dict)

    def _insisting(self, token):
        callers = [replica.caller(token) for replica in self._replicas]

        def insist(rpc, **fields):
            def attempt():
                time.sleep(random.uniform(0, 0.02))
                try:
                    return getattr(random.choice(callers), rpc)(season=self.season.id, **fields)
                except grpc.RpcError as error:
                    # The one answer that a restart makes final.
                    return error.details().startswith("wrong_nonce") and NOT_ROLLED

            return wait_until(attempt)

        return insist

    def registering(self):
        insist = self._insisting(None)

        def step():
            name = f"guest {next(self._numbers)}"
            reply = insist("Register", name=name, token=secrets.token_hex(32))
            self.addresses[name] = reply.player.address

        return step

    def funding(self):
        insist = self._insisting(ADMIN_TOKEN)

        def step():
            request_id = secrets.token_hex(8)
            insist("FundTreasury", amount=1, request_id=request_id)
            self.fundings.append(request_id)

        return step

    def checking_in(self, player):
        insist = self._insisting(player.token)

        def step():
            reply = insist("CheckIn", nonce=insist("GetPlayer").player.nonce)
            if reply is not NOT_ROLLED:
                self.check_ins.append(reply.check_in)

        return step

    def submitting(self, player):
        insist = self._insisting(player.token)

        def step():
            files = python_bot(f"{COUNTING_BOT}# {len(self.versions)}")
            version = insist("Submit", files=files).version
            self.versions.append(version.hash)
            # A runner that was killed leaves its check to be taken up later.
            wait_until(lambda: insist("GetPlayer").player.version == version.number)

        return step

    def playing(self, player):
        def step():
            with contextlib.suppress(grpc.RpcError):
                seat = Seat(player.token, list(player.AwaitSeat())[-1].seat)
                stored = self.chains[seat.assignment.match]
                for message in seat.stream.call:
                    if message.HasField("view"):
                        tick, chain = message.view.tick, message.view.last_chain
                        assert stored.setdefault(tick - 1, chain) == chain
                        seat.send(tick, random.choice(["tu", "tr", "td", "tl"]))

        return step

    def progress(self):
        ticks = sum(len(stored) for stored in list(self.chains.values()))
        return len(self.addresses), len(self.fundings), len(self.check_ins), ticks


def test_every_acknowledged_write_outlives_the_kills_once(
    registry, match_service, database_kind, database, programs, cli
):
    replicas = [registry, *([Registry(programs, database)] if database_kind != "sqlite" else [])]
    season = registry.create_season(matches=MEADOW | {"ticks": 100, "min_players": 1})
    players = [season.register(f"player {n}") for n in range(3)]
    load = Load(season, replicas)
    steps = [load.registering(), load.funding(), load.playing(players[0])]
    runner = Runner(programs, registry)
    ladder = registry.create_season(**SUBMITTED, matches=MEADOW | {"ticks": 100})
    enter_bots(ladder, 2)
    author = ladder.register("tinkerer")
    ladder_load = Load(ladder, replicas)
    steps.append(ladder_load.submitting(author))

    with repeating(*steps, *map(load.checking_in, players)) as check:

        def await_writes_of_each_kind():
            before = load.progress()
            wait_until(lambda: check() or all(map(int.__gt__, load.progress(), before)))

        for kill in range(KILLS):
            restart_clock()
            victims = [random.choice(replicas)]
            victims += [runner] * (kill % KILLS_PER_RUNNER == 2)
            victims += [match_service] * (kill % KILLS_PER_MATCH_SERVICE == 1)
            await_writes_of_each_kind()
            time.sleep(random.uniform(0, 0.1))
            for victim in victims:
                victim.kill()
                victim.start()
        await_writes_of_each_kind()
        wait_until(lambda: season.matches(state="MATCH_STATE_SCORED"))
        wait_until(lambda: author.show().matches)

    restart_clock(KILLS)
    log = season.events()
    guests = [e.registered for e in log if e.registered.name.startswith("guest")]
    assert [(guest.name, guest.address) for guest in guests] == list(load.addresses.items())
    assert [e.request_id for e in log if e.HasField("treasury_funded")] == load.fundings
    rolled = [e.checked_in for e in log if e.HasField("checked_in")]
    assert sorted(map(str, rolled)) == sorted(map(str, load.check_ins))

    assert [version.hash for version in author.ListVersions().versions] == ladder_load.versions
    assert not any(any(match.missed_ticks) for match in ladder.matches(page_size=1000))
    cli.using(ladder.env)("export", "season", "-o", "ladder.export")
    cli("audit", "ladder.export")

    cli = cli.using(season.env)
    scored = [e.match_scored.match for e in log if e.HasField("match_scored")]
    assert len(set(scored)) == len(scored)
    for match in scored:
        cli("replay", "get", match, "-o", f"{match}.replay")
        ticks = cli.json("replay", "export", f"{match}.replay")["ticks"]
        replayed = {n: "".join(a["chain"] for a in tick["actions"]) for n, tick in enumerate(ticks)}
        assert load.chains[match].items() <= (replayed | {-1: ""}).items()
    cli("export", "season", "-o", "season.export")
    cli("audit", "season.export")
    print(f"{KILLS} kills; registrations, fundings, check-ins and ticks: {load.progress()}")


def test_a_match_that_brings_down_its_hosts_is_voided_and_the_season_goes_on(
    registry, match_service
):
    season = registry.create_season(matches=MEADOW | {"ticks": 1, "min_players": 1})
    alice = season.register("alice")
    crashes = 0
    while (seat := alice.play_until(0)).assignment.match == 1:
        crashes += 1
        assert crashes <= 3
        match_service.kill()
        match_service.start()

    (voided,) = season.events("match_voided")
    assert (voided.match, "three match services" in voided.reason) == (1, True)
    seat.send(0, "tu")
    season.await_scored(2)
