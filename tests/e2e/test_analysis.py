"""sim with house bots, replay verify, export and show, map check and generate, and report."""

import json
from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]
REPLAY = TESTS / "fixtures/format-1-arrival.replay"
SIM = ["sim", "--bot", "gunner", "--bot", "wanderer:3", "--matches", 6, "--ticks", 30]


def layout(value, path=""):
    """Every key's path, with the type of its value."""
    if isinstance(value, dict):
        return set().union(*(layout(item, f"{path}.{key}") for key, item in value.items()))
    if isinstance(value, list):
        return set().union(*(layout(item, f"{path}[]") for item in value))
    return {(path, type(value))}


def test_sim_reports_what_its_replays_hold(cli):
    report = cli.json(*SIM, "--replays", "kept", "--threads", 3)
    assert report == cli.json(*SIM, "--threads", 1)
    assert [(bot["name"], bot["seats"]) for bot in report["bots"]] == [
        ("gunner", 1),
        ("wanderer", 3),
    ]
    headers = [cli.json("replay", "verify", f"kept/match-{n}.replay") for n in range(1, 7)]
    scores = [header["result"]["seats"][0]["score"] for header in headers]
    assert report["bots"][0]["mean_points"] == pytest.approx(sum(scores) / 6)
    assert "sits in seats 1, 2, 3" in cli.fails(
        "replay", "show", "kept/match-1.replay", "--seat", "wanderer"
    )


@pytest.mark.parametrize(
    ("command", "headings"),
    [
        (SIM, "Bot Seats Points"),
        (["replay", "verify", REPLAY], "Seat Player Points"),
        (["report", REPLAY], "Player Matches Ticks"),
    ],
)
def test_tables_are_headed_as_the_standings_are(cli, command, headings):
    assert headings in " ".join(cli(*command).split())


def test_sim_plays_by_a_season_file(cli, tmp_path):
    (tmp_path / "season.toml").write_text("[matches.items.flag]\ncount = 0\n")
    bots = cli.json(*SIM, "--season", "season.toml")["bots"]
    assert [bot["mean_points"] for bot in bots] == [0, 0]
    (tmp_path / "season.toml").write_text("[matches]\ntiks = 5\n")
    assert "tiks" in cli.fails(*SIM, "--season", "season.toml")
    assert "hunter" in cli.fails("sim", "--bot", "huntr")


def test_an_export_has_the_layout_of_the_vectors(cli):
    vector = json.loads((TESTS / "vectors/match/skirmish-01.json").read_text())
    exported = json.loads(cli("replay", "export", REPLAY))
    assert list(exported) == list(vector)
    assert layout(exported) == layout(vector)
    full = json.loads(cli("replay", "export", REPLAY, "--full"))
    assert (full["seats"][1]["name"], full["settings"]["ticks"]) == ("bob", 200)


def test_show_gives_a_seats_view_and_refusals(cli):
    tick = json.loads(cli("replay", "export", REPLAY))["ticks"][3]
    text = cli("replay", "show", REPLAY, "--seat", "Bob", "--tick", 3)
    assert tick["views"][1]["center"] in text
    assert "2 late, 1 invalid, 300 not first" in text
    assert cli("replay", "show", REPLAY, "--seat", 1, "--tick", 3) == text
    assert "died in tick 38" in cli.fails("replay", "show", REPLAY, "--seat", "bob", "--tick", 39)
    assert "no seat" in cli.fails("replay", "show", REPLAY, "--seat", "zoe")


def test_a_damaged_replay_is_refused_by_name(cli, tmp_path):
    whole = REPLAY.read_bytes()
    for words, damaged in {
        "cut short": whole[:-1],
        "altered": whole[:100] + bytes([whole[100] ^ 1]) + whole[101:],
        "upgrade": whole[:8] + b"\x03" + whole[9:],
        "not a replay": b"hello",
    }.items():
        (tmp_path / "bad.replay").write_bytes(damaged)
        message = cli.fails("replay", "verify", "bad.replay")
        assert "bad.replay" in message
        assert words in message


def test_a_generated_map_checks_clean_however_it_is_saved(cli, tmp_path):
    text = cli("map", "generate", "--seed", 3, "--size", "12x20")
    (tmp_path / "clean.txt").write_text(text)
    untidy = "\ufeff" + text.lower().replace("\n", "  \r\n") + "\r\n\r\n"
    (tmp_path / "untidy.txt").write_bytes(untidy.encode())
    report = cli.json("map", "check", "clean.txt", "--matches", 2)
    assert report == cli.json("map", "check", "untidy.txt", "--matches", 2)
    assert (report["rows"], report["sealed"]) == (text.split(), [])
    assert sum(area["starts"] for area in report["start_effect"]["areas"]) == 20


def test_map_check_names_what_is_wrong(cli, tmp_path):
    (tmp_path / "map.txt").write_text("G" * 60 + "TGG")
    assert "2 cells at row 1, column 62" in cli("map", "check", "map.txt", "--matches", 0)
    (tmp_path / "map.txt").write_text("GGG\nGXG\n")
    assert "map.txt: line 2, column 2" in cli.fails("map", "check", "map.txt")


def test_report_counts_a_seasons_refused_chains(cli, registry, match_service):
    season = registry.create_season(matches={"ticks": 1})
    alice, bob = season.seat(season.register("alice"), season.register("bob"))
    alice.answer("jump")
    alice.expect("refused")
    alice.send(0, "tu")
    bob.answer()
    season.await_scored()

    chains = cli.using(season.env).json("report")["chains"]
    assert [(row["player"]["name"], row["accepted"], row["invalid"]) for row in chains] == [
        ("alice", "1", "1"),
        ("bob", "1", "0"),
    ]


def test_report_lists_who_took_whose_pack(cli):
    files = [REPLAY, TESTS / "fixtures/format-1-shuffled.replay"]
    flows = cli.json("report", "--all", *files)["pack_flows"]
    assert {(flow["taker"]["name"], flow["matches"]) for flow in flows} == {("judy", 2)}
    assert "judy" in cli("report", "--all", *files).split("Chains:")[0]
    assert "judy" not in cli("report", *files).split("Chains:")[0]
