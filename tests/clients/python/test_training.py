"""Practice, and the two environments over it, which need no compiled engine."""

import contextlib
import copy
import sys

import numpy as np
import pytest

from darkforest import DarkforestError, Direction, practise
from darkforest.training import ACTIONS, LETTERS, ArrayEnv, ParallelEnv, action
from darkforest.training.encoding import Encoding, as_observation
from harness.certificates import Authority
from harness.seasons import MEADOW
from harness.services import MatchService

pytestmark = pytest.mark.usefixtures("practice")


@pytest.fixture(autouse=True)
def no_engine(monkeypatch):
    monkeypatch.setitem(sys.modules, "darkforest_engine", None)


def test_practice_repeats_on_a_seed_and_tells_the_bot_what_counted():
    def record(seed):
        views = []

        def bot(view):
            views.append(view)
            return ["tu", "jump", None][view.tick]

        assert len(list(practise(bot, matches=2, settings={"ticks": 3}, seed=seed))) == 2
        return views

    assert [view.last_chain for view in record(1)] == ["", "tu", ""] * 2
    assert record(1) == record(1) != record(2)


def test_a_ca_file_turns_on_tls(programs, environment, tmp_path):
    authority = Authority(tmp_path)
    server = MatchService(programs, None, *authority.flags).address
    with pytest.raises(DarkforestError, match="unavailable"):
        ArrayEnv(1, server=server)
    environment({"DARKFOREST_CA_FILE": authority.file})
    with ArrayEnv(1, server=server) as env:
        assert env.reset()[0]["hp"].tolist() == [100]


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"settings": {"tiks": 3}}, "tiks"),
        ({"settings": {"ticks": 0}}, "ticks"),
        ({"against": ["wizard"]}, "wizard"),
        ({"server": "nowhere"}, "HOST:PORT"),
    ],
)
def test_a_bad_setup_is_named(options, named):
    with pytest.raises(DarkforestError, match=named):
        ArrayEnv(1, **options)


def test_views_become_arrays_and_actions_use_the_strongest_weapon():
    with ArrayEnv(1) as env:
        encoding = Encoding(env.settings, depth=3)
    lanes = "T\nXGFW0\nGE\nFUFKU\n" + "\n\n\n\n" + "0\nXT\nP\nR\n"
    numbers = [[80, 0, 100], [0, 0, 10], [1, 0, 4], [4, 4, 4]]
    seen = as_observation(encoding.read_lines(lanes, numbers))
    letters = np.array(list(LETTERS))[seen["lanes"]]
    assert [["".join(lane) for lane in seat] for seat in letters] == [
        ["T  ", "XGF", "GE "],
        ["   ", "   ", "   "],
        ["0  ", "XT ", "P  "],
    ]
    assert seen["bag"].tolist() == [[2, 2, 1, 0, 0, 0, 0], [0] * 7, [0, 0, 0, 0, 0, 1, 0]]
    assert seen["hp"].tolist() == [80, 0, 100]
    assert seen["tick"].tolist() == [4, 4, 4]

    dodge = action(attack=Direction.LEFT, walk=Direction.UP, face=Direction.DOWN)
    chains = encoding.chains(np.array([dodge, action(), dodge]))
    assert chains == ["tl;s3;tu;w;td", "", "tl;s-1;tu;w;td"]


def test_a_wrong_action_is_refused():
    with ArrayEnv(3) as env:
        for wrong in ([0, 0], [0, 0, ACTIONS], [0, 0, -1], [0.5, 0, 0]):
            with pytest.raises(ValueError, match="action"):
                env.step(wrong)


def test_what_needs_the_engine_says_so(practice_service, programs):
    with pytest.raises(DarkforestError, match="darkforest-engine"):
        ArrayEnv(1, state=True)
    with pytest.raises(ValueError, match="only in process"):
        ArrayEnv(1, rewards={"flag": 1}, server=practice_service.address)
    with ArrayEnv(1) as env, pytest.raises(TypeError, match="in process"):
        copy.deepcopy(env)
    practice_service.stop()
    with pytest.raises(DarkforestError, match=r"unavailable.*darkforest-engine"):
        ArrayEnv(1)


def test_every_action_is_a_valid_chain():
    with ArrayEnv(ACTIONS, against=[]) as env:
        env.reset(seed=1)
        assert env.step(np.arange(ACTIONS))[4]["refusals"] == {}
        assert env.step(["w\nw", *["tu"] * (ACTIONS - 1)])[4]["refusals"].keys() == {0}


def test_matches_reset_themselves_and_pay_the_score():
    walks = [action(walk=direction) for direction in Direction]
    with ArrayEnv(8, seats=2, against=["idle"], settings=MEADOW | {"ticks": 5}) as env:
        seen, _ = env.reset(seed=1)
        assert seen["lanes"].shape == (16, 3, 7)
        for _match in range(2):
            for walk in walks:
                seen, rewards, terminated, _, _ = env.step([walk] * 16)
                assert not rewards.any()
                assert not terminated.any()
            flags = seen["bag"][:, 0]
            seen, rewards, terminated, truncated, _ = env.step([action()] * 16)
            assert terminated.all()
            assert not truncated.any()
            assert rewards.tolist() == flags.tolist() != [0] * 16
            assert not seen["tick"].any()


def test_a_seed_fixes_later_resets_too():
    with ArrayEnv(4) as env:
        runs = [[env.reset(seed)[0]["lanes"].tolist() for seed in (5, None)] for _ in range(2)]
    assert runs[0] == runs[1]
    assert runs[0][0] != runs[0][1]


def test_agents_end_once_and_never_revive():
    with contextlib.closing(ParallelEnv(10, settings={"ticks": 40})) as env:
        seen, _ = env.reset(seed=1)
        assert list(seen) == env.agents == env.possible_agents
        causes = {}
        while live := list(env.agents):
            # All but one walk until something stops them.
            seen, rewards, terminated, _, infos = env.step(dict.fromkeys(live[1:], "w"))
            assert list(seen) == list(rewards) == list(terminated) == live
            assert not causes.keys() & live
            causes |= {agent: infos[agent]["cause"] for agent in live if terminated[agent]}
    assert causes.keys() == set(env.possible_agents)
    assert causes["seat_0"] == ""
    assert {"water", "void"} & set(causes.values())
