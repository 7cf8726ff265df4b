"""Students with nothing but a browser, on `darkforest up` with the ladder preset."""

import contextlib
import io
import re
import zipfile
from types import SimpleNamespace

import pytest
from selenium.webdriver import Keys

from harness import ROOT
from harness.browser import Firefox
from harness.calls import Caller
from harness.cli import Cli
from harness.processes import Programs
from harness.seasons import QUICK_SEASON
from harness.time_limit import restart_clock
from harness.waiting import wait_until
from harness.web import request

MARKUP = "<img src=x onerror=alert(1)>"
# It prints markup, and spins through one tick of each match.
NOISY_BOT = f"""
import sys, time
for line in sys.stdin:
    kind, *fields = line.split()
    if kind == "view":
        until = time.process_time() + (0.2 if fields[0] == "1" else 0)
        while time.process_time() < until:
            pass
        if fields[0] == "0":
            print({MARKUP!r}, file=sys.stderr, flush=True)
        print(fields[0], "tu", flush=True)
"""


def as_files(folder):
    return {"files": [{"path": f.name, "contents": f.read_bytes()} for f in folder.glob("bot.*")]}


@pytest.fixture(scope="module")
def ladder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ladder")
    with contextlib.ExitStack() as cleanup:
        programs = Programs(folder, tmp_path_factory.mktemp("logs"), cleanup)
        port = programs.reserve_port(3)
        cli = Cli(programs, {"DARKFOREST_REGISTRY": f"127.0.0.1:{port}"})
        # Among the preset's wanderers, a starter may never die.
        preset = cli("season", "init", "ladder").replace('["wanderer"]', '["hunter"]')
        (folder / "ladder.toml").write_text(re.sub(r"(?m)^start = .*", 'start = "+0s"', preset))
        up = cli.start("up", "--season", "ladder.toml", "--data", "data", "--port", port)
        up.wait_for("Ctrl-C stops it")
        admin = Caller(f"127.0.0.1:{port}", (folder / "data/admin.token").read_text().strip())
        # A round needs two players, so a classmate has submitted already.
        code = "9FHD-W4CB-K7QM-2XRT"
        admin.CreateInvites(invites=[{"code": code}])
        classmate = Caller(admin.address, admin.Register(name="classmate", invite=code).token)
        classmate.Submit(files=as_files(ROOT / "clients/starters/python"))
        yield SimpleNamespace(port=port + 2, admin=admin)


@pytest.fixture(scope="module")
def firefox():
    browser = Firefox()
    yield browser
    browser.driver.quit()


def join(ladder, browser, name, code):
    ladder.admin.CreateInvites(season=1, invites=[{"code": code}])
    browser.submit(".join", invite=code, name=name)
    browser.find("h1", name)


def submit(browser, file):
    restart_clock()
    browser.find(".intake input:enabled").send_keys(str(file))


def zipped(files):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as writer:
        for path, contents in files.items():
            writer.writestr(path, contents)
    return archive.getvalue()


def test_a_student_submits_a_starter_sees_why_it_lost_and_submits_again(ladder, browser, tmp_path):
    browser.open(ladder.port, "/")
    browser.find("#nav a", "Write a bot").click()
    browser.find(".facts", "Python 3")
    starter = browser.save("bot.py", tmp_path / "downloads").decode()
    file = tmp_path / "downloads/bot.py"
    browser.find("a", "Join the season").click()
    join(ladder, browser, "ada", "K7QM-2XRT-9FHD-W4CB")

    submit(browser, file)
    browser.find(".verdict", "Version 1 passed")
    lost = browser.find(".played li.died", "v1")
    fate = browser.run("return arguments[0].querySelector('.fate > span').textContent", lost)
    ending, tick, killer = re.match(r"(.*) in tick (\d+)(.*?)(?:house bot)?$", fate).groups()
    lost.find_element("css selector", "a").click()
    browser.find(f"[data-tick='{tick}']")
    assert browser.find(".seat-view h2").text.endswith("ada")
    browser.find(".seat-view", ending + killer)

    browser.driver.back()
    turn = '        if view.center[1:2] in "TW0EMV":\n'
    punch = '        if view.center[1:2] == "E":\n            return "s-1"\n'
    assert turn in starter
    file.write_text(starter.replace(turn, punch + turn))
    submit(browser, file)
    browser.find(".verdict", "Version 2 passed")
    browser.find(".versions [data-key='2']", "points a match")
    browser.find("a", "Your public page").click()
    browser.find(".chart .band")
    assert browser.texts(".versions .badge") == ["Playing", "Replaced"]


@pytest.mark.firefox
def test_in_firefox_a_bot_is_zipped_debugged_and_taken_back(ladder, firefox, tmp_path):
    firefox.open(ladder.port, "/season/1/player")
    join(ladder, firefox, "grace", "W4CB-9FHD-2XRT-K7QM")
    file = tmp_path / "bot.zip"
    file.write_bytes(zipped({"bot/bot.py": NOISY_BOT, "bot/.git/config": ""}))
    submit(firefox, file)
    firefox.find(".answer", "Left out: .git/")
    firefox.find(".verdict", "Version 1 passed")
    firefox.find(".played .missed", "missed")
    firefox.find(".played li:has(.missed) button").click()
    firefox.find(".sheet .lost", "CPU")
    firefox.find(".sheet pre", MARKUP)
    assert not firefox.texts(".sheet img")
    firefox.press(Keys.ESCAPE)

    file.write_bytes(zipped({"../bot.py": NOISY_BOT}))
    submit(firefox, file)
    firefox.find(".bench .problem", "../bot.py")
    file.write_bytes(zipped({"bot.toml": f"build = \"echo '{MARKUP}'; false\"\nrun = 'true'"}))
    submit(firefox, file)
    firefox.find(".report", "Version 2 failedVersion 1 holds your seat")
    firefox.find(".report pre", MARKUP)
    assert not firefox.texts("main img")

    file.write_bytes(request(ladder.port, "/downloads/starters/python.zip").body)
    submit(firefox, file)
    firefox.find(".verdict", "Version 3 passed")
    firefox.find(".versions [data-key='1'] button", "Go back").click()
    firefox.find(".verdict", "Version 1 passed")
    assert firefox.texts(".versions .badge") == ["Replaced", "Failed", "Playing"]

    firefox.find("#nav a", "Season").click()
    firefox.find(".standings", "grace")
    firefox.find("#nav a", "Big screen").click()
    firefox.find("canvas")
    scored = wait_until(lambda: ladder.admin.ListMatches(state="MATCH_STATE_SCORED").matches)[0]
    firefox.open(ladder.port, f"/season/1/match/{scored.number}?tick=0")
    firefox.find("[data-tick='0']")
    firefox.press(Keys.RIGHT)
    firefox.find("[data-tick='1']")


def test_only_a_players_upload_is_unpacked(ladder):
    refusal = request(ladder.port, "/api/seasons/1/upload?name=bot.zip", b"PK not a zip")
    assert (refusal.status, refusal.json()["reason"]) == (401, "unknown_token")


@pytest.mark.firefox
def test_in_firefox_a_person_checks_in(ladder, firefox):
    start = ladder.admin.GetSeason(season=1).season.now
    season = ladder.admin.CreateSeason(settings=QUICK_SEASON | {"start": start}).season
    firefox.open(ladder.port, f"/season/{season.id}/player")
    firefox.submit(".join", name="alice")
    firefox.find(".check-in").click()
    firefox.answer()
    firefox.find(".rolled", "verified")
