"""Prints the benchmark's training rows: for each its name, its figure's name, and that figure.

Usage: array_env.py SAMPLES SECONDS [ROW]...
"""

import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from darkforest.training import ACTIONS, ArrayEnv, Position

# The players have armor, and the board has no droplet, mine or foil, so that they seldom die.
SELDOM_KILLING = {
    "player": {"armor": 40},
    "items": {"droplet": {"count": 0}, "mine": {"count": 0}, "foil": {"percent": 0}},
}
TICKS = 400


class Run:
    """An environment with actions that were chosen beforehand, so that choosing is not timed."""

    def __init__(self, matches, safely=True, against=(), **options):
        options |= {"against": against, "settings": SELDOM_KILLING if safely else None}
        self._env = ArrayEnv(matches, **options)
        rehearsal = ArrayEnv(matches, **options | {"action_mask": True, "memory": 0})
        seen, _ = rehearsal.reset(seed=1)
        random = np.random.default_rng(1)
        self._actions, self.agent_steps = [], 0
        for _ in range(TICKS):
            self.agent_steps += np.count_nonzero(seen["hp"])
            actions = random.integers(ACTIONS, size=rehearsal.num_envs)
            if safely:
                actions = safe_actions(random, seen["action_mask"])
            self._actions.append(actions)
            seen, *_ = rehearsal.step(actions)

    def __call__(self):
        self._env.reset(seed=1)
        for actions in self._actions:
            self._env.step(actions)
        return self.agent_steps


def safe_actions(random, masks):
    """Each walks any safe way or stands, faces at random, and attacks in a quarter of its ticks."""
    rows = len(masks)
    walks = (masks[:, :25:5] * random.random((rows, 5))).argmax(axis=1)
    attacks = random.integers(1, 5, rows) * (random.random(rows) < 0.25)
    return attacks * 25 + walks * 5 + random.integers(5, size=rows)


def copy_and_step():
    position = Position(10, seed=1)
    choices = np.random.default_rng(1).integers(ACTIONS, size=(10_000, 10)).tolist()

    def run():
        for actions in choices:
            position.copy().step(actions)
        return len(choices)

    return run


def rate(run, seconds, clock=time.thread_time):
    done, began = 0, clock()
    while (elapsed := clock() - began) < seconds:
        done += run()
    return done / elapsed


def two_threads_against_one(runs, seconds):
    with ThreadPoolExecutor(2) as pool:
        both = sum(pool.map(lambda run: rate(run, seconds, time.perf_counter), runs))
    return both / rate(runs[0], seconds, time.perf_counter)


ROWS = {
    "array-env": lambda: Run(128, seats=8),
    "array-env-resets": lambda: Run(1024, safely=False),
    "array-env-threads": lambda: [Run(128, seats=8), Run(128, seats=8)],
    "array-env-16": lambda: Run(2, seats=8),
    "array-env-4096": lambda: Run(512, seats=8),
    "array-env-mask": lambda: Run(128, seats=8, action_mask=True),
    "array-env-memory": lambda: Run(128, seats=8, memory=5),
    "array-env-wanderers": lambda: Run(256, against="wanderer:9"),
    "array-env-hunters": lambda: Run(16, against="hunter:9"),
    "position": copy_and_step,
}

if __name__ == "__main__":
    samples, seconds, *chosen = sys.argv[1:]
    rows = []
    for name in chosen or ROWS:
        work = ROWS[name]()
        measure, figure = rate, "steps_per_second"
        if name == "array-env-threads":
            measure, figure = two_threads_against_one, "times_one_thread"
        median = statistics.median(measure(work, float(seconds)) for _ in range(int(samples)))
        rows.append(f"{name} {figure} {median:.4g}")
    print("rows:", *rows)
