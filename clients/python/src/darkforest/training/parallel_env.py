"""One match, with PettingZoo's parallel API."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from darkforest.player import Player
from darkforest.practice import Settings
from darkforest.training.array_env import ArrayEnv, Info
from darkforest.training.encoding import Observation
from darkforest.view import death_cause

if TYPE_CHECKING:
    import gymnasium

# PettingZoo's wrappers check for its base class, but nothing here needs it.
try:
    from pettingzoo import ParallelEnv as Base
except ImportError:
    Base = object


class ParallelEnv(Base):  # type: ignore[misc]
    """The agents "seat_0", "seat_1" and so on, with any house bots in further seats.

    An agent leaves `agents` when it dies or the match ends, with its score as its only reward, and
    never revives. Observations, actions and the other arguments are those of ArrayEnv.
    """

    def __init__(
        self,
        seats: int = 10,
        *,
        against: Sequence[str] = (),
        settings: Settings = None,
        depth: int | None = None,
        server: str = "",
        player: Player | None = None,
    ) -> None:
        self._env = ArrayEnv(
            1,
            seats=seats,
            against=against,
            settings=settings,
            depth=depth,
            auto_reset=False,
            server=server,
            player=player,
        )
        self.metadata = {"name": "darkforest_v0", "render_modes": []}
        self.render_mode = None
        self.possible_agents = [f"seat_{seat}" for seat in range(seats)]
        self.agents: list[str] = []
        self._action_spaces: dict[str, gymnasium.Space[Any]] = {}

    def reset(
        self, seed: int | None = None, options: object = None
    ) -> tuple[dict[str, Observation], dict[str, Info]]:
        observations, _ = self._env.reset(seed)
        self.agents = list(self.possible_agents)
        return self._split(observations), {agent: {} for agent in self.agents}

    def step(
        self, actions: Mapping[str, int] | Mapping[str, str]
    ) -> tuple[
        dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], dict[str, Info]
    ]:
        """Each result has an entry for every agent that was live. One given no action waits."""
        if unknown := actions.keys() - set(self.possible_agents):
            raise ValueError(f"no such agents: {sorted(unknown)}")
        if not self.agents:
            return {}, {}, {}, {}, {}
        as_text = {isinstance(action, str) for action in actions.values()}
        if len(as_text) > 1:
            raise ValueError("give every action as a number, or every one as a chain")
        nothing = "" if True in as_text else 0
        chosen: list[Any] = [actions.get(agent, nothing) for agent in self.possible_agents]
        observations, rewards, ended, _, info = self._env.step(chosen)

        live = self._live_seats()
        results = (
            self._split(observations),
            {agent: float(rewards[seat]) for agent, seat in live.items()},
            {agent: bool(ended[seat]) for agent, seat in live.items()},
            dict.fromkeys(live, False),
            {agent: _info_of(seat, info, ended[seat]) for agent, seat in live.items()},
        )
        self.agents = [agent for agent, seat in live.items() if not ended[seat]]
        return results

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self._env.single_observation_space

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        """Each agent has its own, to be seeded on its own."""
        if agent not in self._action_spaces:
            self._action_spaces[agent] = copy.deepcopy(self._env.single_action_space)
        return self._action_spaces[agent]

    def close(self) -> None:
        self._env.close()

    def _live_seats(self) -> dict[str, int]:
        return {agent: int(agent.removeprefix("seat_")) for agent in self.agents}

    def _split(self, observations: Observation) -> dict[str, Observation]:
        return {
            agent: {key: column[seat, ...] for key, column in observations.items()}
            for agent, seat in self._live_seats().items()
        }


def _info_of(seat: int, info: Info, ended: bool) -> Info:
    own: Info = {}
    if ended:
        own = {"kills": int(info["kills"][seat]), "cause": death_cause(int(info["cause"][seat]))}
    if seat in info["refusals"]:
        own["refusal"] = info["refusals"][seat]
    return own
