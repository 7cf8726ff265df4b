"""Reading a Play stream while the bot thinks."""

import math
import queue
import threading
import time
from collections.abc import Iterable, Iterator

from darkforest.errors import DarkforestError
from darkforest.v1.match_service_pb2 import PlayResponse


class Inbox:
    """Notes when each message arrives, so that a bot that is behind can be told so.

    Iterating gives each message with the `time.monotonic()` of its arrival.
    """

    def __init__(self, stream: Iterable[PlayResponse]) -> None:
        self._arrivals: queue.SimpleQueue[tuple[PlayResponse, float] | Exception | None]
        self._arrivals = queue.SimpleQueue()
        self._latest_tick: float = 0
        threading.Thread(target=self._read, args=(stream,), daemon=True).start()

    def has_closed(self, tick: int) -> bool:
        """Whether a later view, or the end of the match, has arrived."""
        return tick < self._latest_tick

    def __iter__(self) -> Iterator[tuple[PlayResponse, float]]:
        while arrival := self._arrivals.get():
            if isinstance(arrival, Exception):
                raise arrival
            yield arrival

    def _read(self, stream: Iterable[PlayResponse]) -> None:
        try:
            for message in stream:
                if message.HasField("view"):
                    self._latest_tick = message.view.tick
                elif message.WhichOneof("kind") in ("died", "finished"):
                    self._latest_tick = math.inf
                self._arrivals.put((message, time.monotonic()))
        except DarkforestError as error:
            # However a Play stream fails, only the registry knows whether the seat is still there.
            self._arrivals.put(DarkforestError(error.reason, error.sentence, transient=True))
        except Exception as error:
            self._arrivals.put(error)
        self._arrivals.put(None)
