"""The rows of wide.py. Each group is a function of a Stage, and gets a season of its own."""

import base64
import secrets
import time

from selenium.webdriver import Keys
from stage import TRUSTED, Cost

from harness.load import repeating
from harness.runners import python_bot
from harness.services import MatchService
from harness.stand_ins import Ctfd
from harness.submissions import pass_check, take_check
from harness.waiting import wait_until

SEASON = "/api/seasons/1"
RUNNING = "MATCH_STATE_RUNNING"
WHY = ("--reason", "a test")


def offline(stage):
    """Usual: 30 seats on 25x25 cells. Large: 200 seats, which is the most, on 80x80."""
    run, folder = stage.command, stage.programs.folder
    size, seats = ("25x25", 30) if stage.scale == 1 else ("80x80", 200)
    run("new", "python", "mybot")
    (folder / "adrift.toml").write_text(run("season init", "adrift"))
    run("season forecast", "adrift.toml", "--players", 500 * stage.scale)
    run("map generate", "--size", size, "-o", "map.txt")
    run("map check", "map.txt")
    # Nobody dies.
    (folder / "season.toml").write_text(
        f'name = "Wide"\nstart = "+1m"\n[matches]\nmap = "map.txt"\nmax_seats = {seats}\n'
        "items = { mine = { count = 0 }, foil = { percent = 0 } }\n"
    )
    rules = ("--season", "season.toml")
    run("sim", *rules, "--bot", f"wanderer:{seats}", "--matches", 1, "--replays", ".")
    run("compare", "hunter", "gunner", "--against", "wanderer:9", "--matches", 20 * stage.scale)
    run("replay verify", "match-1.replay")
    run("replay show", "match-1.replay", "--seat", 0, "--tick", 999)
    run("replay export", "match-1.replay")

    viewer = stage.cli.start("replay", "open", "match-1.replay", "--no-browser")
    port = viewer.wait_for(r":(\d+)/")[1]
    stage.page("opening a replay of 1,000 ticks", "/?tick=0", "[data-tick='0']", port)
    with stage.timing("scrubbing to its last tick"):
        stage.browser.press(Keys.END)
        stage.browser.find("[data-tick='1000']")
    stage.browser.reset()


def show_pages(stage):
    for name, route, content in [
        ("a player's page, as the first of all", "/season/1/players/2", ".played li"),
        ("another player's page", "/season/1/players/3", ".played li"),
        ("the list of seasons", "/seasons", ".card"),
        ("the season's page", "/season/1", ".standings tbody tr"),
        ("the big screen", "/season/1/screen", "canvas"),
        ("a match's page", "/season/1/match/1", "[data-tick]"),
        ("the page for joining", "/season/1/player", ".join"),
        ("the bot author's page", "/season/1/bot", ".rules"),
    ]:
        stage.page(name, route, content)
    sign_in = "localStorage['darkforest/season-1/token'] = JSON.stringify(arguments[0])"
    stage.browser.run(sign_in, stage.player.token)
    stage.page("a player's own page", "/season/1/player", ".played li")
    stage.browser.reset()


def contest(stage):
    """A survival season's pages and commands."""
    stage.serve("contest")
    stage.serve_web()
    show_pages(stage)
    stage.route(f"{SEASON}/ctftime")
    stage.route(f"{SEASON}/register", {"name": "by the page", "token": secrets.token_hex(32)})
    me = stage.player.show()
    roll = {"entropy": secrets.token_bytes(32), "commitment": me.commitment}
    roll = {key: base64.b64encode(value).decode() for key, value in roll.items()}
    stage.route(f"{SEASON}/check-in", roll | {"nonce": me.nonce, "address": me.address})

    newcomer = stage.cli.using(DARKFOREST_TOKEN="")
    for name, *arguments in [("register", "newcomer"), ("check-in", "--early"), ("status",)]:
        stage.command(name, *arguments, cli=newcomer)
    teams = "".join(f"team {number}\n" for number in range(1000 * stage.scale))
    (stage.programs.folder / "teams.csv").write_text(f"name\n{teams}")
    (stage.programs.folder / "ctf.toml").write_text(stage.cli("season", "init", "ctf"))
    for name, *arguments in [
        ("season show",),
        ("season list",),
        ("season update", "--set", "check_in.outage_credit=true"),
        ("season fund", 5),
        ("season extend", "1h", *WHY),
        ("season pause",),
        ("season resume",),
        ("invite create", "--from", "teams.csv"),
        ("invite list",),
        ("invite revoke", "team 7"),
        ("token issue", "spectator", "screen"),
        ("token list",),
        ("token revoke", "screen"),
        ("token reset", "player 2"),
        ("announce", "Hello."),
        ("adjust", "player 2", "--points", 5, *WHY),
        ("ban", "player 2", *WHY),
        ("disqualify", "player 2"),
        ("heartbeat",),
        ("players",),
        ("standings", "--format", "csv"),
        ("events",),
        ("season end",),
        ("season create", "ctf.toml"),
    ]:
        stage.command(name, *arguments)


