"""A freeze, against every RPC and web route that anyone but the admin can reach."""

import re
import secrets
import time

import grpc
import pytest
from google.protobuf.json_format import MessageToDict

from darkforest.v1 import match_service_pb2, registry_service_pb2, submission_service_pb2
from harness import ROOT
from harness.calls import Caller, refused
from harness.seasons import MEADOW, walk_in_circles
from harness.services import ADMIN_TOKEN, HOST_TOKEN, RUNNER_TOKEN
from harness.stand_ins import Ctfd
from harness.submissions import submit_and_pass
from harness.waiting import wait_until
from harness.web import issue_spectator_token

pytestmark = pytest.mark.one_database

NAMES = ("ann", "bob", "cat")
# A player who never plays, and so has no results of their own to be told.
EVE = {"name": "eve", "token": secrets.token_hex(32)}
EACH_PLAYER = [{"player": name} for name in (*NAMES, "eve", "dan", "")]

# Requests whose answers must not change in a freeze. A new RPC or route fails a test here until it
# has some, or a reason to have none. test_roles.py shows that the other services are closed.
RPC_PROBES = {
    "Register": [EVE],
    "CheckIn": [{"nonce": 0}],
    "GetPlayer": EACH_PLAYER,
    "GetSeason": [{}],
    "ListSeasons": [{}],
    "ListStandings": [{"ranking": ranking} for ranking in registry_service_pb2.Ranking.values()],
    "ListMatches": [*EACH_PLAYER, {"match": 3}, {"state": "MATCH_STATE_SCORED"}],
    "GetReplay": [{"match": match} for match in range(4)],
    "Heartbeat": [{}],
    "DisqualifyInactivePlayer": EACH_PLAYER,
    "WatchEvents": [{}, {"as_stored": True}, {"after_event": 20}],
    "ListVersions": EACH_PLAYER,
    "GetVersion": EACH_PLAYER,
    "GetBotLog": EACH_PLAYER,
    "Submit": "tells only of the caller's version",
    "ListLanguages": "knows no season",
    "Watch": "has a test of its own",
    "AwaitSeat": "gives only the caller's seat",
    "Play": "shows only the caller's seat",
    "Practice": "reads no season's results",
}
MATCHES = [f"/api/seasons/1/matches/{match}" for match in (1, 2, 3)]
# By each route's pattern, as its source spells it.
ROUTE_PROBES = {
    '"GET /api/seasons"': ["/api/seasons"],
    "season": ["/api/seasons/1"],
    'season + "/standings"': ["/api/seasons/1/standings"],
    'season + "/history"': [f"/api/seasons/1/history?player={number}" for number in range(6)],
    'season + "/ctftime"': ["/api/seasons/1/ctftime"],
    'season + "/player"': [f"/api/seasons/1/player?player={name}" for name in ("", *NAMES)],
    'season + "/versions"': [f"/api/seasons/1/versions?player={name}" for name in ("", *NAMES)],
    'season + "/version"': "passes on GetVersion's reply, which is about the caller alone",
    'season + "/matches/{match}/log"': "passes on GetBotLog's reply, which is the caller's own",
    'season + "/matches"': ["/api/seasons/1/matches", "/api/seasons/1/matches?player=ann"],
    "match": MATCHES,
    'match + "/replay"': [f"{match}/replay" for match in MATCHES],
    'pattern + "/header"': [f"{match}/replay/header" for match in MATCHES],
    'pattern + "/frames"': [f"{match}/replay/frames?count=20" for match in MATCHES],
    'pattern + "/retelling"': [f"{match}/replay/retelling?tick=1" for match in MATCHES],
    'season + "/live"': "is a stream, whose first overview is compared",
    'match + "/live"': "has a test of its own",
    'post + "/register"': "passes on Register's reply",
    'post + "/check-in"': "passes on CheckIn's refusal",
    'post + "/submit"': "passes on Submit's reply",
    'post + "/upload"': "passes on Submit's reply",
    '"GET /api/languages"': "knows no season",
    '"GET /api/site"': "knows no season",
    '"GET /certificate.pem"': "knows no season",
}
# What a freeze lets through. None of it is a result.
MOVING = {"now", "now_ms", "announcements", "state", "ended_at", "paused", "settings"}


def test_every_public_rpc_and_route_has_been_thought_about():
    modules = (registry_service_pb2, match_service_pb2, submission_service_pb2)
    services = [s for module in modules for s in module.DESCRIPTOR.services_by_name.values()]
    assert {method.name for service in services for method in service.methods} == set(RPC_PROBES)

    source = "".join(path.read_text() for path in (ROOT / "tools/web").glob("*.cc"))
    patterns = re.findall(r'\{((?:\w+ \+ )?"[^"]*"|\w+),\s+(?:Lane::k\w+|lane),', source)
    assert set(patterns) == set(ROUTE_PROBES)


