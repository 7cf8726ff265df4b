"""What the page tells a player, and the ways in. The tests share their servers."""

import io
import re
import secrets
import socket
import subprocess
import time
import zipfile

import pytest

from harness import BIN, ROOT
from harness.certificates import Authority
from harness.examples import start_example_bot
from harness.guide import start_nginx
from harness.seasons import MEADOW, play_a_round
from harness.stand_ins import Ctfd
from harness.waiting import PATIENCE, wait_until
from harness.web import issue_spectator_token

ARENA = {"mode": "MODE_ARENA_ONLY", "matches": MEADOW | {"ticks": 4}}


def sign_in(site, browser, season, player):
    browser.open(site.web.port, f"/season/{season.id}/player")
    browser.submit(".paste", token=player.token)
    browser.find("h1", player.name)


def shell(script, folder, env):
    """Runs lines from the page as a user would, with our programs on the PATH."""
    env = env | {"PATH": f"{BIN}:{env['PATH']}"}
    options = {"capture_output": True, "text": True, "timeout": PATIENCE}
    return subprocess.run(["bash", "-c", script], cwd=folder, env=env, **options)


def test_a_player_whose_token_was_reset_is_asked_for_the_new_one(site, browser):
    season = site.registry.create_season()
    sign_in(site, browser, season, season.register("alice"))
    token = secrets.token_hex(32)
    site.registry.admin.ResetToken(season=season.id, player="alice", token=token)

    browser.driver.refresh()
    browser.find(".hero", "the organiser reset it")
    assert browser.texts(".panel h2")[0] == "Your new token"
    browser.submit(".paste", token=issue_spectator_token(season))
    browser.find(".problem", "not a player token")
    browser.submit(".paste", token=token)
    browser.find("h1", "alice")


def test_a_loser_is_told_that_it_is_final_and_who_won(site, browser):
    season = site.registry.create_season(mode="MODE_LAST_STANDING", start=int(time.time()) + 3600)
    alice, bob, _ = map(season.register, ["alice", "bob", "cat"])
    season.update(check_in={"disqualification_chance": 999_999})
    season.start_now()
    alice.check_in()
    sign_in(site, browser, season, alice)
    browser.find(".hero", "You rolled 0 on")
    browser.find(".hero", "That is final")
    assert not browser.texts(".check-in")

    bob.check_in()
    browser.driver.refresh()
    browser.find(".winner", "cat wins")


def test_a_banned_player_is_told_why(site, browser):
    season = site.registry.create_season(**ARENA)
    alice = season.register("alice")
    site.registry.admin.BanPlayer(season=season.id, player="alice", reason="two accounts")
    sign_in(site, browser, season, alice)

    browser.find(".hero", "The reason given: two accounts")
    browser.find(".hero", "unless the organiser lifts the ban")


def test_an_emptied_last_page_does_not_say_that_nobody_has_joined(site, browser):
    season = site.registry.create_season(**ARENA)
    *_, last = (season.register(f"player {number}") for number in range(16))
    browser.open(site.web.port, f"/season/{season.id}")
    browser.find("button", "Next").click()
    browser.find(".pager", "Page 2")

    site.registry.admin.BanPlayer(season=season.id, player=last.name)
    browser.find(".event-feed", "banned")
    browser.driver.refresh()
    browser.find(".standings", "player")
    assert "Nobody has joined" not in browser.find("main").text


def test_saved_receipts_pass_the_audit_that_the_page_describes(site, browser, programs, tmp_path):
    season = site.registry.create_season()
    sign_in(site, browser, season, season.register("alice"))
    assert browser.save("Save receipts", tmp_path / "saved")
    browser.find("summary", "How to check").click()

    audit = shell(
        browser.find(".aside .copyable pre").text, tmp_path / "saved", programs.environment
    )
    assert audit.returncode == 0, audit.stderr
    assert re.search(r"Receipts that fit +1\n", audit.stdout)


def test_a_finalist_is_signed_in_until_they_sign_out(site, browser):
    season = site.registry.create_season(**ARENA)
    sign_in(site, browser, season, season.register("alice"))
    site.registry.admin.EndSeason(season=season.id)
    site.registry.admin.FinaliseSeason(season=season.id)
    settings = ARENA | {"name": "Final", "start": int(time.time())}
    final = site.registry.admin.CreateSeason(settings=settings, from_season=season.id, top=1).season

    browser.open(site.web.port, f"/season/{final.id}/player")
    browser.find("h1", "alice")
    browser.find("button", "Sign out").click()
    browser.answer()
    browser.driver.refresh()
    browser.find(".paste")

    browser.open(site.web.port, f"/season/{season.id}/bot")
    browser.find(".hero", "This season is over")
    assert not re.search("Join|DARKFOREST_TOKEN", browser.find("main").text)


def test_a_players_page_leads_to_their_death(site, browser):
    two_cells = {"map": "GG", "max_seats": 2, "items": MEADOW["items"] | {"flag": {"count": 0}}}
    rules = two_cells | {"ticks": 3, "player": {"hp": 20}}
    season = site.registry.create_season(mode="MODE_ARENA_ONLY", matches=rules)
    alice, bob = season.seat(season.register("alice"), season.register("bob"))
    punch = "tr;s-1" if "E" in alice.expect("view").center else "tl;s-1"
    alice.send(0, punch)
    bob.answer()
    alice.answer(punch)
    bob.answer()
    alice.answer()
    season.await_scored()

    browser.open(site.web.port, f"/season/{season.id}")
    browser.find(".standings a", "bob").click()
    browser.find(".played li", "killed in tick 1 by alice")
    assert not browser.texts(".played button")
    browser.find(".played a", "Match 1").click()
    browser.find("[data-tick='1']")
    browser.find(".seat-view", "with a punch")


