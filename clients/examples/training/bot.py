"""Plays by the network that train.py left in weights.npz. It needs NumPy, and no PyTorch."""

from pathlib import Path

import numpy as np

import darkforest
from darkforest import Direction, training

WEIGHTS = Path(__file__).with_name("weights.npz")
RADIUS = 5
OPTIONS = {"action_mask": True, "memory": RADIUS}

# The network sees the remembered map turned so that it faces up, and chooses its walk and its look
# relative to its facing. So what it learns going one way holds for all four.
SQUARE = np.arange((2 * RADIUS + 1) ** 2).reshape(2 * RADIUS + 1, -1)
TURNED = np.array([np.rot90(SQUARE, turns).ravel() for turns in range(4)])
KINDS = ["FP", " ", "TW0MVE"]
PLANES = np.array([[letter in kind for kind in KINDS] for letter in training.LETTERS], np.float32)


def choices(ahead):
    walks = [None, ahead.anticlockwise, ahead, ahead.clockwise]
    return [
        training.action(walk=walk, face=look)
        for walk in walks
        for look in [*walks[1:], ahead.opposite]
    ]


CHOICES = np.array([choices(facing) for facing in Direction])


def prepare(seen):
    """For each row: the network's inputs, the action of each output, and which of them are safe."""
    facing = seen["facing"] - 1
    cells = np.take_along_axis(seen["memory"].reshape(len(facing), -1), TURNED[facing], axis=1)
    safe = np.take_along_axis(seen["action_mask"], CHOICES[facing], axis=1).astype(bool)
    return PLANES.take(cells, axis=0).reshape(len(facing), -1), CHOICES[facing], safe


def load_policy(path=WEIGHTS):
    """A function for `as_bot`, or for `against`."""
    w1, b1, w2, b2, w3, b3 = np.load(path).values()

    def policy(seen):
        inputs, actions, safe = prepare(seen)
        hidden = np.maximum(np.maximum(inputs @ w1.T + b1, 0) @ w2.T + b2, 0)
        logits = (hidden @ w3.T + b3)[:, :-1]
        # This draws each action by its probability, and the same way whenever a match is repeated.
        noise = np.random.default_rng(seen["tick"][0]).gumbel(size=logits.shape)
        chosen = np.where(safe, logits + noise, -np.inf).argmax(axis=1)
        return actions[np.arange(len(chosen)), chosen]

    return policy


if __name__ == "__main__":
    darkforest.run(training.as_bot(load_policy(), **OPTIONS))