def still(value):
    """JSON without what may move in a freeze: the clock, and a few fields of a season."""
    if isinstance(value, list):
        return [still(item) for item in value]
    if not isinstance(value, dict):
        return value
    moving = MOVING if "rules_version" in value else {"now_ms"}
    if value.get("name") == "eve":
        moving = {"survived_seconds"}  # Her own, which she is shown as it is now.
    return {key: still(item) for key, item in value.items() if key not in moving}


def rpc_answer(caller, rpc, fields):
    try:
        reply = getattr(caller, rpc)(**fields)
        replies = list(reply) if hasattr(reply, "__next__") else [reply]
    except grpc.RpcError as error:
        return error.details()
    return still([MessageToDict(each, preserving_proto_field_name=True) for each in replies])


def route_answer(web, path, token):
    reply = web.ask(path, token=token)
    return still(reply.json()) if "json" in reply.headers["Content-Type"] else reply.body


def all_that_is_shown(registry, web, tokens):
    shown = {}
    for who, token in tokens.items():
        caller = registry.caller(token)
        for rpc, probes in RPC_PROBES.items():
            for fields in probes if isinstance(probes, list) else []:
                shown[who, rpc, str(fields)] = rpc_answer(caller, rpc, fields)
        for paths in ROUTE_PROBES.values():
            for path in paths if isinstance(paths, list) else []:
                shown[who, path] = route_answer(web, path, token)
    return shown


def overview(web, wanted=lambda season: True):
    viewer = web.follow("/api/seasons/1/live")
    found = viewer.next("overview", lambda message: wanted(message["season"]))
    viewer.close()
    return found


def create_contest(registry, **settings):
    """Its freeze is half an hour away, and its rounds open only for `open_round`."""
    end = int(time.time()) + 3600
    matches = MEADOW | {"min_players": 3, "live_board": "LIVE_BOARD_PUBLIC"}
    return registry.create_season(
        mode="MODE_ARENA_ONLY", end=end, freeze_seconds=1800, matches=matches, **settings
    )


def freeze_now(season):
    season.update(freeze_seconds=7200)


def open_round(season, players):
    admin = season.registry.admin
    admin.HoldRounds(paused=False)
    seats = season.seat(*players)
    admin.HoldRounds(paused=True)
    return seats


def finish(season, seats):
    """Plays the match out, and returns it as the admin sees it."""
    walk_in_circles(seats)
    wanted = {"match": seats[0].assignment.match, "state": "MATCH_STATE_SCORED"}
    return wait_until(lambda: season.registry.admin.ListMatches(**wanted).matches)[0]


def test_nothing_that_the_public_can_read_moves(registry, match_service, web, user_cli, admin_cli):
    season = create_contest(registry, bots="BOTS_EITHER")
    players = [season.register(name) for name in NAMES]
    registry.anyone.Register(**EVE)
    tokens = {"none": None, "host": HOST_TOKEN, "runner": RUNNER_TOKEN, "eve": EVE["token"]}
    tokens["spectator"] = issue_spectator_token(season)
    finish(season, open_round(season, players))
    seats = open_round(season, players)
    follower = registry.anyone.WatchEvents(follow=True)
    freeze_now(season)
    before = all_that_is_shown(registry, web, tokens)
    first_overview = overview(web)

    finish(season, seats)
    finish(season, open_round(season, players))
    submit_and_pass(registry, players[0], b"a new bot")
    user_cli("register", "dan")
    admin_cli("adjust", "bob", "--points=500", "--reason", "a bounty")
    admin_cli("match", "void", "1", "--reason", "spoilt")
    admin_cli("ban", "cat", "--reason", "cheated")
    admin_cli("season", "extend", "3h")
    admin_cli("announce", "Lunch is here")
    admin_cli("season", "end")
    # The admin's reads fill the web server's caches.
    whole = all_that_is_shown(registry, web, {"admin": ADMIN_TOKEN})
    assert whole["admin", f"{MATCHES[2]}/replay/frames?count=20"]["frames"]
    assert registry.admin.GetSeason().season.winner == "bob"

    for probe, answer in all_that_is_shown(registry, web, tokens).items():
        assert answer == before[probe], probe
    last = overview(web, lambda shown: shown["state"] == "SEASON_STATE_ENDED")
    assert "Lunch is here" in str(last["season"]["announcements"])
    assert still(last) == still(first_overview)
    assert "Lunch is here" in user_cli("events")
    with refused("ended"):
        list(players[0].AwaitSeat())

    user_cli("export", "season", "-o", "public.export")
    admin_cli("export", "season", "-o", "whole.export")
    home = ("--receipts", ".")
    public = user_cli.json("audit", "public.export", *home)
    assert (public["matches_rerun"], int(public["receipts_after_freeze"]) > 0) == (1, True)
    assert user_cli.json("audit", "whole.export", *home)["season"]["winner"] == "bob"

    # One who has followed since before the freeze gets what follows it only now.
    followed = (event for run in follower for event in run.events)
    frozen = next(event for event in followed if event.HasField("results_frozen"))
    admin_cli("season", "finalise")
    assert next(followed).number == frozen.number + 1
    assert (season.show().winner, season.show().frozen_at) == ("bob", 0)
    assert len(season.matches()) == 3
    follower.cancel()


