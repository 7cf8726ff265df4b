"""`darkforest play`, with its keys on stdin."""

import json

import pytest

from harness import BIN
from harness.seasons import MEADOW

pytestmark = pytest.mark.one_database


def views(printed):
    return [json.loads(line) for line in printed.splitlines()]


def test_practice_plays_a_tick_for_each_key_and_repeats_by_seed(cli):
    command = ["play", "--bot", "idle", "--seed", 7, "--json"]
    printed = cli(*command, stdin="w:td;tl\n:fly\nq")
    assert [(view["facing"], view["last_chain"]) for view in views(printed)] == [
        ("DIRECTION_RIGHT", ""),
        ("DIRECTION_UP", "tu"),
        ("DIRECTION_LEFT", "td;tl"),
        ("DIRECTION_LEFT", ""),
    ]
    assert cli(*command, stdin="w:td;tl\n:fly\n") == printed


def test_practice_says_how_the_match_ended(cli, tmp_path):
    (tmp_path / "short.toml").write_text("[matches]\nticks = 2\n")
    process = cli.start("play", "--bot", "idle", "--rules", "short.toml", stdin="...")
    assert process.wait() == 0
    assert "tick    1 of 2" in process.stdout
    assert "survived, with 0 points" in process.stderr


@pytest.mark.usefixtures("match_service")
def test_live_keys_are_played_in_the_season(cli, programs, registry):
    season = registry.create_season(matches=MEADOW | {"min_players": 1, "ticks": 1})
    env = season.register("alice").env
    keys = "{ printf A; sleep 600; }"
    play = programs.start("sh", "-c", f'{keys} | "$0" play --live', BIN / "darkforest", env=env)
    play.wait_for("match 1: survived")
    cli.using(env)("replay", "get", 1, "-o", "1.replay")
    assert '"tl;w"' in cli("replay", "export", "1.replay")
