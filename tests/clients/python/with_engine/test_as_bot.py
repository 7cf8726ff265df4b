"""A policy as a bot."""

import random
import sys

import darkforest_engine  # noqa: F401 - Without it, the environments would look for a server.
import numpy as np
from numpy.testing import assert_equal

from darkforest import practise
from darkforest.training import ArrayEnv, as_bot
from harness import ROOT

OPTIONS = {"depth": 9, "action_mask": True, "memory": 3}


def test_its_observations_equal_the_environments_tick_for_tick(practice):
    shown = []

    def policy(seen):
        shown.append(seen)
        return np.random.default_rng(seen["tick"]).choice(np.flatnonzero(seen["action_mask"]))

    match = {"against": ["gunner:3", "wanderer:30"], "settings": {"ticks": 150}}
    # An environment draws the seed of its matches from the one that it is given.
    seed = random.Random(5).getrandbits(64)
    outcomes = list(practise(as_bot(policy, **OPTIONS), matches=3, seed=seed, **match))
    by_bot, shown = shown, []

    env = ArrayEnv(1, **match, **OPTIONS)
    seen, _ = env.reset(seed=5)
    scores = []
    while len(scores) < 3:
        seen, rewards, ended, _, _ = env.step([policy(seen)])
        scores += rewards[ended].tolist()
    assert scores == [outcome.score for outcome in outcomes]
    assert_equal(by_bot, shown)
    assert len(shown) > 150


def test_it_plays_under_sim_with_no_engine_and_no_grpc(cli, tmp_path):
    (tmp_path / "bot.py").write_text(
        "import sys\n"
        "sys.modules['darkforest_engine'] = sys.modules['grpc'] = None\n"
        "import darkforest\n"
        "from darkforest import training\n"
        "policy = lambda seen: seen['action_mask'][:, 5:25].argmax(axis=1) + 5\n"
        "darkforest.run(training.as_bot(policy, action_mask=True, memory=2))\n"
    )
    options = ["--matches", 1, "--ticks", 20, "--replays", ".", "--bot-timeout", "90s"]
    cli.using(PYTHONPATH=ROOT / "clients/python/src")(
        "sim", f"pipe:{sys.executable} bot.py", *options
    )
    ticks = cli.json("replay", "export", "match-1.replay")["ticks"]
    assert all(";w" in tick["actions"][0]["chain"] for tick in ticks)