def ctfd(stage):
    """Usual: 50 teams. Large: 500. The site is the tests' stand-in."""
    stage.serve("contest")
    with Ctfd(teams=True) as site:
        season = stage.registry.create_season(registration="REGISTRATION_CTFD", ctfd_url=site.url)
        names = [f"team {number}" for number in range(50 * stage.scale)]
        tokens = [site.add_user(name, team=name) for name in names]
        with stage.timing("`Register`, through CTFd", len(tokens)):
            for token in tokens:
                season.register("", ctfd_token=token)
        for points, name in enumerate(names, start=1):
            stage.registry.admin.AdjustPoints(season=season.id, player=name, points=points)
        organiser = stage.cli.using(season.env, DARKFOREST_CTFD_TOKEN=site.admin_token)
        stage.command("export ctfd", cli=organiser)


def rpcs(stage):
    """The players' and the admin's, on a survival season."""
    stage.serve("contest")
    admin, anyone, token = stage.registry.admin, stage.registry.anyone, secrets.token_hex(32)
    stage.write(stage.player, "CheckIn", nonce=stage.player.show().nonce, entropy=bytes(32))
    invites = [{"code": secrets.token_hex(8)} for _ in range(1000 * stage.scale)]
    changes = {"check_in": {"outage_credit": True, "sequencer": True}}
    for rpc, fields in {
        "Register": {"name": "newcomer"},
        "UpdateSeason": {"changes": changes},
        "FundTreasury": {"amount": 5},
        "GrantOutage": {"length_seconds": 60},
        "HoldRounds": {"paused": True},
        "CreateInvites": {"invites": invites},
        "RevokeInvites": {"invite": invites[0]["code"]},
        "IssueToken": {"label": "beacon", "role": "ROLE_SEQUENCER", "token": token},
        "ResetToken": {"player": "player 2", "token": secrets.token_hex(32)},
        "BanPlayer": {"player": "player 2"},
        "DisqualifyInactivePlayer": {"player": "player 2"},
        "UnbanPlayer": {"player": "player 2"},
        "AdjustPoints": {"player": "player 3", "points": 5},
        "RenamePlayer": {"player": "player 3", "name": "renamed"},
        "Announce": {"text": "Hello."},
        "VoidMatch": {"match": 1},
    }.items():
        stage.write(admin, rpc, season=1, **fields)
    random = {"value": bytes(32), "round": 1, "published_at_ms": int(time.time() * 1000)}
    stage.write(stage.registry.caller(token), "SetRandom", random=random)
    for rpc in ("GetSeason", "ListSeasons", "ListStandings", "ListMatches", "Heartbeat"):
        stage.read(anyone, rpc)
    for rpc in ("ListPlayers", "ListInvites", "ListTokens"):
        stage.read(admin, rpc)
    stage.read(stage.player, "GetPlayer", check_ins=10)
    stage.read(stage.registry.host, "IdentifyTokens", token_hashes=[bytes(32)])
    with stage.timing("`WatchEvents`, the whole log"):
        list(anyone.WatchEvents(as_stored=True))
    stage.write(admin, "RevokeToken", label="beacon")
    stage.write(admin, "PruneReplays", before=int(time.time()))
    stage.write(admin, "EndSeason")
    stage.write(admin, "FinaliseSeason", season=1)
    final = {"name": "Final", "mode": "MODE_FOREVER", "start": int(time.time()) + 60}
    stage.write(admin, "CreateSeason", ", a final", settings=final, from_season=1, top=100)


def ladder(stage):
    """What its players and spectators wait for."""
    stage.serve("ladder")
    player, anyone = stage.player, stage.registry.anyone
    for rpc in ("GetSeason", "ListStandings", "GetPlayer", "ListVersions", "ListLanguages"):
        stage.read(player, rpc)
    stage.read(player, "GetVersion", with_files=True)
    stage.read(player, "GetBotLog")
    stage.read(anyone, "GetReplay", ", the latest")
    stage.read(anyone, "ListMatches", ", the running ones", state=RUNNING)
    stage.read(anyone, "ListMatches", ", a player's last 100", player=player.name)
    author = stage.cli.using(player.env)
    for name, *arguments in [("status",), ("submissions",), ("logs",), ("standings",)]:
        stage.command(name, *arguments, cli=author)
    stage.command("matches", "--mine", note=", a player's", cli=author)
    stage.command("replay get", "latest", "-o", "last.replay")

    stage.serve_web()
    show_pages(stage)
    for path in ("/api/site", "/api/seasons", "/api/languages"):
        stage.route(path)
    for path in ("", "/standings", "/history", "/ctftime", "/player", "/versions", "/version"):
        stage.route(SEASON + path)
    stage.route(f"{SEASON}/matches")
    match = player.ListMatches(player=player.name).matches[0].number
    for path in ("", "/log", "/replay/header", "/replay/frames?count=30", "/replay/retelling"):
        stage.route(f"{SEASON}/matches/N{path}", match=match)
    replay = stage.route(f"{SEASON}/matches/N/replay", match=match)
    for path in ("header", "frames?count=30", "retelling"):
        stage.route(f"/api/replay/{path}", replay)
    stage.follow(f"{SEASON}/live", "overview")

    # A new version may open a round, so these come last.
    (stage.programs.folder / "bot.py").write_text("pass\n")

    def check():
        pass_check(stage.registry, take_check(stage.registry))

    stage.command("submit", "bot.py", note=", with an instant check", cli=author, meanwhile=check)
    stage.route(f"{SEASON}/upload?name=bot.py", b"print()\n")
    stage.route(f"{SEASON}/submit", {"version": 1})


