"""standings, events, matches, replay get, season show and list, and heartbeat."""

import csv
import hashlib
import json
import signal

import pytest

from harness.waiting import wait_until


@pytest.fixture
def database_kind():
    """A client cannot tell which database is behind the registry."""
    return "sqlite"


@pytest.fixture
def cli(cli, registry):
    return cli.using(DARKFOREST_REGISTRY=registry.address)


def test_standings_keep_names_as_text_in_every_format(cli, registry):
    season = registry.create_season(mode="MODE_ARENA_ONLY")
    names = ["=1+1", "森林", 'a,"b"']
    for name in names:
        season.register(name)

    rows = list(csv.DictReader(cli("standings", "--format", "csv").splitlines()))
    assert [row["name"] for row in rows] == ["'=1+1", "森林", 'a,"b"']
    assert json.loads(cli("standings", "--format", "ctftime")) == {
        "standings": [{"pos": i + 1, "team": name, "score": 0} for i, name in enumerate(names)]
    }
    assert [line["player"]["name"] for line in cli.json("standings")["standings"]] == names
    # Each of the two characters fills two columns.
    table = cli("standings").replace("森林", "wide").splitlines()
    assert {line.index("active") for line in table[1:]} == {table[0].index("Status")}


def test_standings_are_read_to_the_last_page(cli, registry):
    season = registry.create_season(registration="REGISTRATION_OPEN")
    for number in range(1001):
        registry.admin.Register(season=season.id, name=f"player {number}")
    assert [line["rank"] for line in cli.json("standings")["standings"]] == list(range(1, 1002))
    assert cli("standings", "--limit", "2").endswith("and 999 more\n")


def test_one_of_several_seasons_is_chosen_by_number_or_name(cli, registry):
    registry.create_season(name="Spring")
    registry.create_season(name="Autumn")
    assert [season["id"] for season in cli.json("season", "list")["seasons"]] == [1, 2]
    assert "season" in cli.fails("season", "show")
    assert "2, Autumn" in cli("season", "show", "--season", "autumn")
    assert "1, Spring" in cli.using(DARKFOREST_SEASON=1)("season", "show")
    assert 'no season is called "Winter"' in cli.fails("season", "show", "--season", "Winter")


def test_heartbeat_covers_every_season_and_says_what_it_recorded(cli, registry):
    registry.create_season(name="Quiet")
    registry.create_season(
        name="Brief", check_in={"interval_seconds": 1, "grace_seconds": 0}
    ).register("alice")
    wait_until(lambda: "Brief: recorded 1 lapse; running, 0 of 1" in cli("heartbeat"))
    assert "Quiet: nothing was due" in cli("heartbeat")
    assert "Quiet" not in cli("heartbeat", "--season", "2")


def test_following_events_outlasts_a_crash_with_no_gap_or_repeat(cli, registry):
    season = registry.create_season()
    season.register("alice")
    follower = cli.start("events", "--follow", "--json")
    follower.wait_for("alice")
    registry.kill()
    registry.start()
    cli("register", "bob")
    follower.wait_for("bob")
    follower.signal(signal.SIGINT)
    assert follower.wait() == 0
    numbers = [int(json.loads(line)["number"]) for line in follower.stdout.splitlines()]
    assert numbers == [1, 2, 3]
    assert cli("events", "--after", 2).endswith("bob joined\n")


@pytest.mark.usefixtures("match_service")
def test_a_finished_match_is_listed_and_its_replay_fetched(cli, registry, tmp_path):
    season = registry.create_season(matches={"ticks": 1, "min_players": 1})
    assert cli("matches") == "No matches yet.\n"
    cli.fails("replay", "get", "latest", "-o", "last.replay")
    assert not (tmp_path / "last.replay").exists()

    (seat,) = season.seat(season.register("alice"))
    seat.answer()
    season.await_scored()
    assert "scored" in cli("matches").splitlines()[-1]
    assert "Wrote match 1" in cli("replay", "get", "latest", "-o", "last.replay")
    digest = hashlib.sha256((tmp_path / "last.replay").read_bytes()).digest()
    assert digest == season.events("match_scored")[0].replay_hash
