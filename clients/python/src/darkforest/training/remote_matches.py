"""Matches on a server, over Practice."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NoReturn

import numpy as np
from numpy.typing import NDArray

from darkforest.errors import DarkforestError
from darkforest.player import Player
from darkforest.practice import Session
from darkforest.training.encoding import Arrays, Encoding
from darkforest.training.engine import HOW_TO_INSTALL
from darkforest.training.local_matches import Stepped
from darkforest.v1.practice_pb2 import PracticeResponse, PracticeSetup


class RemoteMatches:
    """It has the methods of LocalMatches that Practice can serve."""

    def __init__(
        self, setup: PracticeSetup, depth: int | None, server: str, player: Player | None
    ) -> None:
        self._setup = setup
        self._session = Session(server, player)
        try:
            # The server completes the settings, and the shape of an observation depends on them.
            self.settings = self._session.start(setup, None).settings
            self._encoding = Encoding(self.settings, depth)
        except BaseException as error:
            self.close()
            if isinstance(error, DarkforestError) and error.transient and not (server or player):
                error.sentence += f"; to play with no server, {HOW_TO_INSTALL}"
            raise

    def reset(self, seed: int) -> Arrays:
        return self._read(self._session.start(self._setup, seed))

    def step(self, actions: NDArray[np.int64], chains: Sequence[str]) -> Stepped:
        reply = self._session.step("\n".join(chains or self._encoding.chains(actions)))
        ended, endings = np.zeros(len(actions), np.bool_), np.zeros((4, len(actions)), np.int32)
        for end in reply.endings:
            ended[end.seat] = True
            endings[:, end.seat] = end.score, end.kills, end.cause, self._ticks[end.seat] + 1
        refusals = {refusal.seat: refusal.reason for refusal in reply.refusals}
        rewards = endings[0].astype(np.float32)
        return self._read(reply), rewards, ended, len(reply.endings), endings, refusals

    def restart_ended(self, arrays: Arrays) -> None:
        """The server has done so already."""

    def close(self) -> None:
        self._session.close()

    def __getstate__(self) -> NoReturn:
        raise TypeError("matches on a server cannot be pickled or copied; play in process")

    def _read(self, reply: PracticeResponse) -> Arrays:
        self._ticks = np.repeat(np.array(reply.ticks, np.int32), self._setup.own_seats)
        columns = [np.array(column, np.int32) for column in (reply.hp, reply.armor, reply.facing)]
        return self._encoding.read_lines(reply.lanes, [*columns, self._ticks])
