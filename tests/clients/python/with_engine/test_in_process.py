"""The environments on the compiled engine."""

import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import darkforest_engine  # noqa: F401 - Without it, the environments would look for a server.
import numpy as np
import pytest
from numpy.testing import assert_equal

from darkforest import DarkforestError, Direction
from darkforest.training import ACTIONS, LETTERS, ArrayEnv, ParallelEnv, Rewards, action
from harness import ROOT, STUBS
from harness.seasons import MEADOW

SIGNALS = {"action_mask": True, "memory": 4}
CROWDED = {"ticks": 60, "items": {"sophon": {"count": 20}, "droplet": {"count": 40}}}


def safe_actions(seen, random=None):
    random = random or np.random.default_rng(seen["tick"].sum())
    return (seen["action_mask"] * random.random(seen["action_mask"].shape)).argmax(axis=1)


def any_actions(seen, random):
    """Mostly safe, so that bags fill, but some walk to their deaths."""
    rash = random.random(len(seen["hp"])) < 0.2
    return np.where(rash, random.integers(ACTIONS, size=len(rash)), safe_actions(seen, random))


@pytest.mark.parametrize(
    "options",
    [
        {"seats": 3, "against": ["hunter:2", "gunner", "gatherer"], "settings": CROWDED},
        {"against": "wanderer:9", "depth": 12, "settings": CROWDED | {"max_steps": 3}},
        {"seats": 2, "against": [], "depth": 1, "auto_reset": False, "settings": CROWDED},
    ],
)
def test_a_seed_gives_the_same_matches_as_over_practice(practice_service, options):
    random = np.random.default_rng(1)
    with ArrayEnv(6, server=practice_service.address, **options, **SIGNALS) as remote:
        local = ArrayEnv(6, **options, **SIGNALS)
        seen, _ = local.reset(seed=7)
        assert_equal(seen, remote.reset(seed=7)[0])
        endings = 0
        for tick in range(150):
            actions = any_actions(seen, random)
            if tick % 10 == 9:
                actions = random.choice(["TU; w", "s0;tl", "", " ", "jump", "w;w"], len(actions))
            here, there = local.step(actions), remote.step(actions)
            for *_, info in (here, there):
                # A server sends no last view of a survivor.
                last = info.pop("final_obs", [])
                info["last_ticks"] = [final["tick"] for final in last if final]
            assert_equal(here, there)
            seen, endings = here[0], endings + here[2].sum()
    assert endings >= local.num_envs


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda e: pickle.loads(pickle.dumps(e))]
)
def test_a_copy_goes_on_as_the_original_does(clone):
    against = [safe_actions, "hunter", "wanderer"]
    env = ArrayEnv(4, seats=2, against=against, settings=CROWDED, state=True, **SIGNALS)
    seen, _ = env.reset(seed=1)
    env.step(["tu;w"] * 8)
    random = np.random.default_rng(1)
    for _ in range(80):
        seen, *_ = env.step(any_actions(seen, random))
    twin = clone(env)
    for _ in range(80):
        actions = any_actions(seen, random)
        seen, *rest = env.step(actions)
        twins_seen, *twins_rest = twin.step(actions)
        assert_equal((seen, rest[:3]), (twins_seen, twins_rest[:3]))
    assert_equal(env.reset(), twin.reset())


@pytest.mark.parametrize("damage", [200, 255])
def test_a_damaged_pickle_is_refused(damage):
    env = ArrayEnv(1, seats=8, against=())
    turns = [1, 2, 3, 4] * 2
    env.step(turns)
    with pytest.raises(ValueError, match="damaged"):
        pickle.loads(pickle.dumps(env).replace(bytes(turns), bytes([damage] * 8)))


@pytest.mark.parametrize("first", ["darkforest_engine", "darkforest.v1.match_service_pb2_grpc"])
def test_it_forks_and_loads_before_or_after_protobuf(programs, first):
    script = f"""
import {first}, os, sys
from darkforest.training import ArrayEnv
import darkforest.v1.match_service_pb2_grpc
env = ArrayEnv(4)
child = os.fork()
os.write(1, f"{{env.step([5] * 4)[0]['lanes'].tolist()}}\\n".encode())
sys.exit(child and os.waitpid(child, 0)[1])
"""
    path = f"{ROOT}/clients/python/src:{STUBS}"
    parent, child = programs.run(
        sys.executable, "-c", script, env={"PYTHONPATH": path}
    ).splitlines()
    assert parent == child


def test_threads_step_environments_of_their_own():
    def play(_):
        env = ArrayEnv(64)
        env.reset(seed=1)
        return [env.step([tick] * 64)[0] for tick in range(ACTIONS)]

    with ThreadPoolExecutor(2) as pool:
        assert_equal(*pool.map(play, range(2)))


def test_a_survivors_last_view_is_given_in_either_mode():
    def start(mode):
        env = ArrayEnv(
            2, against=[], settings=MEADOW | {"ticks": 1}, autoreset_mode=mode, **SIGNALS
        )
        env.reset(seed=1)
        return env, env.step([action(walk=Direction.UP)] * 2)

    _, (fresh, _, ended, _, info) = start("SameStep")
    later, (last, *_) = start("NextStep")
    assert ended.all()
    assert last["hp"].tolist() == [100, 100]
    assert_equal(info["final_obs"][1], {key: values[1] for key, values in last.items()})
    seen, rewards, ended, _, _ = later.step([0, 0])
    assert_equal(seen, fresh)
    assert not rewards.any()
    assert not ended.any()


def test_a_mask_resets_only_its_matches():
    env = ArrayEnv(3, auto_reset=False)
    env.step([0, 0, 0])
    assert env.reset(options={"reset_mask": [False, True, False]})[0]["tick"].tolist() == [1, 0, 1]


