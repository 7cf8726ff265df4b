"""A whole contest, as an organiser runs it."""

import csv
import io
import json
import re

from harness import BIN, ROOT
from harness.seasons import Season, walk_in_circles
from harness.time_limit import restart_clock
from harness.waiting import PATIENCE

SEASON = f"""
name = "Spring Cup"
start = "now"
end = "+2h"
mode = "arena_only"

[matches]
map = "field.txt"
lockstep = true
tick = "{PATIENCE}s"
ticks = 8
min_players = 50
round_break = 0

[matches.items]
flag.count = 60
mine.count = 0
"""
FIELD = "\r\n".join(["t" * 16, *["t" + "g" * 14 + "t"] * 14, "t" * 16, ""])
TEAMS = ["=1+1", "黑暗森林", "Ash, Elm & Oak", *(f"Team {n}" for n in range(47))]


def test_fifty_teams_go_from_a_spreadsheet_to_the_feed_and_a_clean_audit(
    admin_cli, registry, match_service, tmp_path
):
    (tmp_path / "season.toml").write_text(SEASON)
    (tmp_path / "field.txt").write_text(FIELD)
    sheet = "".join(f"{team};captain{n}@example.org\r\n" for n, team in enumerate(TEAMS))
    (tmp_path / "teams.csv").write_text(f"\ufeffEntries;\r\n;\r\nTeam Name;Contact\r\n{sheet}")
    season = Season(registry, admin_cli.json("season", "create", "season.toml")["season"]["id"])
    codes = admin_cli("invite", "create", "--from", "teams.csv")
    invites = csv.DictReader(io.StringIO(codes), delimiter=";")
    players = [season.register("", invite=invite["code"]) for invite in invites]
    assert [player.name for player in players] == TEAMS

    seats = season.seat(*players)
    admin_cli("season", "pause")
    walk_in_circles(seats)
    awards = [award for match in (1, 2) for award in season.await_scored(match).awards]
    cheat = max(awards, key=lambda award: award.points).name
    admin_cli("ban", cheat)
    admin_cli("season", "end")

    public = admin_cli.using(DARKFOREST_TOKEN="")
    feed = json.loads(public("standings", "--format", "ctftime"))["standings"]
    points = dict.fromkeys(TEAMS, 0) | {award.name: award.points for award in awards}
    del points[cheat]
    assert {line["team"]: line["score"] for line in feed} == points
    assert [line["score"] for line in feed] == sorted(points.values(), reverse=True)
    assert feed[0]["team"] == season.show().winner

    public("export", "season", "-o", "cup.export")
    registry.stop()
    assert feed[0]["team"] in public("audit", "cup.export", "--receipts", "config/darkforest")


def test_the_commands_of_the_organisers_guide_run(programs):
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / "docs/organiser.md").read_text(), re.M | re.S)
    up = next(block for block in blocks if block.startswith("darkforest up"))
    port = programs.reserve_port(3)
    env = {"PATH": f"{BIN}:/usr/bin:/bin", "DARKFOREST_REGISTRY": f"127.0.0.1:{port}"}
    (programs.folder / "teams.csv").write_text("team\nAsh\nElm\n")

    restart_clock(600)
    programs.run("bash", "-ec", "".join(blocks[: blocks.index(up)]), env=env, patience=600)
    restart_clock()
    programs.start("bash", "-ec", f"{up.strip()} --port {port}", env=env).wait_for("Ctrl-C")
    programs.run("bash", "-ec", "".join(blocks[blocks.index(up) + 1 :]), env=env)
    assert "Ash" in (programs.folder / "invites.csv").read_text()
    assert json.loads((programs.folder / "ctftime.json").read_text()) == {"standings": []}
