"""The cases in tests/clients/cases.json, which the C++ client's tests also run."""

import contextlib
import json

import pytest
from google.protobuf import text_format

from darkforest import DarkforestError, roll
from darkforest.account import SavedPlayer, season_of_saved
from darkforest.check_ins import until_check_in
from darkforest.home import SeasonFolder
from darkforest.names import name_key
from darkforest.player import check_may_try_again
from darkforest.seat import SeatPlayer
from darkforest.v1 import registry_service_pb2 as api
from darkforest.v1.events_pb2 import CheckedIn
from darkforest.v1.match_service_pb2 import PlayResponse
from darkforest.v1.settings_pb2 import SeasonSettings
from harness import ROOT

TOPICS = json.loads((ROOT / "tests/clients/cases.json").read_text(encoding="utf-8"))


class Case(dict):
    def __init__(self, own, topic):
        super().__init__(topic | own)
        self.topic = topic

    def cases(self, key):
        return [Case(own, self.topic) for own in self[key]]

    def proto(self, key, kind):
        """The topic's message of this name, with the case's laid over it."""
        return text_format.Merge(self[key], text_format.Parse(self.topic[key], kind()))


def each(topic):
    cases = Case({}, TOPICS[topic]).cases("cases")
    assert cases
    return pytest.mark.parametrize("case", cases, ids=lambda case: case["why"])


def refused_if(reason):
    if not reason:
        return contextlib.nullcontext()
    return pytest.raises(DarkforestError, match=f"^{reason}: ")


@each("rolls")
def test_rolls(case):
    player = case.proto("player", api.Player)
    player.commitment = bytes.fromhex(case["commitment"])
    entropy = case.proto("request", api.CheckInRequest).entropy
    settings = case.proto("settings", SeasonSettings).check_in
    with refused_if(case["refusal"]):
        roll.verify(case.proto("roll", CheckedIn), player, entropy, settings)


@each("when_to_check_in")
def test_when_to_check_in(case):
    status = case.proto("status", api.GetPlayerResponse)
    assert until_check_in(status, case.proto("settings", SeasonSettings)) == case["wait"]


@each("after_wrong_nonce")
def test_after_a_wrong_nonce(case):
    before, fresh = (case.proto(key, api.GetPlayerResponse) for key in ("before", "fresh"))
    with refused_if(case["refusal"]):
        check_may_try_again(before, fresh)


@each("names")
def test_names(case):
    assert name_key(case["name"]) == case["key"]


@each("token_files")
def test_token_files(case):
    request = case.proto("request", api.RegisterRequest)
    path = SeasonFolder("host:1", 1).token_file(request.name, request.invite, request.ctfd_token)
    assert path.name == case["file"]


@each("saved_seasons")
def test_the_season_of_saved_players(case):
    players = [
        SavedPlayer(saved["name"], saved["season"], saved["state"] == "ended")
        for saved in case.cases("saved")
    ]
    assert season_of_saved(players, case["name"]) == case["season"]


class ScriptedStream:
    """Sends the messages that it was given, and then breaks."""

    def __init__(self, messages):
        self._messages = messages
        self.sent = []
        self.send = self.sent.append

    def __iter__(self):
        yield from (text_format.Parse(text, PlayResponse()) for text in self._messages)
        raise DarkforestError("broken", "the line went dead")


@each("seats")
def test_when_a_seat_is_new(case):
    given = []
    player = SeatPlayer(
        lambda view: given.append(f"{'answer' if view.seconds else 'missed'} {view.tick}")
    )
    for connection in case.cases("connections"):
        stream = ScriptedStream(connection["messages"])
        given.clear()
        with refused_if(connection["ends"]):
            player.play(connection.proto("seat", api.Assignment), stream)
        assert stream.sent[0].join.resend_history
        assert stream.sent[0].join.history_from_tick == connection["history_from_tick"]
        assert ", ".join(given) == connection["bot_is_given"]
