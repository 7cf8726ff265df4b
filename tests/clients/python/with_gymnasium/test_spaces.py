"""The environments by Gymnasium's own checks and wrappers."""

import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector

from darkforest.training import ArrayEnv, ParallelEnv

EVERYTHING = {"action_mask": True, "memory": 3, "state": True, "settings": {"ticks": 30}}
pytestmark = pytest.mark.filterwarnings("error")


def test_observations_and_actions_lie_in_their_spaces():
    env = ParallelEnv(6, against=["gunner"], **EVERYTHING)
    seen, _ = env.reset(seed=1)
    assert env.action_space("seat_0") is env.action_space("seat_0")
    assert env.action_space("seat_0") is not env.action_space("seat_1")
    while env.agents:
        actions = {a: env.action_space(a).sample(seen[a]["action_mask"]) for a in env.agents}
        seen, *_, infos = env.step(actions)
        assert env.state() in env.state_space
        for agent, observation in seen.items():
            assert observation in env.observation_space(agent)
            assert "refusal" not in infos[agent]


def test_the_bounds_are_the_most_that_the_rules_allow():
    space = ArrayEnv(1).single_observation_space
    assert (space["hp"].high, space["armor"].high, space["tick"].high) == (200, 40, 1000)
    assert space["bag"].high.tolist() == [20, 10, 5, 1, 2, 4, 1]


@pytest.mark.parametrize("options", [{}, EVERYTHING | {"render_mode": "rgb_array"}])
def test_forest_passes_check_env(options):
    env = gymnasium.make("darkforest/Forest-v0", **options)
    check_env(env.unwrapped)
    assert pickle.loads(pickle.dumps(env)).reset(seed=1)[0] in env.observation_space


@pytest.mark.parametrize("mode", [AutoresetMode.SAME_STEP, AutoresetMode.NEXT_STEP])
def test_the_vector_env_takes_the_usual_wrappers(mode):
    env = ArrayEnv(8, seats=2, autoreset_mode=mode, **EVERYTHING)
    assert env.metadata["autoreset_mode"] is mode
    if mode is AutoresetMode.NEXT_STEP:
        env = vector.FlattenObservation(env)
    env = vector.DictInfoToList(vector.NormalizeReward(vector.RecordEpisodeStatistics(env)))
    env.reset(seed=1)
    env.action_space.seed(1)
    ends = []
    for _ in range(40):
        seen, _, ended, _, infos = env.step(env.action_space.sample())
        assert seen in env.observation_space
        ends += [infos[row] for row in np.flatnonzero(ended)]
    assert len(ends) >= 16
    assert all(info["episode"]["r"] == info["score"] for info in ends)
    if mode is AutoresetMode.SAME_STEP:
        assert all(info["final_obs"] in env.single_observation_space for info in ends)


def test_make_vec_gives_forests_spaces_and_resets_in_the_next_step():
    env = gymnasium.make_vec("darkforest/Forest-v0", 4, against="idle", settings={"ticks": 5})
    single = gymnasium.make("darkforest/Forest-v0", against="idle", settings={"ticks": 5})
    assert env.single_observation_space == single.observation_space
    env = vector.RecordEpisodeStatistics(
        vector.NormalizeObservation(vector.FlattenObservation(env))
    )
    env.reset(seed=1)
    for _ in range(11):
        env.step(np.zeros(4, int))
    assert list(env.length_queue) == [5] * 8
