"""Prints how many agent-steps a second the array environment makes, as the median of samples.

Usage: array_env.py HOST:PORT SAMPLES SECONDS
"""

import statistics
import sys
import time

import numpy as np

from darkforest.training import ACTIONS, ArrayEnv

MATCHES = 1024


def steps_per_second(env, seconds):
    actions = np.random.default_rng(1).integers(ACTIONS, size=(64, MATCHES))
    steps, began = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - began) < seconds:
        env.step(actions[steps % len(actions)])
        steps += 1
    return steps * MATCHES / elapsed


if __name__ == "__main__":
    server, samples, seconds = sys.argv[1:]
    # One seat a match and no house bots, so that every row is a living agent.
    with ArrayEnv(MATCHES, against=[], server=server) as env:
        env.reset(seed=1)
        rates = [steps_per_second(env, float(seconds)) for _ in range(int(samples))]
    print("steps a second:", statistics.median(rates))
