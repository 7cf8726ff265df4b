"""One match, with PettingZoo's parallel API."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from darkforest.training import spaces
from darkforest.training.array_env import METADATA, ArrayEnv, Info, row_of
from darkforest.training.encoding import Observation
from darkforest.training.one_match import OneMatch, info_of
from darkforest.training.opponents import Against

if TYPE_CHECKING:
    import gymnasium

# PettingZoo's wrappers check for its base class, but nothing here needs it.
try:
    from pettingzoo import ParallelEnv as Base
except ImportError:
    Base = object


class ParallelEnv(OneMatch, Base):  # type: ignore[misc]
    """The agents "seat_0", "seat_1" and so on, with any opponents in further seats.

    An agent leaves `agents` when it dies or the match ends, and never revives. Observations,
    actions and the other options are those of ArrayEnv.
    """

    metadata = METADATA | {"name": "darkforest_v0", "is_parallelizable": True}

    def __init__(self, seats: int = 10, *, against: Against = (), **options: Any) -> None:
        super().__init__(ArrayEnv(1, seats=seats, against=against, auto_reset=False, **options))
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
            {agent: info_of(info, seat) for agent, seat in live.items()},
        )
        self.agents = [agent for agent, seat in live.items() if not ended[seat]]
        return results

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        return self._env.single_observation_space

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        """Each agent has its own, to be seeded on its own."""
        if agent not in self._action_spaces:
            self._action_spaces[agent] = spaces.action_space()
        return self._action_spaces[agent]

    def _live_seats(self) -> dict[str, int]:
        return {agent: int(agent.removeprefix("seat_")) for agent in self.agents}

    def _split(self, observations: Observation) -> dict[str, Observation]:
        return {agent: row_of(observations, seat) for agent, seat in self._live_seats().items()}
