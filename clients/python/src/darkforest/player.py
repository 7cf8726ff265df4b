"""A player in a season: registering, being found again, and checking in."""

from __future__ import annotations

import logging
import secrets
from pathlib import Path

from darkforest import roll
from darkforest.connection import default_registry, from_environment
from darkforest.errors import DarkforestError, printable
from darkforest.home import SeasonFolder, draw_token_into, read_token
from darkforest.registry import Registry
from darkforest.v1 import registry_service_pb2 as api
from darkforest.v1.events_pb2 import CheckedIn

log = logging.getLogger("darkforest")


class Player:
    """Make one with `register` or `find`.

    Their `registry` ("host:port") and `season` (a number or a name) default to DARKFOREST_REGISTRY
    and DARKFOREST_SEASON.
    """

    def __init__(self, registry: Registry, token: str) -> None:
        self.registry = registry
        self.token = token
        self._unanswered: tuple[api.Player, api.CheckInRequest] | None = None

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
        server, number = _locate(registry, season)
        folder = SeasonFolder(server.address, number)
        # The token is on disk before it is sent, so a lost reply loses nothing.
        path = folder.token_file(name, invite, ctfd_token)
        is_new = draw_token_into(path)
        request = api.RegisterRequest(
            season=number, name=name, invite=invite, ctfd_token=ctfd_token, token=read_token(path)
        )
        try:
            reply = server.call(request, api.RegisterResponse)
        except DarkforestError as error:
            if is_new and not error.transient:
                path.unlink()
            raise
        folder.keep_receipt(reply.receipt)
        log.info("registered as %s; the token is in %s", printable(reply.player.name), path)
        return cls(server, request.token)

    @classmethod
    def find(cls, name: str = "", *, registry: str = "", season: int | str = "") -> Player:
        """The player whose token is in the environment, or else the one saved on this machine.

        `name`, by default DARKFOREST_PLAYER, chooses among several that are saved.
        """
        if token := token_in_environment():
            return cls(Registry(registry or default_registry()), token)
        name = name or from_environment("PLAYER")
        server, number = _locate(registry, season)
        saved = (cls(server, token) for token in SeasonFolder(server.address, number).tokens())
        known = {known_as: player for player in saved if (known_as := player._name())}
        if name in known:
            return known[name]
        if name or not known:
            sentence = f"no token for {name or 'a player'} is saved here; register with --name"
            raise DarkforestError("no_token", f"{sentence} or --invite, or set DARKFOREST_TOKEN")
        if len(known) > 1:
            sentence = f"set DARKFOREST_PLAYER to one of {', '.join(known)}"
            raise DarkforestError("which_player", sentence)
        return next(iter(known.values()))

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
        calling it again repeats the same check-in.
        """
        before, request = self._unanswered or self._new_check_in(early)
        self._unanswered = before, request
        try:
            reply = self.registry.call(request, api.CheckInResponse, self.token)
            settings = self.registry.season(request.season, self.token).settings.check_in
        except DarkforestError as error:
            if not error.transient:
                self._unanswered = None
            raise
        self._unanswered = None
        SeasonFolder(self.registry.address, request.season).keep_receipt(reply.receipt)
        roll.verify(reply.check_in, before, request.entropy, settings)
        return reply.check_in

    def _new_check_in(self, early: bool) -> tuple[api.Player, api.CheckInRequest]:
        status = self.status()
        wait = status.player.grace_opens_at - status.now_ms / 1000
        if wait > 0 and not early:
            sentence = f"grace opens in {wait:.0f} s, so wait, or pass early=True to take the risk"
            raise DarkforestError("too_early", sentence)
        entropy = secrets.token_bytes(32)
        request = api.CheckInRequest(
            season=status.season, nonce=status.player.nonce, entropy=entropy
        )
        return status.player, request

    def _name(self) -> str:
        """Empty if the registry does not know this token."""
        try:
            return self.status().player.name
        except DarkforestError as error:
            if error.transient:
                raise
            return ""


def token_in_environment() -> str:
    """DARKFOREST_TOKEN, else the token in DARKFOREST_TOKEN_FILE, else empty."""
    path = from_environment("TOKEN_FILE")
    return from_environment("TOKEN") or (read_token(Path(path)) if path else "")


def _locate(registry: str, season: int | str) -> tuple[Registry, int]:
    server = Registry(registry or default_registry())
    return server, server.find_season(str(season or from_environment("SEASON")))
