"""Exporting a season from a real registry, auditing it offline, and forecasting one."""

import json

from harness import ROOT
from harness.seasons import MEADOW


def play_a_match(registry, season, players):
    seats = season.seat(*players)
    registry.admin.HoldRounds(season=season.id, paused=True)
    for tick in range(4):
        for seat in seats:
            seat.answer(f"t{'urdl'[tick]};w")
    return season.await_scored()


def test_a_finished_season_passes_until_its_export_is_damaged(
    registry, match_service, cli, tmp_path
):
    season = registry.create_season(mode="MODE_ARENA_ONLY", matches=MEADOW | {"ticks": 4})
    assert play_a_match(registry, season, [season.register("alice"), season.register("bob")]).awards
    registry.admin.EndSeason(season=season.id)
    winner = season.show().winner

    assert cli.using(season.env).json("export", "season", "-o", "all")["replays"] == 1
    registry.admin.PruneReplays(season=season.id, before=2**40)
    assert cli.using(season.env).json("export", "season", "-o", "pruned")["replays"] == 0
    registry.kill()

    report = cli.json("audit", "all")
    assert report["season"]["winner"] == winner
    assert report["matches_rerun"] == 1
    assert report["standings_compared"]
    assert "1 match could not be played again" in cli("audit", "pruned")

    whole = (tmp_path / "all").read_bytes()
    (tmp_path / "cut").write_bytes(whole[:-1])
    assert "cut short" in cli.fails("audit", "cut")
    (tmp_path / "altered").write_bytes(whole.replace(b"alice", b"alicf", 1))
    assert "is wrong" in cli.fails("audit", "altered")


def test_the_receipts_that_the_cli_kept_are_checked(registry, cli, tmp_path):
    season = registry.create_season()
    alice = cli.using(season.env)
    alice("register", "alice")
    alice("export", "season", "-o", "early")
    alice("check-in", "--early")
    alice("export", "season", "-o", "late")

    report = cli.json("audit", "late", "--receipts", "config/darkforest")
    assert (int(report["check_ins"]), int(report["receipts_matched"])) == (1, 2)
    assert "ends at event 2" in cli.fails("audit", "early", "--receipts", "config/darkforest")

    (kept,) = tmp_path.glob("config/**/receipts.jsonl")
    first, second = map(json.loads, kept.read_text().splitlines())
    kept.write_text(json.dumps(second | {"head": first["head"]}))
    assert "another head" in cli.fails("audit", "late", "--receipts", "config/darkforest")


def test_a_failed_export_leaves_the_file_as_it_was(registry, cli, tmp_path):
    season = registry.create_season()
    (tmp_path / "kept").write_text("an earlier export")
    assert "9" in cli.using(season.env).fails("export", "season", "--season", "9", "-o", "kept")
    assert [file.read_text() for file in tmp_path.glob("kept*")] == ["an earlier export"]


def test_a_forecast_gives_the_length_and_each_days_survivors(cli, tmp_path):
    (tmp_path / "season.toml").write_text(
        'name = "Cup"\nstart = "+1h"\nmode = "last_standing"\n'
        "[check_in]\ndisqualification_chance = 200000\n"
    )
    forecast = cli.json("season", "forecast", "season.toml", "--players", "1000")
    # A fifth go out each day, and ln(1000 / 1.68) / -ln(0.8) is 28.6.
    assert 27 < int(forecast["likely_seconds"]) / 86400 < 34
    assert 250 < forecast["survivors"][5]["players"] < 400


def test_an_export_in_the_first_format_still_passes(cli):
    report = cli.json("audit", ROOT / "tests/fixtures/format-1.export")
    assert report["season"]["head"]["event"] == "21"
    assert report["season"]["matches"] == 2


def test_an_export_in_the_second_format_still_passes(cli):
    report = cli.json("audit", ROOT / "tests/fixtures/format-2.export")
    assert report["season"]["head"]["event"] == "75"
    assert report["season"]["winner"] == "Team 2"
    assert report["standings_compared"]


def test_an_export_with_submitted_bots_still_passes(cli):
    report = cli.json("audit", ROOT / "tests/fixtures/format-2-submissions.export")
    assert (report["matches_rerun"], report["standings_compared"]) == (4, True)
    assert {line["player"]["version"] for line in report["leaders"]} == {1, 3}


def test_restarts_and_replaced_secrets_are_listed_as_not_proved(registry, cli):
    season = registry.create_season()
    ash = season.register("ash")
    registry.stop()
    registry.start()
    ash.check_in()
    cli.using(season.env)("export", "season", "-o", "export")
    unproved = cli("audit", "export").partition("Not proved")[2]
    assert "1 restart of the registry, and 1 secret replaced" in unproved
