"""Bots that are made for each match."""

import pytest

from darkforest import Direction, View, per_match, practise
from darkforest.seat import SeatPlayer
from darkforest.v1.match_service_pb2 import PlayResponse
from darkforest.v1.registry_service_pb2 import Assignment
from darkforest.v1.settings_pb2 import MatchSettings

SEATED = PlayResponse(seated={"settings": {"ticks": 7}, "seats": 3})
FIRST_VIEW = PlayResponse(view={"facing": 1, "answer_within_ms": 1000})


def play(player, log, *messages):
    """Gives the player one Play stream, and logs the kind of each request that it sends."""

    class Stream(list):
        def send(self, request):
            log.append(request.WhichOneof("kind"))

    player.play(Assignment(match=1), Stream(messages))


@pytest.mark.usefixtures("practice")
def test_each_match_has_a_new_bot_that_knows_the_seats():
    matches = []

    @per_match
    def bot(settings, seats):
        matches.append(log := [(settings.ticks, seats)])
        return lambda view: log.append((view.tick, view.seats))

    list(practise(bot, matches=2, against=["idle"] * 3, settings={"ticks": 2}))
    assert matches == [[(2, 4), (0, 4), (1, 4)]] * 2


def test_ready_follows_the_set_up_which_a_broken_connection_does_not_repeat():
    log = []

    @per_match
    def bot(settings, seats):
        log.append((settings.ticks, seats))
        return lambda view: None

    player = SeatPlayer(bot)
    play(player, log, SEATED)
    play(player, log, SEATED, FIRST_VIEW)
    play(player, log, SEATED)
    assert log == ["join", (7, 3), "ready", "join", "ready", "chain", "join"]


def test_a_set_up_that_fails_holds_nobody_up(caplog):
    log = []
    play(SeatPlayer(per_match(lambda settings, seats: 1 / 0)), log, SEATED, FIRST_VIEW)
    assert log == ["join", "ready", "chain"]
    assert "failed to set up" in caplog.text


def test_after_a_failure_the_next_view_sets_up_again_and_the_old_bot_is_gone():
    bots = iter([lambda view: "old", None, lambda view: "new"])
    bot = per_match(lambda settings, seats: next(bots) or 1 / 0)

    def answer(tick):
        return bot(View(tick, 100, 0, Direction.UP, "0", "X0", "0", _settings=MatchSettings()))

    assert answer(0) == "old"
    with pytest.raises(ZeroDivisionError):
        answer(0)
    assert answer(1) == "new"
