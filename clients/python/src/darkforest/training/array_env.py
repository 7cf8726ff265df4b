"""Many matches at once, as a Gymnasium VectorEnv."""

from __future__ import annotations

import copy
import functools
import os
import random
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from darkforest.match_setup import NINE_WANDERERS, Settings, as_settings
from darkforest.training import spaces, whole_state
from darkforest.training.encoding import Arrays, Observation, as_observation, read_actions
from darkforest.training.engine import engine, has_engine
from darkforest.training.local_matches import LocalMatches, Rewards
from darkforest.training.observer import Bounds, Observer
from darkforest.training.opponents import Against, Opponents
from darkforest.training.position import Position
from darkforest.training.spaces import AutoresetMode
from darkforest.v1.practice_pb2 import PracticeSetup

if TYPE_CHECKING:
    import gymnasium

    from darkforest.player import Player
    from darkforest.training.remote_matches import RemoteMatches

Info = dict[str, Any]
Flags = NDArray[np.bool_]
METADATA: dict[str, Any] = {"render_modes": ["ansi", "rgb_array"], "render_fps": 10}


class ArrayEnv(spaces.VectorEnv):
    """`matches` side by side, in each of which `seats` are yours. Every array has a row a seat.

    A match is replaced once all your seats in it have terminated. Until then a seat that is done
    has 0 hp and no reward, and its actions are ignored. Nothing is ever truncated.

    It plays in process, unless it is given a `server` or a `player` as for `darkforest.practise`,
    or the engine is not installed. docs/training.md describes the other options.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.SAME_STEP}
    # Of hp, armor, facing and tick, for one seat.
    _NUMBER_SHAPE: tuple[int, ...] = ()

    def __init__(
        self,
        matches: int = 1024,
        *,
        seats: int = 1,
        against: Against = NINE_WANDERERS,
        settings: Settings = None,
        depth: int | None = None,
        action_mask: bool = False,
        memory: int = 0,
        state: bool = False,
        rewards: Rewards | Mapping[str, float] | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        auto_reset: bool = True,
        render_mode: str | None = None,
        server: str = "",
        player: Player | None = None,
    ) -> None:
        self.closed = True
        if matches < 1 or seats < 1:
            raise ValueError("matches and seats must be at least 1")
        if render_mode not in (None, *METADATA["render_modes"]):
            raise ValueError(f'render_mode is "ansi" or "rgb_array", not {render_mode!r}')
        mode = AutoresetMode(autoreset_mode) if auto_reset else AutoresetMode.DISABLED
        self.metadata = METADATA | {"autoreset_mode": mode}
        self.render_mode, self.num_envs = render_mode, matches * seats
        self._same_step = mode is AutoresetMode.SAME_STEP
        self._count, self._seats, self._with_state = matches, seats, state
        self._opponents = opponents = Opponents(against)
        setup = PracticeSetup(
            settings=as_settings(settings),
            matches=matches,
            own_seats=seats + len(opponents.policies),
            house_bots=opponents.house_bots,
            auto_reset=mode is not AutoresetMode.DISABLED,
        )
        self._matches: LocalMatches | RemoteMatches
        self._has_server = bool(server or player)
        if has_engine() and not self._has_server:
            worths = rewards if isinstance(rewards, Rewards) else Rewards(**(rewards or {}))
            self._matches = LocalMatches(setup, seats, depth, worths)
        else:
            if opponents.policies or state or rewards or render_mode or mode.value == "NextStep":
                self._local("a policy in `against`, state, rewards, render_mode or NextStep")
            # This brings in gRPC, which play in process does without.
            from darkforest.training.remote_matches import RemoteMatches

            self._matches = RemoteMatches(setup, depth, server, player)
        self.closed = False
        self.settings = self._matches.settings
        rows, all_seats = matches * setup.own_seats, setup.own_seats + len(setup.house_bots)
        self._observer = Observer(self.settings, rows, depth, action_mask, memory)
        self._state_bounds = whole_state.state_bounds(self.settings, all_seats)
        self._is_plain = not (action_mask or memory or state or opponents.policies)
        self._is_plain &= not self._NUMBER_SHAPE
        self._blanks: dict[int, Observation] = {}
        self._seeds = random.Random()
        self.reset()

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[Observation, Info]:
        """A seed fixes these matches and those of every later reset that gives none.

        With the option `reset_mask`, only the matches that have one of those rows are replaced.
        """
        if options and "reset_mask" in options:
            matches = self._local("reset_mask")
            arrays = matches.observe()
            chosen = np.reshape(options["reset_mask"], (self._count, self._seats)).any(axis=1)
            matches.compiled.restart(np.flatnonzero(chosen).tolist(), *arrays)
            return self._observe(arrays), {}
        if seed is not None:
            super().reset(seed=abs(int(seed)))
            self._seeds.seed(int(seed))
        return self._observe(self._matches.reset(self._seeds.getrandbits(64))), {}

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float32], Flags, Flags, Info]:
        """Plays a tick, given a number from `action` for each seat, or a chain's text for each.

        Returns observations, rewards, terminations, truncations and info. The info has `score`,
        `kills` and the DeathCause `cause` for seats that terminated, and `refusals` by seat.
        """
        numbers, chains = read_actions(actions, self.num_envs)
        if self._opponents.policies:
            numbers = self._opponents.add_actions(numbers, self._count)
        arrays, rewards, ended, count, endings, refusals = self._matches.step(numbers, chains)
        if not self._is_plain:
            self._observer.note_actions(numbers)
            self._observer.note_chains(["" if i in refusals else c for i, c in enumerate(chains)])
        info = {"score": endings[0], "kills": endings[1], "cause": endings[2]}
        more: Info = {"_score": ended, "_kills": ended, "_cause": ended, "refusals": refusals}
        if count and self._same_step:
            more["final_info"], more["_final_info"] = info | more, ended
            more["final_obs"], more["_final_obs"] = self._finals(arrays, ended, endings), ended
            self._matches.restart_ended(arrays)
        return self._observe(arrays), rewards, ended, np.zeros(self.num_envs, np.bool_), info | more

    def state(self) -> Observation:
        """The whole of each match, hidden parts included, with a row a match."""
        return whole_state.read_state(
            self._local("state").compiled, self._state_bounds, self._count
        )

    def render(self) -> tuple[Any, ...] | None:
        """The whole board, as text or as an image, for each row."""
        if not self.render_mode:
            return None
        state, frames = self.state(), []
        for match in range(self._count):
            one = {key: values[match] for key, values in state.items()}
            is_text = self.render_mode == "ansi"
            frame = (
                whole_state.draw_text(one) if is_text else whole_state.draw_image(one, self._seats)
            )
            frames += [frame] * self._seats
        return tuple(frames)

    def position(self, match: int = 0) -> Position:
        """A copy of a match as it stands, to search from."""
        return Position.from_snapshot(self._local("position").compiled.snapshot(match))

    def save_replay(self, path: str | os.PathLike[str], match: int = 0) -> None:
        """Saves the last episode that ended in the place of that match."""
        names = [f"seat_{seat}" for seat in range(self._seats)]
        names += ["policy"] * len(self._opponents.policies)
        Path(path).write_bytes(self._local("save_replay").compiled.replay_file(match, names))

    @functools.cached_property
    def single_observation_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        bounds = self._observer.bounds() | (self._state_bounds if self._with_state else {})
        return spaces.dict_space(self._shaped(bounds))

    @functools.cached_property
    def single_action_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return spaces.action_space()

    @functools.cached_property
    def observation_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return spaces.batched(self.single_observation_space, self.num_envs)

    @functools.cached_property
    def action_space(self) -> gymnasium.Space[Any]:  # type: ignore[override]
        return spaces.batched(self.single_action_space, self.num_envs)

    @functools.cached_property
    def single_state_space(self) -> gymnasium.Space[Any]:
        return spaces.dict_space(self._state_bounds)

    def close(self, **_: Any) -> None:
        # Gymnasium also closes one whose options were refused.
        if not self.closed and hasattr(self, "_matches"):
            self._matches.close()
        self.closed = True

    def __enter__(self) -> ArrayEnv:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __copy__(self) -> ArrayEnv:
        """A shallow copy would step the same matches."""
        return copy.deepcopy(self)

    def _local(self, feature: str) -> LocalMatches:
        if self._has_server:
            raise ValueError(f"{feature} works only in process, so give no server and no player")
        engine()
        assert isinstance(self._matches, LocalMatches)
        return self._matches

    def _observe(self, arrays: Arrays) -> Observation:
        seen = as_observation(arrays)
        if self._is_plain:
            return seen
        seen = self._shaped(self._observer.extend(seen), -1)
        if self._opponents.policies:
            seen = self._opponents.take_rows(seen, self.num_envs)
        if self._with_state:
            seen |= whole_state.state_by_seat(self.state(), self._seats)
        return seen

    def _shaped(self, seen: Bounds, *rows: int) -> Bounds:
        for key in ("hp", "armor", "facing", "tick"):
            seen[key] = seen[key].reshape((*rows, *self._NUMBER_SHAPE))
        return seen

    def _finals(self, arrays: Arrays, ended: Flags, endings: NDArray[np.int32]) -> NDArray[Any]:
        """Each ended seat's last observation, as Gymnasium lays them out."""
        finals = np.empty(self.num_envs, object)
        (rows,) = ended.nonzero()
        causes, ticks = endings[2:].take(rows, axis=1).tolist()
        finals[rows] = [(self._blanks.get(tick) or self._blank(tick)).copy() for tick in ticks]
        if 0 in causes and isinstance(self._matches, LocalMatches):
            seen, survivors = self._observe(arrays), rows[np.equal(causes, 0)]
            kept = {key: values[survivors] for key, values in seen.items()}
            finals[survivors] = [row_of(kept, row) for row in range(len(survivors))]
        return finals

    def _blank(self, tick: int) -> Observation:
        """Dying is so common that the dead share their arrays, which are therefore read-only."""
        if self._blanks:
            seen = next(iter(self._blanks.values()))
        else:
            state = self._state_bounds if self._with_state else {}
            seen = self._observer.blank() | {key: 0 * most for key, most in state.items()}
        seen = self._shaped(seen | {"tick": np.array(tick, np.int32)})
        for values in seen.values():
            values.flags.writeable = False
        return self._blanks.setdefault(tick, seen)


def row_of(seen: Observation, row: int) -> Observation:
    return {key: values[row, ...] for key, values in seen.items()}
