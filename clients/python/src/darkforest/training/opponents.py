"""Who plays the other seats: house bots, and frozen policies."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from darkforest.match_setup import house_bots
from darkforest.training.encoding import Observation, Policy, read_actions

Against = str | Policy | Sequence[str | Policy]


class Opponents:
    """The policies sit after the caller's seats, and the house bots last."""

    def __init__(self, against: Against) -> None:
        entries = [against] if isinstance(against, str) or callable(against) else list(against)
        self.policies = [entry for entry in entries if callable(entry)]
        self.house_bots = house_bots(str(entry) for entry in entries if not callable(entry))
        self._seen: Observation = {}

    def take_rows(self, seen: Observation, own_rows: int) -> Observation:
        """Keeps the policies' rows for their next move, and gives the caller's."""
        self._seen = {key: values[own_rows:] for key, values in seen.items()}
        return {key: values[:own_rows] for key, values in seen.items()}

    def add_actions(self, actions: NDArray[np.int64], matches: int) -> NDArray[np.int64]:
        """A policy in several seats in a row is called once for them all."""
        parts, start = [actions], 0
        for policy, seats in itertools.groupby(self.policies):
            rows = matches * len(list(seats))
            seen = {key: values[start : start + rows] for key, values in self._seen.items()}
            chosen, chains = read_actions(np.atleast_1d(policy(seen)), rows)
            if chains:
                raise ValueError("a policy in `against` gives numbers, not chains")
            parts.append(chosen)
            start += rows
        return np.concatenate(parts)
