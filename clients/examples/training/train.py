"""Teaches bot.py to gather flags among nine wanderers, by PPO. Usage: train.py [UPDATES]"""

import sys

import numpy as np
import torch
from bot import CHOICES, KINDS, OPTIONS, SQUARE, WEIGHTS, prepare
from torch import nn

from darkforest.training import ArrayEnv, Rewards

UPDATES = int(sys.argv[1]) if len(sys.argv) > 1 else 300
MATCHES, HORIZON, BATCH = 512, 16, 1024
GAMMA, LAMBDA, CLIP, ENTROPY, RATE = 0.95, 0.8, 0.2, 0.01, 2e-3

torch.manual_seed(1)
# The last output is the value, and the others are the choices.
network = nn.Sequential(
    *(nn.Linear(SQUARE.size * len(KINDS), 128), nn.ReLU()),
    *(nn.Linear(128, 64), nn.ReLU()),
    nn.Linear(64, CHOICES.shape[1] + 1),
)
optimizer = torch.optim.Adam(network.parameters(), RATE)


def judge(inputs, safe):
    outputs = network(inputs)
    return outputs[:, :-1].masked_fill(~safe, -1e9).log_softmax(1), outputs[:, -1]


@torch.no_grad()
def play(env, seen, scores):
    """Gives the next observation, and the experience of HORIZON ticks."""
    ticks, outcomes = [], []
    for tick in range(HORIZON + 1):
        inputs, actions, safe = map(torch.from_numpy, prepare(seen))
        log_chances, value = judge(inputs, safe)
        if tick == HORIZON:
            break
        choice = log_chances.exp().multinomial(1)
        seen, reward, ended, _, info = env.step(actions.gather(1, choice)[:, 0].numpy())
        scores += info["score"][ended].tolist()
        ticks.append([inputs, safe, choice, log_chances.gather(1, choice)[:, 0], value])
        outcomes.append((torch.from_numpy(reward), torch.from_numpy(~ended)))
    advantage = 0
    for row, (reward, goes_on) in zip(ticks[::-1], outcomes[::-1], strict=True):
        advantage = reward + GAMMA * goes_on * (value + LAMBDA * advantage) - row[-1]
        value = row[-1]
        row.append(advantage)
    return seen, [torch.cat(column) for column in zip(*ticks, strict=True)]


def learn(inputs, safe, choice, old_log_chance, old_value, advantage):
    log_chances, value = judge(inputs, safe)
    ratio = (log_chances.gather(1, choice)[:, 0] - old_log_chance).exp()
    merit = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
    gain = torch.min(ratio * merit, ratio.clamp(1 - CLIP, 1 + CLIP) * merit)
    entropy = -(log_chances.exp() * log_chances).sum(1)
    optimizer.zero_grad()
    ((value - old_value - advantage) ** 2 - gain - ENTROPY * entropy).mean().backward()
    nn.utils.clip_grad_norm_(network.parameters(), 0.5)
    optimizer.step()


# Most flags are taken early, so short matches teach the most.
env = ArrayEnv(MATCHES, settings={"ticks": 100}, rewards=Rewards(score=0, flag=1), **OPTIONS)
seen, _ = env.reset(seed=1)
scores = []
for update in range(1, UPDATES + 1):
    optimizer.param_groups[0]["lr"] = RATE * (1 - (update - 1) / UPDATES)
    seen, experience = play(env, seen, scores)
    for rows in torch.randperm(MATCHES * HORIZON).split(BATCH):
        learn(*(column[rows] for column in experience))
    if update % 50 == 0:
        print(f"update {update}: {np.mean(scores):.2f} points in 100 ticks", flush=True)
        scores.clear()
np.savez(WEIGHTS, *(weights.detach().numpy() for weights in network.parameters()))
