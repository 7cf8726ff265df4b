"""`submit`, `submissions` and `logs`, and what the other commands say of submitted bots."""

import shutil

import pytest

from harness.runners import COUNTING_BOT, SUBMITTED, Runner
from harness.seasons import MEADOW
from harness.waiting import wait_until

pytestmark = pytest.mark.one_database

NOISY_BOT = """
import darkforest
def choose(view):
    if view.tick == 0:
        print("\\x1b[2Jhello")
    return "tu"
darkforest.run(choose)
"""


def test_an_author_submits_fails_goes_back_and_reads_logs(
    registry, match_service, programs, cli, admin_cli, tmp_path
):
    season = registry.create_season(**SUBMITTED, matches=MEADOW | {"min_players": 1})
    alice = cli.using(season.register("../al ice").env)
    bob = cli.using(season.register("bob").env)
    assert "No versions yet" in alice("submissions")
    assert "darkforest submit" in alice.fails("bot", "hunter")
    (tmp_path / "mybot").mkdir()
    (tmp_path / "mybot/bot.py").write_text(NOISY_BOT)
    (tmp_path / "mybot/.env").write_text("SECRET=1")

    first = alice.start("submit", "mybot")
    first.wait_for("Waiting: .*runner")
    Runner(programs, registry)
    assert first.wait() == 0
    assert "Left out: .env" in first.stderr
    assert "Version 1 passed" in first.stdout
    shutil.make_archive(tmp_path / "upload", "zip", tmp_path, "mybot")
    assert "nothing changed" in alice("submit", "upload.zip")
    wait_until(lambda: alice.start("logs").wait() == 0)
    assert "\N{REPLACEMENT CHARACTER}[2Jhello\nIt lost 0 of 10 ticks" in alice("logs", 1)
    assert "hello" in admin_cli("logs", "--of", "../al ice")
    assert "hello" not in bob.fails("logs", "--of", "../al ice")

    (tmp_path / "broken.c").write_text("int main(void) { return oops; }")
    broken = alice.start("submit", "broken.c")
    assert broken.wait() == 1
    assert "oops" in broken.stdout
    assert "check_failed: version 2 failed" in broken.stderr
    assert "oops" in alice("logs", "--version", 2)
    assert "version 1" in alice("status")

    (tmp_path / "clumsy.py").write_text(COUNTING_BOT.replace("== int(tick)", "not in (3, 4)"))
    assert "Lost ticks 3 to 4: " in alice("submit", "clumsy.py")
    wait_until(lambda: "Lost ticks 3 to 4: " in alice("logs"))
    assert alice.json("submit", "--version", 1)["version"]["state"] == "VERSION_STATE_PLAYING"
    versions = bob.json("submissions", "../al ice")["versions"]
    assert [each["matches"] > 0 for each in versions] == [True, False, True]
    assert "Python 3" in alice("submissions")
    assert "1s of CPU time a tick" in alice("season", "show")
    assert "1 of 2 players with a submitted bot" in admin_cli("players")

    bob.fails("submissions", "../al ice", "--download", "stolen")
    assert not (tmp_path / "stolen").exists()
    admin_cli("submissions", "--download", "all")
    folder = tmp_path / "all/1-___al_ice"
    assert sorted(v.name for v in folder.glob("[!.]*")) == ["1-playing", "2-failed", "3-replaced"]
    assert (folder / "1-playing/bot.py").read_text() == NOISY_BOT
    assert "file_exists" in alice.fails("submissions", "--download", "all")

    # Others' code stays in the sandbox, even in a copy, and an author's own does not.
    alice("submissions", "--download", "own")
    shutil.copytree(folder / "3-replaced", tmp_path / "copy")
    for bot, escapes in [("copy", False), ("own/1-___al_ice/3-replaced", True)]:
        escape = f"build = 'touch {tmp_path}/escaped || true'\nrun = 'python3 clumsy.py'"
        (tmp_path / bot / "bot.toml").write_text(escape)
        cli("sim", bot, "--matches", 1, "--ticks", 1)
        assert (tmp_path / "escaped").exists() == escapes
    assert "no sandbox" in alice.fails("bot", "copy/clumsy.py")
