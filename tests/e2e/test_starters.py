"""`darkforest new`, and each starter on Debian's compiler."""

import shutil

import pytest

from harness import ROOT

pytestmark = pytest.mark.one_database
LANGUAGES = sorted(path.parent.name for path in ROOT.glob("clients/starters/*/bot.toml"))


def play(cli, folder, *options):
    """The folder's row, without what depends on its name or its speed."""
    node = shutil.which("node").removesuffix("/node")
    report = cli.using(PATH=f"/usr/bin:/bin:{node}").json(
        "sim", "--bot", folder, "--bot", "gunner:3", "--matches", 4, "--threads", 1, *options
    )
    row = report["bots"][0]
    return {key: row[key] for key in ("mean_points", "margin", "survival", "deaths")}, row


@pytest.mark.parametrize("language", [each for each in LANGUAGES if each != "python"])
def test_every_starter_plays_at_once_and_just_as_the_python_one(cli, tmp_path, language):
    assert "darkforest sim --bot mybot/ " in cli("new", language, "mybot")
    cli("new", "python", "twin")
    fared, row = play(cli, "mybot/", "--ticks", 100)
    assert fared["mean_points"] > 0
    assert int(row["program"]["refused"]) == 0
    assert fared == play(cli, "twin/", "--ticks", 100)[0]


def test_new_never_overwrites(cli, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/bot.toml").write_text("my own")
    assert "file_exists: mine/bot.toml is there already" in cli.fails("new", "c", "mine")
    assert [path.read_text() for path in (tmp_path / "mine").iterdir()] == ["my own"]

    (tmp_path / "mine/bot.toml").unlink()
    (tmp_path / "mine/bot.c").symlink_to("nowhere")
    assert "file_exists: mine/bot.c" in cli.fails("new", "c", "mine")


def test_new_writes_the_starters_files_beside_others(cli, tmp_path):
    (tmp_path / "notes.txt").touch()
    assert cli.json("new", "C++", ".")["files"] == ["README.md", "bot.cc", "bot.toml"]
    assert (tmp_path / "bot.cc").read_bytes() == (ROOT / "clients/starters/cpp/bot.cc").read_bytes()


def test_an_unknown_language_is_refused_with_the_known_ones(cli, tmp_path):
    assert f"choose one of {', '.join(LANGUAGES)}" in cli.fails("new", "cobol", "mybot")
    assert not (tmp_path / "mybot").exists()
