"""A whole contest, as an organiser runs it."""

import csv
import io
import json
import re

from harness import BIN, ROOT
from harness.seasons import Season, walk_in_circles
from harness.time_limit import restart_clock
from harness.waiting import PATIENCE, wait_until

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


def test_sixty_teams_go_through_a_freeze_a_late_ban_and_a_final(programs, cli, tmp_path):
    """As the organiser's guide has it, with the shipped preset and only quicker matches."""
    preset = cli("season", "init", "ctf")
    quick = {"start": '"now"', "ticks": 40, "lockstep": "true", "round_break": '"100ms"'}
    for key, value in quick.items():
        preset = re.sub(rf"(?m)^{key} = .*", f"{key} = {value}", preset)
    (tmp_path / "final.toml").write_text(
        f"rounds = 1\n{preset}".replace("players = 2", "players = 7")
    )
    (tmp_path / "season.toml").write_text(f'freeze = "1h"\n{preset}')
    sheet = "".join(f"Person {n},p{n}@example.org,Team {n}\n" for n in range(60))
    (tmp_path / "teams.csv").write_text(f"Name,Email,What is your team called?\n{sheet}")
    port = programs.reserve_port(3)
    cli.start("up", "--data", "cup", "--season", "season.toml", "--port", port).wait_for("Ctrl-C")
    public = cli.using(DARKFOREST_REGISTRY=f"127.0.0.1:{port}")
    admin = public.using(DARKFOREST_TOKEN_FILE="cup/admin.token")

    def table(caller):
        lines = json.loads(caller("standings", "--format", "ctftime"))["standings"]
        return [(line["team"], line["score"]) for line in lines]

    def play(teams):
        return [public.start("bot", "gatherer", "--player", team) for team in teams]

    for invite in csv.DictReader(io.StringIO(admin("invite", "create", "--from", "teams.csv"))):
        public("register", "--invite", invite["code"])
    restart_clock()
    bots = play(f"Team {n}" for n in range(9))
    wait_until(lambda: table(public)[8][1] > 0)

    restart_clock()
    admin("season", "update", "--set", "end=+30m")
    frozen = table(public)
    wait_until(lambda: table(admin) != frozen)
    admin("season", "end")
    assert [bot.wait() for bot in bots] == [0] * len(bots)
    cheat = table(admin)[0][0]
    admin("ban", cheat, "--reason", "fed by another account")
    assert table(public) == frozen
    admin("season", "finalise")
    ranked = [team for team, _ in table(public)]
    assert len(ranked) == 59
    assert cheat not in ranked
    assert public.json("season", "show")["season"]["winner"] == ranked[0]

    restart_clock()
    admin("season", "create", "final.toml", "--from", 1, "--top", 8)
    assert [bot.wait() for bot in play(ranked[:7])] == [0] * 7
    admin("season", "finalise", "--season", 2)
    assert {team for team, _ in table(public.using(DARKFOREST_SEASON=2))} == set(ranked[:8])
    for season in (1, 2):
        public("export", "season", "--season", season, "-o", f"{season}.export")
        summary = public("audit", f"{season}.export", "--receipts", "config/darkforest")
        assert ("fed by another account" in summary) == (season == 1)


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
