import os
import subprocess
import sys

import pytest

from darkforest import DarkforestError, Direction, View, replay_views, run
from harness import ROOT

EXPORT = ROOT / "tests/vectors/match/skirmish-01.json"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_views_carry_the_chain_before_them_however_the_shell_saved_the_file(tmp_path, encoding):
    (tmp_path / "match.json").write_text(EXPORT.read_text(), encoding)
    assert replay_views(tmp_path / "match.json", 0)[:2] == [
        View(0, 100, 0, Direction.RIGHT, "GF0", "XG0", "GG0"),
        View(1, 100, 0, Direction.LEFT, "T", "XT", "EEFGGGE", bag="A", last_chain="tl;w"),
    ]


def test_the_command_shows_the_bots_answer_beside_what_was_played(capsys):
    run(lambda view: "td", ["replay", str(EXPORT), "--seat", "0"])
    first = capsys.readouterr().out.splitlines()[0]
    assert first == "tick 0: hp 100, facing right, GF0 XG0 GG0 -> td (played: tl;w)"


def test_the_command_stops_quietly_when_its_reader_has_gone():
    reader, writer = os.pipe()
    os.close(reader)
    bot = [sys.executable, "-c", "import darkforest; darkforest.run(lambda view: None)"]
    ended = subprocess.run(
        [*bot, "replay", EXPORT, "--seat", "0"],
        cwd=ROOT / "clients/python/src",
        stdout=writer,
        stderr=subprocess.PIPE,
        check=False,
    )
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (1, b"")


def test_what_is_missing_is_named(tmp_path):
    with pytest.raises(DarkforestError, match="give 0 to 12"):
        replay_views(EXPORT, 13)
    with pytest.raises(DarkforestError, match="--full"):
        _ = replay_views(EXPORT, 0)[0].settings
    (tmp_path / "match.replay").write_bytes(b"\x28\xb5\x2f\xfd")
    with pytest.raises(DarkforestError, match="invalid_replay"):
        replay_views(tmp_path / "match.replay", 0)
    with pytest.raises(SystemExit, match=r"unreadable_file: .*absent"):
        run(lambda view: None, ["replay", str(tmp_path / "absent.json"), "--seat", "0"])
