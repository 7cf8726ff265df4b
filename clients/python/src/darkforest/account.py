"""Players whose tokens are saved on this machine: registering one, and finding one again."""

import contextlib
import logging
from typing import NamedTuple

from darkforest.errors import DarkforestError, printable
from darkforest.home import SeasonFolder, draw_token_into, read_token, saved_seasons
from darkforest.names import name_key
from darkforest.registry import Registry
from darkforest.v1 import registry_service_pb2 as api
from darkforest.v1.settings_pb2 import REGISTRATION_CTFD

log = logging.getLogger("darkforest")


class SavedPlayer(NamedTuple):
    name: str
    season: int
    season_ended: bool = False


def register(registry: Registry, season: str, request: api.RegisterRequest) -> str:
    """Returns the token. Among several open seasons, an invite finds its own."""
    try:
        number = registry.find_season(season)
    except DarkforestError as error:
        if error.reason != "ambiguous_season" or not request.invite:
            raise
        return _register_where_invited(registry, request)
    return _register_in(number, registry, request)


def find_token(registry: Registry, season: str, name: str) -> str:
    """The token of the saved player with this name or, without one, of the only saved player."""
    try:
        number = registry.find_season(season)
    except DarkforestError as error:
        if error.reason != "ambiguous_season":
            raise
        if not (number := season_of_saved(_all_saved(registry), name)):
            raise
    known = _saved_tokens(registry, number)
    tokens = [token for saved, token in known.items() if name_key(name) in ("", name_key(saved))]
    if name and not tokens:
        # The organiser may have renamed them.
        with contextlib.suppress(DarkforestError, KeyError):
            request = api.GetPlayerRequest(season=number, player=printable(name))
            return known[registry.call(request, api.GetPlayerResponse).player.name]
    if not tokens:
        sentence = f"no token for {name or 'a player'} is saved here; register with --name"
        raise DarkforestError("no_token", f"{sentence} or --invite, or set DARKFOREST_TOKEN")
    if len(tokens) > 1:
        raise DarkforestError("which_player", f"set DARKFOREST_PLAYER to one of {', '.join(known)}")
    return tokens[0]


def season_of_saved(players: list[SavedPlayer], name: str) -> int:
    """The one season that the saved players point to, or 0.

    Those called `name` count before the rest, and then those whose season has not ended.
    """
    players = [player for player in players if name_key(player.name) == name_key(name)] or players
    players = [player for player in players if not player.season_ended] or players
    seasons = {player.season for player in players}
    return seasons.pop() if len(seasons) == 1 else 0


def _register_in(season: int, registry: Registry, request: api.RegisterRequest) -> str:
    for earlier in _folders_up_to(registry, season - 1):
        # The same request may have made a player who has since qualified for this season.
        path = earlier.token_file(request.name, request.invite, request.ctfd_token)
        if path.exists() and _name_in(season, registry, token := read_token(path)):
            return token
    folder = SeasonFolder(registry.address, season)
    # The token is on disk before it is sent, so a lost reply loses nothing.
    path = folder.token_file(request.name, request.invite, request.ctfd_token)
    is_new = draw_token_into(path)
    request.season, request.token = season, read_token(path)
    try:
        reply = registry.call(request, api.RegisterResponse)
    except DarkforestError as error:
        if is_new and not error.transient:
            path.unlink()
        raise
    folder.keep_receipt(reply.receipt)
    log.info("registered as %s; the token is in %s", printable(reply.player.name), path)
    return request.token


def _register_where_invited(registry: Registry, request: api.RegisterRequest) -> str:
    """Asks each open season in turn, so that the token is in the right folder before it is sent."""
    for season in reversed(list(registry.seasons())):
        ended = season.state == api.SEASON_STATE_ENDED
        if ended or season.settings.registration == REGISTRATION_CTFD:
            continue
        try:
            return _register_in(season.id, registry, request)
        except DarkforestError as error:
            if error.reason not in ("invalid_invite", "registration_closed"):
                raise
    sentence = "no season that is open for registration has that invite; check the code"
    raise DarkforestError("invalid_invite", sentence)


def _folders_up_to(registry: Registry, season: int) -> list[SeasonFolder]:
    """Those that may hold a season's tokens. A finalist's is in an earlier season's."""
    seasons = sorted(saved for saved in saved_seasons(registry.address) if saved <= season)
    return [SeasonFolder(registry.address, saved) for saved in seasons]


def _name_in(season: int, registry: Registry, token: str) -> str:
    """Empty if the token is no player's in that season."""
    try:
        request = api.GetPlayerRequest(season=season)
        return registry.call(request, api.GetPlayerResponse, token).player.name
    except DarkforestError as error:
        if error.transient:
            raise
        return ""


def _saved_tokens(registry: Registry, season: int) -> dict[str, str]:
    """By their players' names. Those that the season does not know are passed over."""
    tokens = (token for folder in _folders_up_to(registry, season) for token in folder.tokens())
    return {name: token for token in tokens if (name := _name_in(season, registry, token))}


def _all_saved(registry: Registry) -> list[SavedPlayer]:
    players = []
    for saved in saved_seasons(registry.address):
        for name, token in _saved_tokens(registry, saved).items():
            # With no season named, a finalist's token leads to the final.
            season = registry.season(0, token)
            players.append(SavedPlayer(name, season.id, season.state == api.SEASON_STATE_ENDED))
    return players
