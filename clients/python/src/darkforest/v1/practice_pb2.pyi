from darkforest.v1 import game_pb2 as _game_pb2
from darkforest.v1 import settings_pb2 as _settings_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class PracticeEnding(_message.Message):
    __slots__ = ["cause", "killer", "kills", "score", "seat"]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    KILLER_FIELD_NUMBER: _ClassVar[int]
    KILLS_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    cause: _game_pb2.DeathCause
    killer: str
    kills: int
    score: int
    seat: int
    def __init__(self, seat: _Optional[int] = ..., score: _Optional[int] = ..., kills: _Optional[int] = ..., cause: _Optional[_Union[_game_pb2.DeathCause, str]] = ..., killer: _Optional[str] = ...) -> None: ...

class PracticeRefusal(_message.Message):
    __slots__ = ["reason", "seat"]
    REASON_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    reason: str
    seat: int
    def __init__(self, seat: _Optional[int] = ..., reason: _Optional[str] = ...) -> None: ...

class PracticeRequest(_message.Message):
    __slots__ = ["setup", "step"]
    SETUP_FIELD_NUMBER: _ClassVar[int]
    STEP_FIELD_NUMBER: _ClassVar[int]
    setup: PracticeSetup
    step: PracticeStep
    def __init__(self, setup: _Optional[_Union[PracticeSetup, _Mapping]] = ..., step: _Optional[_Union[PracticeStep, _Mapping]] = ...) -> None: ...

class PracticeResponse(_message.Message):
    __slots__ = ["armor", "endings", "facing", "hp", "lanes", "refusals", "settings", "ticks"]
    ARMOR_FIELD_NUMBER: _ClassVar[int]
    ENDINGS_FIELD_NUMBER: _ClassVar[int]
    FACING_FIELD_NUMBER: _ClassVar[int]
    HP_FIELD_NUMBER: _ClassVar[int]
    LANES_FIELD_NUMBER: _ClassVar[int]
    REFUSALS_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    armor: _containers.RepeatedScalarFieldContainer[int]
    endings: _containers.RepeatedCompositeFieldContainer[PracticeEnding]
    facing: _containers.RepeatedScalarFieldContainer[_game_pb2.Direction]
    hp: _containers.RepeatedScalarFieldContainer[int]
    lanes: str
    refusals: _containers.RepeatedCompositeFieldContainer[PracticeRefusal]
    settings: _settings_pb2.MatchSettings
    ticks: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, settings: _Optional[_Union[_settings_pb2.MatchSettings, _Mapping]] = ..., ticks: _Optional[_Iterable[int]] = ..., hp: _Optional[_Iterable[int]] = ..., armor: _Optional[_Iterable[int]] = ..., facing: _Optional[_Iterable[_Union[_game_pb2.Direction, str]]] = ..., lanes: _Optional[str] = ..., endings: _Optional[_Iterable[_Union[PracticeEnding, _Mapping]]] = ..., refusals: _Optional[_Iterable[_Union[PracticeRefusal, _Mapping]]] = ...) -> None: ...

class PracticeSetup(_message.Message):
    __slots__ = ["auto_reset", "house_bots", "matches", "own_seats", "seed", "settings"]
    AUTO_RESET_FIELD_NUMBER: _ClassVar[int]
    HOUSE_BOTS_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    OWN_SEATS_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    auto_reset: bool
    house_bots: _containers.RepeatedScalarFieldContainer[str]
    matches: int
    own_seats: int
    seed: int
    settings: _settings_pb2.MatchSettings
    def __init__(self, settings: _Optional[_Union[_settings_pb2.MatchSettings, _Mapping]] = ..., seed: _Optional[int] = ..., matches: _Optional[int] = ..., own_seats: _Optional[int] = ..., house_bots: _Optional[_Iterable[str]] = ..., auto_reset: bool = ...) -> None: ...

class PracticeStep(_message.Message):
    __slots__ = ["chains"]
    CHAINS_FIELD_NUMBER: _ClassVar[int]
    chains: str
    def __init__(self, chains: _Optional[str] = ...) -> None: ...
