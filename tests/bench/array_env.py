"""Measures the Python array environment against a practice-only match service, and prints JSON.

Usage: PYTHONPATH=clients/python/src python3 tests/bench/array_env.py HOST:PORT [SECONDS]
"""

import json
import sys
import time

import numpy as np

from darkforest.training import ACTIONS, ArrayEnv

MATCHES = 1024


def measure(server, seconds):
    """One seat a match and no house bots, so that every row is a living agent."""
    actions = np.random.default_rng(1).integers(ACTIONS, size=(64, MATCHES))
    with ArrayEnv(MATCHES, against=[], server=server) as env:
        env.reset(seed=1)
        steps, began, cpu_began = 0, time.perf_counter(), time.process_time()
        while (elapsed := time.perf_counter() - began) < seconds:
            env.step(actions[steps % len(actions)])
            steps += 1
        cpu = time.process_time() - cpu_began
    return {
        "agent_steps_per_second": round(steps * MATCHES / elapsed),
        "per_client_cpu_second": round(steps * MATCHES / cpu),
    }


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1], float(sys.argv[2]) if sys.argv[2:] else 3)))
