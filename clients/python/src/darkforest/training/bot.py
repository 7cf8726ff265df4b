"""A trained policy as a bot. It needs NumPy and Protobuf, but not the compiled engine."""

import numpy as np

from darkforest.factory import per_match
from darkforest.training.encoding import Policy, as_observation, read_actions
from darkforest.training.observer import Observer
from darkforest.v1.settings_pb2 import MatchSettings
from darkforest.view import Bot, View


def as_bot(
    policy: Policy, *, depth: int | None = None, action_mask: bool = False, memory: int = 0
) -> Bot:
    """A bot that shows `policy` what an ArrayEnv of one row would, given the same options."""

    def set_up(settings: MatchSettings, _seats: int) -> Bot:
        observer = Observer(settings, 1, depth, action_mask, memory)

        def act(view: View) -> str:
            observer.note_chains([view.last_chain])
            seen = observer.extend(as_observation(observer.encoding.read_views([view], view.tick)))
            actions, chains = read_actions(np.atleast_1d(policy(seen)), 1)
            return (chains or observer.encoding.chains(actions))[0]

        return act

    return per_match(set_up)
