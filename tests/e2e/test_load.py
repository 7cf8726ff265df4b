"""`darkforest load`, against real services."""

import json
import signal

from harness.seasons import MEADOW
from harness.waiting import wait_until


def matches_opened(registry):
    return registry.caller(None).GetSeason().season.matches


def test_bots_play_on_through_a_crash_of_both_services(user_cli, registry, match_service):
    registry.create_season(
        matches=MEADOW | {"ticks": 2, "min_players": 6, "max_seats": 3, "player": {"armor": 99}}
    )
    run = user_cli.start("load", "play", "--bots", "6", "--for", "10m", "--json")
    wait_until(lambda: matches_opened(registry) >= 4)
    for service in (registry, match_service):
        service.kill()
        service.start()
    before = matches_opened(registry)
    wait_until(lambda: matches_opened(registry) >= before + 6)

    run.signal(signal.SIGTERM)
    assert run.wait() == 0
    report = json.loads(run.stdout)
    assert report["registered"] == 6
    assert report["survivals"] >= 12
    assert int(report["chains_accepted"]) >= 24
    assert report["retries"]
    assert not report["failures"]


def test_each_player_checks_in_once(user_cli, registry):
    registry.create_season()
    report = user_cli.json("load", "check-ins", "--players", "50", "--in-flight", "8")
    assert (report["registered"], report["check_ins"]) == (50, 50)
    standings = registry.anyone.ListStandings().standings
    assert [line.player.nonce for line in standings] == [1] * 50


def test_refused_check_ins_fail_the_run(user_cli, registry):
    registry.create_season(mode="MODE_ARENA_ONLY")
    assert "the first failure was no_check_ins" in user_cli.fails(
        "load", "check-ins", "--players", "3"
    )


def test_a_season_by_invite_is_refused(user_cli, registry):
    registry.create_season(registration="REGISTRATION_INVITE")
    assert "registration_closed" in user_cli.fails("load", "play")


def test_practice_counts_living_seats(cli, practice_service):
    report = cli.json("load", "practice", practice_service.address, "--matches", "2", "--for", "1s")
    assert int(report["views"]) >= 2 * 32
    assert not report["failures"]
