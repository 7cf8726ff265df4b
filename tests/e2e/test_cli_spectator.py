"""standings, events, matches, replay get, season show and list, and heartbeat."""

import csv
import hashlib
import json
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from darkforest.v1.registry_service_pb2 import ListStandingsRequest
from harness.seasons import MEADOW
from harness.waiting import wait_until

pytestmark = pytest.mark.one_database


def test_standings_keep_names_as_text_in_every_format(user_cli, registry):
    season = registry.create_season(mode="MODE_ARENA_ONLY")
    names = ["=1+1", "森林", 'a,"b"']
    for name in names:
        season.register(name)

    rows = list(csv.DictReader(user_cli("standings", "--format", "csv").splitlines()))
    assert [row["name"] for row in rows] == ["'=1+1", "森林", 'a,"b"']
    for_excel = user_cli("standings", "--format", "excel")
    assert for_excel.startswith("\ufeffrank,")
    assert [row["name"] for row in csv.DictReader(for_excel.splitlines())] == [
        '="=1+1"',
        *names[1:],
    ]
    assert json.loads(user_cli("standings", "--format", "ctftime")) == {
        "standings": [{"pos": i + 1, "team": name, "score": 0} for i, name in enumerate(names)]
    }
    assert [line["player"]["name"] for line in user_cli.json("standings")["standings"]] == names
    # Each of the two characters fills two columns.
    table = user_cli("standings").replace("森林", "wide").splitlines()
    assert {line.index("active") for line in table[1:]} == {table[0].index("Status")}


def test_standings_are_read_to_the_last_page(user_cli, registry):
    season = registry.create_season(registration="REGISTRATION_OPEN")
    for number in range(1001):
        registry.admin.Register(season=season.id, name=f"player {number}")
    assert [line["rank"] for line in user_cli.json("standings")["standings"]] == list(
        range(1, 1002)
    )
    assert user_cli("standings", "--limit", "2").endswith("and 999 more\n")


@pytest.mark.parametrize(
    ("start_moves", "expected"), [(False, ["alice", "bob", "carol"]), (True, ["bob", "carol"])]
)
def test_standings_are_right_when_they_change_between_pages(
    user_cli, registry, start_moves, expected
):
    """A ban leaves the walk as it began. A new start moves the list, so it is read again."""
    start = int(time.time()) + 3600
    season = registry.create_season(start=start)
    for name in ("alice", "bob", "carol"):
        season.register(name)

    def one_line_at_a_time(request, context):
        request.page_size = 1
        fields = {field.name: value for field, value in request.ListFields()}
        try:
            page = registry.anyone.ListStandings(**fields)
        except grpc.RpcError as refusal:
            context.abort(refusal.code(), refusal.details())
        if page.standings[0].player.name == "alice":
            registry.admin.BanPlayer(player="alice")
            if start_moves:
                season.update(start=start + 1)
        return page.SerializeToString()

    handler = grpc.unary_unary_rpc_method_handler(
        one_line_at_a_time, ListStandingsRequest.FromString
    )
    show = grpc.unary_unary_rpc_method_handler(
        lambda *_: registry.anyone.GetSeason().SerializeToString()
    )
    service = grpc.method_handlers_generic_handler(
        "darkforest.v1.RegistryService", {"ListStandings": handler, "GetSeason": show}
    )
    front = grpc.server(ThreadPoolExecutor(1), [service])
    through_front = user_cli.using(
        DARKFOREST_REGISTRY=f"127.0.0.1:{front.add_insecure_port('127.0.0.1:0')}"
    )
    front.start()
    try:
        walked = json.loads(through_front("standings", "--by", "points", "--format", "ctftime"))
    finally:
        front.stop(0).wait()

    assert [(line["pos"], line["team"]) for line in walked["standings"]] == list(
        enumerate(expected, 1)
    )


def test_one_of_several_seasons_is_chosen_by_number_or_name(user_cli, registry):
    registry.create_season(name="Spring")
    registry.create_season(name="Autumn")
    assert [season["id"] for season in user_cli.json("season", "list")["seasons"]] == [1, 2]
    assert "season" in user_cli.fails("season", "show")
    assert "2, Autumn" in user_cli("season", "show", "--season", "autumn")
    assert "1, Spring" in user_cli.using(DARKFOREST_SEASON=1)("season", "show")
    assert 'no season is called "Winter"' in user_cli.fails("season", "show", "--season", "Winter")


def test_heartbeat_covers_every_season_and_says_what_it_recorded(user_cli, registry):
    registry.create_season(name="Quiet")
    registry.create_season(
        name="Brief", check_in={"interval_seconds": 1, "grace_seconds": 0}
    ).register("alice")
    wait_until(lambda: "Brief: recorded 1 lapse; running, 0 of 1" in user_cli("heartbeat"))
    assert "Quiet: nothing was due" in user_cli("heartbeat")
    assert "Quiet" not in user_cli("heartbeat", "--season", "2")


def test_following_events_outlasts_a_crash_with_no_gap_or_repeat(user_cli, registry):
    season = registry.create_season()
    season.register("alice")
    follower = user_cli.start("events", "--follow", "--json")
    follower.wait_for("alice")
    registry.kill()
    registry.start()
    user_cli("register", "bob")
    follower.wait_for("bob")
    follower.signal(signal.SIGINT)
    assert follower.wait() == 0
    numbers = [int(json.loads(line)["number"]) for line in follower.stdout.splitlines()]
    assert numbers == [1, 2, 3, 4]
    assert user_cli("events", "--after", 3).endswith("bob joined\n")


@pytest.mark.usefixtures("match_service")
def test_a_finished_match_is_listed_and_its_replay_fetched(user_cli, registry, tmp_path):
    season = registry.create_season(matches={"ticks": 1, "min_players": 1})
    assert user_cli("matches") == "No matches yet.\n"
    user_cli.fails("replay", "get", "latest", "-o", "last.replay")
    assert not (tmp_path / "last.replay").exists()

    (seat,) = season.seat(season.register("alice"))
    seat.answer()
    season.await_scored()
    assert "scored" in user_cli("matches").splitlines()[-1]
    assert "Wrote match 1" in user_cli("replay", "get", "latest", "-o", "last.replay")
    digest = hashlib.sha256((tmp_path / "last.replay").read_bytes()).digest()
    assert digest == season.events("match_scored")[0].replay_hash


def test_a_players_matches_show_their_fate_and_missed_ticks(user_cli, registry, match_service):
    field = {"map": "GGG\nGGG", "max_seats": 2, "ticks": 3, "tick_ms": 50, "lockstep": False}
    items = MEADOW["items"] | {"flag": {"count": 0}}
    season = registry.create_season(mode="MODE_ARENA_ONLY", matches=field | {"items": items})
    alice, bob, _ = (season.register(name) for name in ("alice", "bob", "carol"))
    season.seat(alice, bob)
    assert list(season.await_scored().missed_ticks) == [3, 3]

    mine = user_cli.using(alice.env)("matches", "--mine").splitlines()[-1].split()
    assert " ".join(mine) == "1 1 2 scored 0 3 alive at the end"
    assert user_cli("matches", "--player", "ALICE").splitlines()[-1].split() == mine
    assert user_cli("matches", "--player", "carol") == "No matches yet.\n"
    assert "unknown_player" in user_cli.fails("matches", "--player", "dave")
    assert "2 of 3" in user_cli("status", "bob")