def test_a_function_in_against_plays_as_an_own_seat_would():
    shown = []

    def frozen(seen):
        shown.append(seen)
        return safe_actions(seen)

    options = {"settings": MEADOW | {"ticks": 9, "items": MEADOW["items"] | {"flag": {"count": 9}}}}
    env = ArrayEnv(5, against=["gunner", frozen], **options, **SIGNALS)
    both = ArrayEnv(5, seats=2, against="gunner", **options, **SIGNALS)
    env.reset(seed=1)
    seen, _ = both.reset(seed=1)
    for _ in range(8):
        theirs = {key: values[1::2] for key, values in seen.items()}
        own, *_ = env.step([0] * 5)
        assert_equal(shown.pop(), theirs)
        seen, *_ = both.step(np.column_stack([[0] * 5, safe_actions(theirs)]).ravel())
        assert_equal(own, {key: values[::2] for key, values in seen.items()})


def test_masked_walks_never_drown_and_the_memory_is_the_true_map():
    env = ArrayEnv(64, against="idle", settings={"ticks": 300}, state=True, **SIGNALS)
    seen, _ = env.reset(seed=1)
    random = np.random.default_rng(1)
    for _ in range(250):
        seen, _, _, _, info = env.step(safe_actions(seen, random) % 25)
        assert not {3, 4} & set(info["cause"].tolist())
    terrain = np.array([LETTERS.index(a if a in "TW0X" else "G") for a in LETTERS])
    boards = np.pad(terrain[seen["board"]], ((0, 0), (4, 4), (4, 4)))
    right = 0
    for memory, board, (row, column) in zip(
        seen["memory"], boards, seen["players"][:, 0, :2], strict=True
    ):
        right += (terrain[memory] == board[row : row + 9, column : column + 9])[memory > 0].all()
    # The collapse, or a walk that the other player blocked, can leave one wrong for a while.
    assert right >= 60
    assert (seen["memory"] > 0).mean() > 0.6


def test_shaped_rewards_add_up_to_what_happened():
    def play(**worth):
        env = ParallelEnv(30, settings=CROWDED, action_mask=True, rewards=Rewards(score=0, **worth))
        seen, _ = env.reset(seed=1)
        totals, ends = dict.fromkeys(env.agents, 0), {}
        random = np.random.default_rng(1)
        while env.agents:
            actions = {a: random.choice(np.flatnonzero(seen[a]["action_mask"])) for a in env.agents}
            seen, rewards, _, _, infos = env.step(actions)
            for agent, reward in rewards.items():
                totals[agent] += reward
                ends[agent] = infos[agent] | {"tick": seen[agent]["tick"]}
        assert any(totals.values())
        return [(totals[agent], ends[agent]) for agent in totals]

    assert all(total == 2 * end["kills"] for total, end in play(kill=2))
    assert all(total == -bool(end["cause"]) for total, end in play(death=-1))
    assert all(total == end["tick"] - bool(end["cause"]) for total, end in play(tick=1))
    assert all(total == end["score"] for total, end in play(flag=1) if not end["cause"])
    assert all(total >= end["kills"] for total, end in play(hit=1))
    assert all(total >= 1 for total, end in play(item=1) if end["kills"])


def test_an_episode_is_saved_as_a_replay(cli, tmp_path):
    settings = {"ticks": 40, "player": {"armor": 999}, "items": {"flag": {"count": 300}}}
    env = ArrayEnv(2, against=[safe_actions, "hunter"], settings=settings, **SIGNALS)
    seen, _ = env.reset(seed=1)
    with pytest.raises(DarkforestError, match="no_episode"):
        env.save_replay(tmp_path / "a.replay", match=1)
    for _ in range(40):
        seen, _, ended, _, info = env.step(safe_actions(seen) % 25)
    assert ended[1]
    env.reset()
    env.save_replay(tmp_path / "a.replay", match=1)
    cli("replay", "verify", "a.replay")
    shown = cli.json("replay", "export", "--full", "a.replay")
    assert [seat["name"] for seat in shown["seats"]] == ["seat_0", "policy", "hunter"]
    assert shown["results"][0]["score"] == info["score"][1] > 0


def test_a_match_is_drawn_as_text_and_as_an_image():
    options = {"against": "idle", "settings": MEADOW}
    (text,) = ArrayEnv(1, render_mode="ansi", **options).render()
    assert (text.count(">"), text.count("F")) == (2, 22)
    assert "seat 1: at " in text
    (image,) = ArrayEnv(1, render_mode="rgb_array", **options).render()
    assert (image.shape, image.dtype) == ((108, 108, 3), np.uint8)
    assert len(np.unique(image.reshape(-1, 3), axis=0)) == 6


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"settings": {"ticks": 0}}, "ticks"),
        ({"against": "wizard:2"}, "wizard"),
        ({"against": "hunter:many"}, "hunter:many"),
        ({"against": "idle:200"}, "200 seats"),
        ({"depth": 0}, "depth"),
        ({"memory": -1}, "radius"),
        ({"rewards": {"flags": 1}}, "flags"),
        ({"render_mode": "film"}, "film"),
    ],
)
def test_a_bad_option_is_named(options, named):
    with pytest.raises((DarkforestError, TypeError, ValueError), match=named):
        ArrayEnv(1, **options)


def test_a_wrong_action_plays_nothing():
    env = ArrayEnv(3)
    for wrong in ([0, 0], [0, 0, ACTIONS], [0, 0, -1], [0.5, 0, 0]):
        with pytest.raises(ValueError, match="action"):
            env.step(wrong)
    assert env.step(np.zeros(6, np.uint8)[::2])[0]["tick"].tolist() == [1, 1, 1]
