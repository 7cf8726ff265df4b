"""Unscored lockstep matches, on a contest's match service or a practice-only one."""

import contextlib
import logging
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from darkforest.connection import Stream, default_registry, from_environment, split_address
from darkforest.errors import DarkforestError, printable
from darkforest.match_setup import NINE_WANDERERS, Settings, as_settings, house_bots
from darkforest.player import Player, token_in_environment
from darkforest.v1.match_service_pb2_grpc import MatchServiceStub
from darkforest.v1.practice_pb2 import (
    PracticeRequest,
    PracticeResponse,
    PracticeSetup,
    PracticeStep,
)
from darkforest.v1.settings_pb2 import MatchSettings
from darkforest.view import Bot, Direction, View, ask, death_cause

log = logging.getLogger("darkforest")


@dataclass(frozen=True)
class Outcome:
    """How one match ended for the bot. `cause` is empty if it survived."""

    score: int
    kills: int
    cause: str


def practise(
    bot: Bot,
    *,
    matches: int = 1,
    against: Sequence[str] = NINE_WANDERERS,
    settings: Settings = None,
    seed: int | None = None,
    server: str = "",
    player: Player | None = None,
) -> Iterator[Outcome]:
    """Plays matches against house bots, one after another, and yields each as it ends.

    The same seed gives the same boards. See Session for `server` and `player`.
    """
    against = house_bots(against)
    setup = PracticeSetup(settings=as_settings(settings), house_bots=against, auto_reset=True)
    with contextlib.closing(Session(server, player)) as session:
        reply = session.start(setup, seed)
        rules, chain = reply.settings, ""
        while matches > 0:
            chain = ask(bot, _view_in(reply, chain, rules, seats=1 + len(against)))
            tick = reply.ticks[0]
            reply = session.step(chain)
            for refusal in reply.refusals:
                log.warning("tick %d: chain refused: %s", tick, printable(refusal.reason))
                chain = ""
            for ending in reply.endings:
                matches, chain = matches - 1, ""
                yield Outcome(ending.score, ending.kills, death_cause(ending.cause))


class Session:
    """One Practice stream.

    `server` is the match service's "host:port": by default DARKFOREST_PRACTICE, else the port
    after the registry's. If it asks for a token, it gets `player`'s or else `Player.find()`'s.
    """

    def __init__(self, server: str = "", player: Player | None = None) -> None:
        host, port = split_address(player.registry.address if player else default_registry())
        self._server = server or from_environment("PRACTICE") or f"{host}:{port + 1}"
        self._token = player.token if player else token_in_environment()
        self._stream = self._open()

    def start(self, setup: PracticeSetup, seed: int | None) -> PracticeResponse:
        """Starts, or starts again, on this seed or a random one."""
        setup.seed = secrets.randbits(64) if seed is None else seed
        try:
            return self._exchange(PracticeRequest(setup=setup))
        except DarkforestError as error:
            if self._token or error.reason != "missing_token":
                raise
        self._token = Player.find().token
        self.close()
        self._stream = self._open()
        return self.start(setup, seed)

    def step(self, chains: str) -> PracticeResponse:
        """Plays a tick, given a line for each seat."""
        return self._exchange(PracticeRequest(step=PracticeStep(chains=chains)))

    def close(self) -> None:
        self._stream.close()

    def _open(self) -> Stream[PracticeRequest, PracticeResponse]:
        return Stream(self._server, self._token, MatchServiceStub, "Practice")

    def _exchange(self, request: PracticeRequest) -> PracticeResponse:
        self._stream.send(request)
        for response in self._stream:
            return response
        raise DarkforestError("closed", f"{self._server} ended the practice", transient=True)


def _view_in(reply: PracticeResponse, last_chain: str, settings: MatchSettings, seats: int) -> View:
    left, center, right, bag = reply.lanes.splitlines()
    return View(
        tick=reply.ticks[0],
        hp=reply.hp[0],
        armor=reply.armor[0],
        facing=Direction(reply.facing[0]),
        left=left,
        center=center,
        right=right,
        bag=bag,
        last_chain=last_chain,
        seats=seats,
        _settings=settings,
    )