def test_a_follower_is_sent_nothing_past_the_freeze(registry):
    season = create_contest(registry)
    follower = registry.anyone.WatchEvents(follow=True)
    admin = (e for run in registry.admin.WatchEvents(follow=True) for e in run.events)
    next(follower)
    freeze_now(season)
    season.register("dan")
    next(event for event in admin if event.HasField("registered"))
    registry.stop()
    events = []
    with pytest.raises(grpc.RpcError):
        events.extend(event for run in follower for event in run.events)
    assert events[-1].HasField("results_frozen")


def test_only_the_admin_watches_on(registry, match_service, web):
    season = create_contest(registry)
    season.update(matches={"live_board": "LIVE_BOARD_SPECTATORS"})
    spectator = issue_spectator_token(season)
    seats = open_round(season, [season.register(name) for name in NAMES])
    tokens = (ADMIN_TOKEN, spectator, None)
    watches = [Caller(match_service.address, token).Watch(season=1, match=1) for token in tokens]
    viewers = [web.follow(f"{MATCHES[0]}/live", token) for token in tokens]
    for watch, viewer in zip(watches, viewers, strict=True):
        assert next(watch).HasField("opened")
        viewer.next("opened")

    freeze_now(season)
    finish(season, seats)
    assert list(watches[0])[-1].HasField("result")
    assert viewers[0].next("ended")["awards"]
    for watch, viewer in zip(watches[1:], viewers[1:], strict=True):
        with refused("results_frozen"):
            for message in watch:
                assert (message.frame.tick, message.HasField("result")) == (0, False)
        for kind, message in viewer:
            assert (kind == "ended", message.get("tick", 0)) == (False, 0)
            if "results_frozen" in str(message):
                break
        else:
            pytest.fail("the viewer was not told why nothing comes")
    for viewer in viewers:
        viewer.close()


def test_a_player_sees_their_own_results_and_no_others(registry, match_service, user_cli):
    season = create_contest(registry)
    players = [season.register(name) for name in NAMES]
    freeze_now(season)
    match = finish(season, open_round(season, players))

    for rank, player in enumerate(players, 1):
        seat = [seat.name for seat in match.seats].index(player.name)
        score = match.result.seats[seat].score
        status = player.GetPlayer()
        assert (status.player.points, status.player.matches, status.rank) == (score, 1, rank)
        [own] = player.ListMatches(player=player.name).matches
        assert [each.name for each in own.seats if each.name] == [player.name]
        assert sum(each.score for each in own.result.seats) == own.result.seats[seat].score == score
        assert {award.name for award in own.awards} <= {player.name}
        with refused("results_frozen"):
            player.GetReplay(match=1)
    assert len(user_cli.using(players[0].env).json("matches", "--mine")["matches"]) == 1
    late = season.register("dan").GetPlayer()
    assert (late.player.name, late.rank) == ("dan", 0)
    registry.admin.BanPlayer(season=season.id, player=players[0].name, reason="fed flags")
    assert "You were banned: fed flags" in user_cli.using(players[0].env)("status")
    assert "banned" not in user_cli.using(players[1].env)("status", players[0].name)


def test_ctfd_gets_the_frozen_table_even_from_the_admin(registry, match_service, admin_cli):
    with Ctfd(teams=False) as ctfd:
        season = create_contest(registry, registration="REGISTRATION_CTFD", ctfd_url=ctfd.url)
        players = [season.register("", ctfd_token=ctfd.add_user(name)) for name in NAMES]
        organiser = admin_cli.using(DARKFOREST_CTFD_TOKEN=ctfd.admin_token)
        freeze_now(season)
        match = finish(season, open_round(season, players))
        organiser("season", "end")
        organiser("export", "ctfd")
        assert ctfd.scores() == {}

        organiser("season", "finalise")
        organiser("export", "ctfd")
        assert ctfd.scores() == {award.name: award.points for award in match.awards} != {}


def test_the_page_says_so_and_names_no_winner(registry, match_service, web, browser):
    season = create_contest(registry)
    players = [season.register(name) for name in NAMES]
    seats = open_round(season, players)
    browser.open(web.port, "/season/1/screen")
    browser.find(".caption", "Match 1")
    freeze_now(season)
    finish(season, seats)
    browser.find(".winner", "Results are frozen")
    browser.find(".show", "The forest is quiet")
    browser.open(web.port, "/season/1/players/1")
    browser.find(".played .badge", "Frozen")
    browser.open(web.port, "/season/1/match/2")
    browser.find(".notice", "Match 2 is hidden")
    registry.admin.EndSeason()
    browser.open(web.port, "/season/1")
    browser.find(".badge", "Ended")
    browser.find(".winner", "Results are frozen")
    registry.admin.FinaliseSeason()
    browser.find(".winner", "wins")
