"""A player in a season: registering, being found again, and checking in."""

from __future__ import annotations

import logging
import secrets
from pathlib import Path
from typing import NamedTuple

from darkforest import account, roll
from darkforest.connection import default_registry, from_environment
from darkforest.errors import DarkforestError
from darkforest.home import SeasonFolder, read_token
from darkforest.registry import Registry
from darkforest.v1 import registry_service_pb2 as api
from darkforest.v1.events_pb2 import CheckedIn
from darkforest.v1.settings_pb2 import CheckInSettings

log = logging.getLogger("darkforest")

# Each try shows the registry a roll that it could refuse, so there are few.
MOST_CHECK_IN_TRIES = 3


class _Attempt(NamedTuple):
    """A check-in's entropy, with all that the registry had promised before it saw that."""

    before: api.GetPlayerResponse
    settings: CheckInSettings
    entropy: bytes


class Player:
    """Make one with `register` or `find`.

    Their `registry` ("host:port") and `season` (a number or a name) default to DARKFOREST_REGISTRY
    and DARKFOREST_SEASON.
    """

    def __init__(self, registry: Registry, token: str) -> None:
        self.registry = registry
        self.token = token
        self._unanswered: _Attempt | None = None

    @classmethod
    def register(
        cls,
        name: str = "",
        *,
        invite: str = "",
        ctfd_token: str = "",
        registry: str = "",
        season: int | str = "",
    ) -> Player:
        """Joins a season and saves the token. Doing it again finds the same player."""
        server = Registry(registry or default_registry())
        request = api.RegisterRequest(name=name, invite=invite, ctfd_token=ctfd_token)
        return cls(server, account.register(server, _season_text(season), request))

    @classmethod
    def find(cls, name: str = "", *, registry: str = "", season: int | str = "") -> Player:
        """The player whose token is in the environment, or else the one saved on this machine.

        `name`, by default DARKFOREST_PLAYER, chooses among several that are saved.
        """
        server = Registry(registry or default_registry())
        name = name or from_environment("PLAYER")
        token = token_in_environment() or account.find_token(server, _season_text(season), name)
        return cls(server, token)

    def status(self) -> api.GetPlayerResponse:
        """How the player stands, and the registry's clock."""
        return self.registry.call(api.GetPlayerRequest(), api.GetPlayerResponse, self.token)

    @property
    def check_in_unanswered(self) -> bool:
        """Whether the last check-in's reply was lost, so that the next asks for it again."""
        return self._unanswered is not None

    def check_in(self, *, early: bool = False) -> CheckedIn:
        """Rolls once, keeps the receipt and verifies the roll, raising `bad_roll` if it is wrong.

        Before grace opens it raises `too_early` unless `early` is set. After a transient error,
        calling it again repeats the same check-in. A sequencer's value is taken on trust.
        """
        attempt = self._unanswered or self._new_attempt(early)
        for _ in range(MOST_CHECK_IN_TRIES - 1):
            try:
                return self._roll(attempt)
            except DarkforestError as error:
                if error.reason != "wrong_nonce":
                    raise
            request = api.GetPlayerRequest(check_ins=1)
            fresh = self.registry.call(request, api.GetPlayerResponse, self.token)
            check_may_try_again(attempt.before, fresh)
            log.info("the registry replaced the secret, so fresh entropy is sent")
            attempt = _Attempt(fresh, attempt.settings, secrets.token_bytes(32))
        return self._roll(attempt)

    def _new_attempt(self, early: bool) -> _Attempt:
        status = self.status()
        if (wait := _until_grace(status)) > 0 and not early:
            sentence = f"grace opens in {wait:.0f} s, so wait, or pass early=True to take the risk"
            raise DarkforestError("too_early", sentence)
        settings = self.registry.season(status.season, self.token).settings.check_in
        return _Attempt(status, settings, secrets.token_bytes(32))

    def _roll(self, attempt: _Attempt) -> CheckedIn:
        before, settings, entropy = self._unanswered = attempt
        request = api.CheckInRequest(
            season=before.season, nonce=before.player.nonce, entropy=entropy
        )
        try:
            reply = self.registry.call(request, api.CheckInResponse, self.token)
        except DarkforestError as error:
            if not error.transient:
                self._unanswered = None
            raise
        self._unanswered = None
        SeasonFolder(self.registry.address, before.season).keep_receipt(reply.receipt)
        rolled = reply.check_in
        roll.verify(rolled, before.player, entropy, settings)
        proof = "but the sequencer's value was not checked" if settings.sequencer else "verified"
        result = "out" if rolled.out_cause else f"deadline moved {rolled.shift_seconds:+} s"
        log.info("checked in: outcome %d, %s; %s", rolled.outcome, proof, result)
        return rolled


def check_may_try_again(before: api.GetPlayerResponse, fresh: api.GetPlayerResponse) -> None:
    """After a `wrong_nonce`, raises unless a new check-in would stand in for the refused one.

    `fresh` must hold the player's latest check-in.
    """
    if fresh.check_ins and fresh.check_ins[0].checked_in.nonce >= before.player.nonce:
        sentence = "another check-in of yours came first, so this one rolled nothing"
        raise DarkforestError("wrong_nonce", sentence)
    if _until_grace(before) <= 0 < _until_grace(fresh):
        raise DarkforestError("too_early", "your deadline has just moved, so nothing was rolled")


def token_in_environment() -> str:
    """DARKFOREST_TOKEN, else the token in DARKFOREST_TOKEN_FILE, else empty."""
    token, path = from_environment("TOKEN"), from_environment("TOKEN_FILE")
    if path and not token and not (token := read_token(Path(path))):
        raise DarkforestError("invalid_token", f"{path} is empty; save your token in it")
    return token


def _until_grace(status: api.GetPlayerResponse) -> float:
    return status.player.grace_opens_at - status.now_ms / 1000


def _season_text(season: int | str) -> str:
    return str(season or from_environment("SEASON"))
