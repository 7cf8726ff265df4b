"""What a bot that is behind is told, and what is sent for it."""

import threading
import time

from darkforest.seat import SeatPlayer
from darkforest.v1.match_service_pb2 import PlayResponse
from darkforest.v1.registry_service_pb2 import Assignment
from harness.waiting import PATIENCE

TICK_SECONDS = 3600


class Backlog:
    """A Play stream on which three more views arrive while the bot thinks about the first."""

    def __init__(self):
        self.thinking, self.arrived = threading.Event(), threading.Event()
        self.sent = []
        self.send = self.sent.append

    def __iter__(self):
        for tick in range(4):
            view = {"tick": tick, "facing": 1, "answer_within_ms": TICK_SECONDS * 1000}
            yield PlayResponse(view=view)
            assert self.thinking.wait(PATIENCE)
        self.arrived.set()


def test_seconds_is_the_time_really_left_and_closed_ticks_are_not_answered():
    stream, seconds, delay = Backlog(), [], 0.05

    def bot(view):
        seconds.append(view.seconds)
        stream.thinking.set()
        assert stream.arrived.wait(PATIENCE)
        time.sleep(delay)

    SeatPlayer(bot).play(Assignment(match=1), stream)
    assert seconds[1:3] == [0, 0]
    assert 0 < seconds[3] < TICK_SECONDS - delay
    assert [request.chain.tick for request in stream.sent[1:]] == [3]
