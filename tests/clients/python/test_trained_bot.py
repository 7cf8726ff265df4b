"""A policy in a contest, where there is no compiled engine."""

import sys

import pytest

from harness import ROOT
from harness.runners import SUBMITTED, Runner
from harness.seasons import MEADOW
from harness.waiting import wait_until

pytestmark = pytest.mark.one_database

# It takes the first walk that is safe, and says when one has brought it a flag.
BOT = """
import darkforest
from darkforest import training

def policy(seen):
    if seen["bag"][0, 0] and seen["memory"][0, 2, 2] == training.LETTERS.index("X"):
        print("took a flag", flush=True)
    return seen["action_mask"][:, 5:25].argmax(axis=1) + 5

darkforest.run(training.as_bot(policy, action_mask=True, memory=2))
"""
ALONE = MEADOW | {"min_players": 1}


def test_it_plays_as_a_submission(registry, match_service, programs, cli, tmp_path):
    season = registry.create_season(**SUBMITTED, matches=ALONE)
    author = cli.using(season.register("alice").env)
    (tmp_path / "mybot").mkdir()
    (tmp_path / "mybot/bot.py").write_text(BOT)
    Runner(programs, registry)
    assert "Version 1 passed" in author("submit", "mybot")
    wait_until(lambda: author.start("logs").wait() == 0)
    assert "took a flag\nIt lost 0 of 10 ticks" in author("logs", 1)


def test_it_plays_live(registry, match_service, programs, tmp_path):
    season = registry.create_season(mode="MODE_ARENA_ONLY", matches=ALONE)
    (tmp_path / "bot.py").write_text(BOT)
    env = season.register("alice").env | {"PYTHONPATH": ROOT / "clients/python/src"}
    programs.start(sys.executable, "bot.py", env=env).wait_for("took a flag")
