from darkforest.v1 import game_pb2 as _game_pb2
from darkforest.v1 import practice_pb2 as _practice_pb2
from darkforest.v1 import settings_pb2 as _settings_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
VERDICT_KIND_INVALID: VerdictKind
VERDICT_KIND_LATE: VerdictKind
VERDICT_KIND_NOT_FIRST: VerdictKind
VERDICT_KIND_UNSPECIFIED: VerdictKind

class Chain(_message.Message):
    __slots__ = ["steps", "text", "tick"]
    STEPS_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    steps: _containers.RepeatedCompositeFieldContainer[Step]
    text: str
    tick: int
    def __init__(self, tick: _Optional[int] = ..., text: _Optional[str] = ..., steps: _Optional[_Iterable[_Union[Step, _Mapping]]] = ...) -> None: ...

class Died(_message.Message):
    __slots__ = ["cause", "killer", "last_chain", "tick"]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    KILLER_FIELD_NUMBER: _ClassVar[int]
    LAST_CHAIN_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    cause: _game_pb2.DeathCause
    killer: str
    last_chain: str
    tick: int
    def __init__(self, tick: _Optional[int] = ..., cause: _Optional[_Union[_game_pb2.DeathCause, str]] = ..., killer: _Optional[str] = ..., last_chain: _Optional[str] = ...) -> None: ...

class Finished(_message.Message):
    __slots__ = ["kills", "last_chain", "score"]
    KILLS_FIELD_NUMBER: _ClassVar[int]
    LAST_CHAIN_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    kills: int
    last_chain: str
    score: int
    def __init__(self, score: _Optional[int] = ..., kills: _Optional[int] = ..., last_chain: _Optional[str] = ...) -> None: ...

class History(_message.Message):
    __slots__ = ["views"]
    VIEWS_FIELD_NUMBER: _ClassVar[int]
    views: _containers.RepeatedCompositeFieldContainer[_game_pb2.View]
    def __init__(self, views: _Optional[_Iterable[_Union[_game_pb2.View, _Mapping]]] = ...) -> None: ...

class Join(_message.Message):
    __slots__ = ["history_from_tick", "match", "resend_history", "season", "wait_for_ready"]
    HISTORY_FROM_TICK_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    RESEND_HISTORY_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    WAIT_FOR_READY_FIELD_NUMBER: _ClassVar[int]
    history_from_tick: int
    match: int
    resend_history: bool
    season: int
    wait_for_ready: bool
    def __init__(self, season: _Optional[int] = ..., match: _Optional[int] = ..., resend_history: bool = ..., history_from_tick: _Optional[int] = ..., wait_for_ready: bool = ...) -> None: ...

class PlayRequest(_message.Message):
    __slots__ = ["chain", "join", "ready"]
    CHAIN_FIELD_NUMBER: _ClassVar[int]
    JOIN_FIELD_NUMBER: _ClassVar[int]
    READY_FIELD_NUMBER: _ClassVar[int]
    chain: Chain
    join: Join
    ready: Ready
    def __init__(self, join: _Optional[_Union[Join, _Mapping]] = ..., chain: _Optional[_Union[Chain, _Mapping]] = ..., ready: _Optional[_Union[Ready, _Mapping]] = ...) -> None: ...

class PlayResponse(_message.Message):
    __slots__ = ["died", "finished", "history", "refused", "seated", "view"]
    DIED_FIELD_NUMBER: _ClassVar[int]
    FINISHED_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    REFUSED_FIELD_NUMBER: _ClassVar[int]
    SEATED_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    died: Died
    finished: Finished
    history: History
    refused: Verdict
    seated: Seated
    view: _game_pb2.View
    def __init__(self, seated: _Optional[_Union[Seated, _Mapping]] = ..., view: _Optional[_Union[_game_pb2.View, _Mapping]] = ..., refused: _Optional[_Union[Verdict, _Mapping]] = ..., died: _Optional[_Union[Died, _Mapping]] = ..., finished: _Optional[_Union[Finished, _Mapping]] = ..., history: _Optional[_Union[History, _Mapping]] = ...) -> None: ...

class Progress(_message.Message):
    __slots__ = ["tick"]
    TICK_FIELD_NUMBER: _ClassVar[int]
    tick: int
    def __init__(self, tick: _Optional[int] = ...) -> None: ...

class Ready(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class Seated(_message.Message):
    __slots__ = ["seats", "settings"]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    seats: int
    settings: _settings_pb2.MatchSettings
    def __init__(self, settings: _Optional[_Union[_settings_pb2.MatchSettings, _Mapping]] = ..., seats: _Optional[int] = ...) -> None: ...

class Step(_message.Message):
    __slots__ = ["fire", "punch", "turn", "walk"]
    FIRE_FIELD_NUMBER: _ClassVar[int]
    PUNCH_FIELD_NUMBER: _ClassVar[int]
    TURN_FIELD_NUMBER: _ClassVar[int]
    WALK_FIELD_NUMBER: _ClassVar[int]
    fire: int
    punch: bool
    turn: _game_pb2.Direction
    walk: bool
    def __init__(self, turn: _Optional[_Union[_game_pb2.Direction, str]] = ..., walk: bool = ..., punch: bool = ..., fire: _Optional[int] = ...) -> None: ...

class Verdict(_message.Message):
    __slots__ = ["kind", "late_by_ms", "reason", "tick"]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LATE_BY_MS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    kind: VerdictKind
    late_by_ms: int
    reason: str
    tick: int
    def __init__(self, tick: _Optional[int] = ..., kind: _Optional[_Union[VerdictKind, str]] = ..., late_by_ms: _Optional[int] = ..., reason: _Optional[str] = ...) -> None: ...

class WatchOpened(_message.Message):
    __slots__ = ["board_visible", "seats", "settings"]
    BOARD_VISIBLE_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    board_visible: bool
    seats: _containers.RepeatedCompositeFieldContainer[_game_pb2.Seat]
    settings: _settings_pb2.MatchSettings
    def __init__(self, settings: _Optional[_Union[_settings_pb2.MatchSettings, _Mapping]] = ..., seats: _Optional[_Iterable[_Union[_game_pb2.Seat, _Mapping]]] = ..., board_visible: bool = ...) -> None: ...

class WatchRequest(_message.Message):
    __slots__ = ["match", "season"]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    match: int
    season: int
    def __init__(self, season: _Optional[int] = ..., match: _Optional[int] = ...) -> None: ...

class WatchResponse(_message.Message):
    __slots__ = ["frame", "opened", "progress", "result"]
    FRAME_FIELD_NUMBER: _ClassVar[int]
    OPENED_FIELD_NUMBER: _ClassVar[int]
    PROGRESS_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    frame: _game_pb2.Frame
    opened: WatchOpened
    progress: Progress
    result: _game_pb2.MatchResult
    def __init__(self, opened: _Optional[_Union[WatchOpened, _Mapping]] = ..., frame: _Optional[_Union[_game_pb2.Frame, _Mapping]] = ..., progress: _Optional[_Union[Progress, _Mapping]] = ..., result: _Optional[_Union[_game_pb2.MatchResult, _Mapping]] = ...) -> None: ...

class VerdictKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