def hosting(stage):
    """A round of the ladder, with this script as its runner and its match service."""
    stage.serve("ladder")
    registry, host, runner = stage.registry, stage.registry.host, stage.registry.runner
    stage.write(stage.player, "Submit", files=python_bot("pass"))
    version = stage.write(runner, "AwaitWork", runner_id="r", wants_check=True).check.id
    stage.write(runner, "FinishCheck", runner_id="r", id=version, build=bytes(100_000))
    stage.read(runner, "GetBuild", id=version)
    stage.write(runner, "StoreBotLogs", logs=[{"id": version, "match": 1}])
    runner.AwaitWork(runner_id="r")
    with stage.timing("opening a round"):
        # A new pace is counted from now.
        stage.season.update(matches={"per_hour": 121, "round_break_ms": 0})
    leases = []
    with stage.timing("`ClaimMatches`, until it has the round"):
        while len(leases) < stage.players // 10:
            claimed = host.ClaimMatches(host_id="h", address="127.0.0.1:1", held=leases)
            leases += [match.lease for match in claimed.matches]
    ticks = [{"lease": lease, "tick": {}} for lease in leases]
    stage.write(host, "StoreTicks", ", a tick of every match", writes=ticks)
    stage.read(host, "ListTicks", lease=leases[0])
    last = leases.pop()
    stage.write(host, "ReleaseMatches", host_id="h", leases=[last])
    end = {"tick": {"tick": 1}, "result": {"seats": [{"score": n} for n in range(10)]}}
    with stage.timing("`StoreTicks`, the last of one match", len(leases)):
        for lease in leases:
            host.StoreTicks(writes=[end | {"lease": lease, "replay": bytes(1000)}])
    assert [match.number for match in stage.season.matches(state=RUNNING)] == [last.match]

    match_service = MatchService(stage.programs, registry, *TRUSTED)
    watcher = match_service.caller(registry.admin.token)
    wait_until(lambda: stage.season.matches(match=last.match)[0].address)
    stage.serve_web()
    stage.follow(f"{SEASON}/matches/N/live", "opened", match=last.match)
    with stage.timing("`Watch`, its first message"):
        next(watcher.Watch(season=1, match=last.match))


def referee(stage):
    """Rulings on the ladder, and then a freeze and its end."""
    stage.serve("ladder")
    stage.restart()
    for name, *arguments in [
        ("match void", 1, *WHY),
        ("ban", "player 2", *WHY),
        ("unban", "player 2", *WHY),
        ("rename", "player 2", "renamed", *WHY),
    ]:
        stage.command(name, *arguments)
    with stage.timing("`VoidMatch`, for each of a player's last 50", 50):
        for match in stage.season.matches(player="player 3", page_size=50):
            stage.registry.admin.VoidMatch(match=match.number)
    stage.restart(", after those")
    stage.serve_web()
    with stage.timing("the first history, after those"):
        wait_until(lambda: stage.web.ask(f"{SEASON}/history").status == 200)

    with stage.timing("a freeze"):
        stage.season.update(end=int(time.time()) + 3600, freeze_seconds=7200)
    assert stage.season.show().frozen_at
    stage.read(stage.registry.anyone, "ListStandings", ", frozen")
    stage.write(stage.registry.admin, "RenamePlayer", ", frozen", player="renamed", name="again")
    stage.restart(", frozen")
    stage.command("season end")
    stage.command("season finalise", note=", which lifts the freeze")


def archive(stage):
    """Whatever reads the whole of the ladder."""
    stage.serve("ladder")
    stage.registry.admin.EndSeason()
    for name, *arguments in [
        ("events",),
        ("matches",),
        ("export season", "-o", "season.export"),
        ("audit", "season.export"),
        ("report",),
        ("backup", "--database", "registry.db", "-o", "backup"),
        ("restore", "backup", "--database", "restored.db", "--replaces", "registry.db"),
    ]:
        stage.command(name, *arguments)
    stage.command("submissions", "--download", "all", note=", everyone's files")

    waits = []

    def call():
        began = time.perf_counter()
        stage.season.show()
        waits.append(time.perf_counter() - began)
        time.sleep(0.02)

    with repeating(call):
        stage.command("replay prune", "--older-than", "1s")
    stage.costs["the slowest call meanwhile"] = Cost(max(waits), 0)


GROUPS = {
    group.__name__: group
    for group in (offline, contest, ctfd, rpcs, ladder, hosting, referee, archive)
}
