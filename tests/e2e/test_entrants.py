"""Who is in a season: finalists, players who are there or not, and invites."""

import sys

import pytest

from harness import ROOT
from harness.calls import refused
from harness.seasons import MEADOW, walk_in_circles
from harness.waiting import wait_until

FINAL = """
name = "Final"
mode = "arena_only"
start = "+0s"
registration = "open"
[matches]
lockstep = true
ticks = 5
round_break = "0s"
"""
WHO_AM_I = """
from darkforest import Player
print(*(p.status().season for p in (Player.find("bob"), Player.register("bob"))))
"""


@pytest.mark.one_database
def test_finalists_play_on_with_what_they_saved(
    registry, match_service, user_cli, admin_cli, programs, tmp_path
):
    registry.create_season(name="Heats", mode="MODE_ARENA_ONLY")
    tokens = {}
    for points, name in enumerate(("ann", "bob", "cat", "dan"), 1):
        tokens[name] = user_cli.json("register", name)["token"]
        admin_cli("adjust", name, f"--points={points}", "--reason", "seeding")
    admin_cli("season", "end")
    admin_cli("ban", "dan", "--reason", "cheated")
    (tmp_path / "final.toml").write_text(FINAL)
    create = ("season", "create", "final.toml", "--from", "Heats", "--top", "2")
    assert "not_finalised" in admin_cli.fails(*create)
    admin_cli("season", "finalise")
    assert "2 finalists" in admin_cli(*create)

    assert "invalid_invite" in user_cli.fails("register", "ann")
    assert "Already registered" in user_cli("register", "bob")
    # Another open season leaves only the tokens to say which is meant.
    for _ in ("as the only open season", "as one of two"):
        assert user_cli.json("status", "--player", "cat")["season"] == 2
        registry.create_season(name="Other")
    registry.admin.EndSeason(season=3)
    env = user_cli.env | {"PYTHONPATH": ROOT / "clients/python/src"}
    find = "from darkforest import Player; print(Player.find('bob').status().season)"
    assert programs.run(sys.executable, "-c", find, env=env).split() == ["2"]
    registry.admin.EndSeason(season=4)
    assert programs.run(sys.executable, "-c", WHO_AM_I, env=env).split() == ["2", "2"]

    bots = [user_cli.start("bot", "idle", "--player", name) for name in ("bob", "cat")]
    wait_until(lambda: registry.anyone.ListMatches(season=2, state="MATCH_STATE_SCORED").matches)
    admin_cli("ban", "bob", "--reason", "cheated too")
    practice = match_service.caller(tokens["bob"]).Practice()
    practice.send(setup={"matches": 1, "own_seats": 1})
    with refused("banned"):
        next(practice)
    practice.close()
    admin_cli("season", "end")
    assert [bot.wait() for bot in bots] == [0, 0]
    user_cli("export", "season", "--season", "2", "-o", "final.export")
    assert "cat qualified, from place 1 of season 1" in user_cli("audit", "final.export")

    fresh = admin_cli("token", "reset", "cat", "--season", 2).strip()
    for season in (1, 2):
        assert registry.caller(fresh).GetPlayer(season=season).player.name == "cat"
        with refused("unknown_token"):
            registry.caller(tokens["cat"]).GetPlayer(season=season)


def test_players_tells_who_is_there_and_who_misses_ticks(registry, match_service, admin_cli):
    season = registry.create_season(mode="MODE_ARENA_ONLY", matches=MEADOW)
    ann, bob, _ = (season.register(name) for name in ("ann", "bob", "cat"))
    seats = season.seat(ann, bob)
    registry.admin.HoldRounds(paused=True)
    shown = admin_cli("season", "show")
    assert "2 of 3 players" in shown
    assert "active" not in shown

    walk_in_circles(seats)
    season.await_scored()
    lines = admin_cli.json("players")["players"]
    assert [(int(line["ticks"]), int(line["last_seen_at"]) > 0) for line in lines] == [
        (10, True),
        (10, True),
        (0, False),
    ]
    table = admin_cli("players").splitlines()
    assert table[1].endswith("0.0%")
    assert table[3].split()[-2:] == ["no", "never"]


@pytest.mark.one_database
def test_an_invite_is_listed_until_it_is_revoked(registry, user_cli, admin_cli):
    registry.create_season(registration="REGISTRATION_INVITE")
    used, revoked = admin_cli.json("invite", "create", "--count", "2")["invites"]
    user_cli("register", "ann", "--invite", used["code"])
    assert "invite_used" in admin_cli.fails("invite", "revoke", used["code"])
    [unused] = (each for each in admin_cli.json("invite", "list")["invites"] if not each["used"])

    assert "Revoked 1 invite" in admin_cli("invite", "revoke", unused["id"], "--reason", "lost")
    assert unused["id"] not in admin_cli("invite", "list")
    assert "invalid_invite" in user_cli.fails("register", "bob", "--invite", revoked["code"])
    user_cli("export", "season", "-o", "season.export")
    assert "keeps every rule" in user_cli("audit", "season.export")
    assert "revoked 1 invite: lost" in user_cli("events")
