"""The calls that a player makes to the registry."""

import time
from collections.abc import Iterator
from typing import Any, TypeVar

from darkforest.connection import bearer, calling, open_channel
from darkforest.errors import DarkforestError
from darkforest.names import name_key
from darkforest.v1 import registry_service_pb2 as api
from darkforest.v1.registry_service_pb2_grpc import RegistryServiceStub

Response = TypeVar("Response")

# A check-in may wait 10 seconds for the sequencer.
TIMEOUT_SECONDS = 20
PATIENCE_SECONDS = 5
RETRY_SECONDS = 0.5


class Registry:
    """Any thread may call."""

    def __init__(self, address: str) -> None:
        self.address = address
        self._stub: Any = RegistryServiceStub(open_channel(address))  # type: ignore[no-untyped-call]

    def call(self, request: object, answer: type[Response], token: str = "") -> Response:
        """Makes the RPC that returns `answer`, again if the registry is briefly away."""
        method = getattr(self._stub, answer.__name__.removesuffix("Response"))
        give_up = time.monotonic() + PATIENCE_SECONDS
        while True:
            try:
                with calling(self.address):
                    response: Response = method(request, TIMEOUT_SECONDS, bearer(token))
                    return response
            except DarkforestError as error:
                if not error.transient or time.monotonic() > give_up:
                    raise
            time.sleep(RETRY_SECONDS)

    def await_seat(self, after_match: int, token: str) -> Iterator[api.AwaitSeatResponse]:
        request = api.AwaitSeatRequest(after_match=after_match)
        with calling(self.address):
            yield from self._stub.AwaitSeat(request, metadata=bearer(token))

    def season(self, number: int, token: str = "") -> api.Season:
        return self.call(api.GetSeasonRequest(season=number), api.GetSeasonResponse, token).season

    def find_season(self, text: str) -> int:
        """The season with this number or name. Given neither, the registry chooses."""
        if not text or (text.isdecimal() and len(text) < 10):
            return self.season(int(text or 0)).id
        key = name_key(text)
        named = [season.id for season in self.seasons() if name_key(season.settings.name) == key]
        if len(named) != 1:
            sentence = f'{len(named)} seasons are named "{text}"; give the number of one'
            raise DarkforestError("unknown_season", sentence)
        return named[0]

    def seasons(self) -> Iterator[api.Season]:
        request = api.ListSeasonsRequest()
        while True:
            page = self.call(request, api.ListSeasonsResponse)
            yield from page.seasons
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token
