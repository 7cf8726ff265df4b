import contextlib

from darkforest.training import ParallelEnv


def test_observations_and_actions_lie_in_their_spaces(practice):
    with contextlib.closing(ParallelEnv(6, against=["gunner"], settings={"ticks": 100})) as env:
        seen, _ = env.reset(seed=1)
        assert env.action_space("seat_0") is env.action_space("seat_0")
        assert env.action_space("seat_0") is not env.action_space("seat_1")
        while env.agents:
            seen, *_, infos = env.step({a: env.action_space(a).sample() for a in env.agents})
            for agent, observation in seen.items():
                assert env.observation_space(agent).contains(observation)
                assert "refusal" not in infos[agent]