def test_a_players_page_charts_their_rating_with_its_uncertainty(site, browser):
    season = site.registry.create_season(**ARENA, ranking="RANK_BY_RATING")
    players = [season.register("alice"), season.register("bob")]
    wait_until(lambda: any(play_a_round(season, *players).values()))
    rating = players[1].show().rating

    browser.open(site.web.port, f"/season/{season.id}/players/2")
    browser.find(".chart .band")
    figures = [f"{rating.estimate:,} ± {rating.uncertainty:,}", f"{rating.cautious:,}"]
    assert browser.texts(".chart li b") == figures


def test_the_bot_kit_works_outside_a_clone(site, browser, programs, tmp_path):
    season = site.registry.create_season()
    browser.open(site.web.port, f"/season/{season.id}/bot")
    kit = tmp_path / "kit"
    zipfile.ZipFile(io.BytesIO(browser.save("example bots", tmp_path / "saved"))).extractall(kit)
    readme = (kit / "clients/examples/README.md").read_text()
    for link in re.findall(r"\]\(([^)#]+)", readme):
        assert (kit / "clients/examples" / link).exists()

    # Compiling the stubs takes a minute, so the compiler only looks for what they include.
    [steps] = re.findall(r"## C\+\+.*?```sh\n(.*?)build/cpp/bot\n```", readme, re.S)
    quick = 'set -e; c++() { command c++ -M "$1" "$2" "$5" && ls "${@:6:1}"; }\n'
    built = shell(quick + steps, kit, programs.environment)
    assert built.returncode == 0, built.stderr

    lines = browser.find(".steps pre").text.removesuffix("darkforest bot YOUR_BOTS_FOLDER")
    token = shell(f"{lines}echo -n $DARKFOREST_TOKEN", kit, programs.environment).stdout
    bot = start_example_bot(programs, season.env | {"DARKFOREST_TOKEN": token})
    assert (bot.wait(), "invalid_token" in bot.stderr) == (1, True)
    assert not season.events("registered")


def test_on_a_lan_the_pages_lines_trust_the_contests_certificate(browser, programs, cli, tmp_path):
    port = programs.reserve_port(3)
    cli.start("up", "--data", "data", "--port", port, "--lan", "127.0.0.1").wait_for("Ctrl-C stops")
    browser.open(port + 2, "/season/1/bot", scheme="https")
    link = browser.find(".steps a", "certificate")
    certificate = browser.run("return fetch(arguments[0].href).then((file) => file.text())", link)
    (tmp_path / "certificate.pem").write_text(certificate)

    lines, _ = browser.find(".steps pre").text.split("export DARKFOREST_TOKEN")
    standings = shell(f"{lines}darkforest standings", tmp_path, programs.environment)
    assert standings.returncode == 0, standings.stderr


def test_each_starter_is_the_folder_that_the_command_writes(site, cli, tmp_path):
    languages = [
        folder.name for folder in (ROOT / "clients/starters").glob("*/") if folder.is_dir()
    ]
    assert "python" in languages
    for language in languages:
        cli("new", language, language)
        archive = zipfile.ZipFile(
            io.BytesIO(site.web.ask(f"/downloads/starters/{language}.zip").body)
        )
        files = {name: archive.read(name) for name in archive.namelist() if name[-1] != "/"}
        written = (tmp_path / language).iterdir()
        assert files == {f"{language}/{file.name}": file.read_bytes() for file in written}


def test_a_player_joins_with_their_ctfd_account(site, browser):
    with Ctfd(teams=True) as ctfd:
        season = site.registry.create_season(registration="REGISTRATION_CTFD", ctfd_url=ctfd.url)
        token = ctfd.add_user("ash", team="The Owls")
        browser.open(site.web.port, f"/season/{season.id}/player")
        browser.submit(".join", ctfd_token="ctfd_wrong")
        browser.find(".problem", "CTFd")
        browser.submit(".join", ctfd_token=token)
        browser.find("h1", "The Owls")
    assert token not in browser.run("return JSON.stringify(localStorage)")


@pytest.mark.parametrize("front", ["own TLS", "nginx"])
def test_the_page_works_over_https(site, browser, programs, cli, front):
    authority = Authority(programs.folder)
    port = programs.reserve_port()
    web = ["web", "--registry", site.registry.address, "--listen"]
    if front == "nginx":
        behind = cli.start(*web, "127.0.0.1:0", "--trusted-proxy", "127.0.0.1")
        ports = {443: port, 7410: programs.reserve_port(), 7411: programs.reserve_port()}
        local = {f"listen {theirs} ": f"listen 127.0.0.1:{ours} " for theirs, ours in ports.items()}
        local["127.0.0.1:8412"] = behind.wait_for(r"listening on (\S+)")[1]
        start_nginx(programs, local | {"/etc/darkforest": str(programs.folder)})
    else:
        cli.start(*web, f"127.0.0.1:{port}", *authority.flags)
    with socket.socket() as probe:
        wait_until(lambda: probe.connect_ex(("127.0.0.1", port)) == 0)
    season = site.registry.create_season(check_in={"interval_seconds": 3600})

    browser.open(port, f"/season/{season.id}/player", scheme="https")
    browser.submit(".join", name="alice")
    browser.find(".check-in").click()
    browser.find(".rolled", "verified")
    browser.find("#nav a", "Season").click()
    browser.find(".standings", "alice")
    season.register("bob")
    browser.find(".standings", "bob")
