"""The forward model."""

import json
import pickle

import numpy as np
import pytest
from numpy.testing import assert_equal

from darkforest import DarkforestError, Direction
from darkforest.training import ACTIONS, ArrayEnv, Position, action


def test_a_drawn_position_is_copied_and_stepped():
    start = Position.from_board(
        ">GGv\nFPWG", players=[{"bag": "UA"}, {"hp": 80, "bag": "F"}], packs=["FF"]
    )
    shot, walked = start.copy(), start.copy()
    shot.step([action(attack=Direction.RIGHT), None])
    walked.step(["td;w", "w"])
    walked.step(["tr;w", "tl;w"])
    assert str(start).startswith("000000\n0>GGv0\n0FPWG0\n000000\ntick 0\n")
    assert (start.tick, start.alive, start.scores) == (0, [True, True], [0, 1])
    assert (shot.alive, shot.view(0).center, shot.view(1)) == ([True, False], "XGGP0", None)
    assert (walked.tick, walked.alive, walked.scores) == (2, [True, False], [3, 0])
    assert start.state()["flags"][2].tolist() == [0, 1, 2, 0, 0, 0]


def test_a_position_from_an_environment_goes_on_as_it_does():
    crowd = {"ticks": 30, "items": {"foil": {"percent": 100, "period": 3}}}
    crowd["map"] = "\n".join(["G" * 15] * 15)
    env = ArrayEnv(1, seats=150, against=[], settings=crowd, action_mask=True, auto_reset=False)
    env.reset(seed=1)
    position = env.position()
    for actions in np.random.default_rng(1).integers(ACTIONS, size=(29, 150)):
        seen, *_ = env.step(actions)
        position = pickle.loads(pickle.dumps(position))
        position.step(actions)
        assert_equal(position.observe(action_mask=True), seen)
    assert_equal(position.state(), {key: values[0] for key, values in env.state().items()})
    assert position.state()["clock"][3] > 0


def test_a_position_from_a_replay_reaches_its_result(cli, tmp_path):
    cli("sim", "hunter:3", "gunner:9", "--matches", 1, "--ticks", 50, "--replays", ".")
    shown = json.loads(cli("replay", "export", "match-1.replay"))
    position = Position.from_replay(tmp_path / "match-1.replay", tick=20)
    for tick in shown["ticks"][20:]:
        chains = {move["player"]: move["chain"] for move in tick["actions"]}
        position.step([chains.get(seat) for seat in range(12)])
    assert position.over
    assert position.scores == [result["score"] for result in shown["results"]]
    with pytest.raises(DarkforestError, match="match_over"):
        position.step([None] * 12)
    with pytest.raises(DarkforestError, match="from tick 0 to 50"):
        Position.from_replay(tmp_path / "match-1.replay", tick=51)


@pytest.mark.parametrize(
    ("board", "options", "named"),
    [
        ("GG", {}, "at least one player"),
        (">P", {}, "each P"),
        (">Q", {}, '"Q" is not an item'),
        (">G\nG", {}, "same length"),
        (">G", {"players": [{"bag": "M"}]}, "only the letters"),
        (">G", {"players": [{"hp": 0}]}, "hp from 1"),
        (">G", {"tick": 1001}, "1000 ticks"),
    ],
)
def test_an_impossible_position_is_named(board, options, named):
    with pytest.raises(DarkforestError, match=named):
        Position.from_board(board, **options)


def test_a_wrong_step_plays_nothing():
    position = Position(2)
    for wrong in ([0], "ww", [0, ACTIONS], [0, -1], [0, 0.5], [0, "jump"]):
        with pytest.raises((ValueError, DarkforestError), match=r"action|jump"):
            position.step(wrong)
    assert position.tick == 0
