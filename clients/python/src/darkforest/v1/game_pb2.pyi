from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DEATH_CAUSE_ATTACK: DeathCause
DEATH_CAUSE_FOIL: DeathCause
DEATH_CAUSE_MINE: DeathCause
DEATH_CAUSE_REMOVED: DeathCause
DEATH_CAUSE_UNSPECIFIED: DeathCause
DEATH_CAUSE_VOID: DeathCause
DEATH_CAUSE_WATER: DeathCause
DESCRIPTOR: _descriptor.FileDescriptor
DIRECTION_DOWN: Direction
DIRECTION_LEFT: Direction
DIRECTION_RIGHT: Direction
DIRECTION_UNSPECIFIED: Direction
DIRECTION_UP: Direction

class Collapse(_message.Message):
    __slots__ = ["center", "next_tick", "radius"]
    CENTER_FIELD_NUMBER: _ClassVar[int]
    NEXT_TICK_FIELD_NUMBER: _ClassVar[int]
    RADIUS_FIELD_NUMBER: _ClassVar[int]
    center: Position
    next_tick: int
    radius: int
    def __init__(self, center: _Optional[_Union[Position, _Mapping]] = ..., radius: _Optional[int] = ..., next_tick: _Optional[int] = ...) -> None: ...

class Death(_message.Message):
    __slots__ = ["cause", "killer_seat", "seat", "tick"]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    KILLER_SEAT_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    cause: DeathCause
    killer_seat: int
    seat: int
    tick: int
    def __init__(self, seat: _Optional[int] = ..., tick: _Optional[int] = ..., cause: _Optional[_Union[DeathCause, str]] = ..., killer_seat: _Optional[int] = ...) -> None: ...

class Frame(_message.Message):
    __slots__ = ["collapse", "deaths", "items", "seats", "shots", "tick"]
    COLLAPSE_FIELD_NUMBER: _ClassVar[int]
    DEATHS_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    SHOTS_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    collapse: Collapse
    deaths: _containers.RepeatedCompositeFieldContainer[Death]
    items: _containers.RepeatedCompositeFieldContainer[PlacedItem]
    seats: _containers.RepeatedCompositeFieldContainer[SeatFrame]
    shots: _containers.RepeatedCompositeFieldContainer[Shot]
    tick: int
    def __init__(self, tick: _Optional[int] = ..., seats: _Optional[_Iterable[_Union[SeatFrame, _Mapping]]] = ..., items: _Optional[_Iterable[_Union[PlacedItem, _Mapping]]] = ..., shots: _Optional[_Iterable[_Union[Shot, _Mapping]]] = ..., deaths: _Optional[_Iterable[_Union[Death, _Mapping]]] = ..., collapse: _Optional[_Union[Collapse, _Mapping]] = ...) -> None: ...

class MatchResult(_message.Message):
    __slots__ = ["seats", "ticks"]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    seats: _containers.RepeatedCompositeFieldContainer[SeatResult]
    ticks: int
    def __init__(self, ticks: _Optional[int] = ..., seats: _Optional[_Iterable[_Union[SeatResult, _Mapping]]] = ...) -> None: ...

class PlacedItem(_message.Message):
    __slots__ = ["contents", "letter", "position"]
    CONTENTS_FIELD_NUMBER: _ClassVar[int]
    LETTER_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    contents: str
    letter: str
    position: Position
    def __init__(self, position: _Optional[_Union[Position, _Mapping]] = ..., letter: _Optional[str] = ..., contents: _Optional[str] = ...) -> None: ...

class Position(_message.Message):
    __slots__ = ["col", "row"]
    COL_FIELD_NUMBER: _ClassVar[int]
    ROW_FIELD_NUMBER: _ClassVar[int]
    col: int
    row: int
    def __init__(self, row: _Optional[int] = ..., col: _Optional[int] = ...) -> None: ...

class Refusals(_message.Message):
    __slots__ = ["invalid", "late", "not_first", "seat"]
    INVALID_FIELD_NUMBER: _ClassVar[int]
    LATE_FIELD_NUMBER: _ClassVar[int]
    NOT_FIRST_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    invalid: int
    late: int
    not_first: int
    seat: int
    def __init__(self, seat: _Optional[int] = ..., late: _Optional[int] = ..., invalid: _Optional[int] = ..., not_first: _Optional[int] = ...) -> None: ...

class Seat(_message.Message):
    __slots__ = ["name", "player", "version"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    name: str
    player: int
    version: int
    def __init__(self, player: _Optional[int] = ..., name: _Optional[str] = ..., version: _Optional[int] = ...) -> None: ...

class SeatFrame(_message.Message):
    __slots__ = ["death", "kills", "position", "refusals", "score", "view"]
    DEATH_FIELD_NUMBER: _ClassVar[int]
    KILLS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    REFUSALS_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    death: Death
    kills: int
    position: Position
    refusals: Refusals
    score: int
    view: View
    def __init__(self, position: _Optional[_Union[Position, _Mapping]] = ..., view: _Optional[_Union[View, _Mapping]] = ..., kills: _Optional[int] = ..., death: _Optional[_Union[Death, _Mapping]] = ..., refusals: _Optional[_Union[Refusals, _Mapping]] = ..., score: _Optional[int] = ...) -> None: ...

class SeatResult(_message.Message):
    __slots__ = ["death", "kills", "score"]
    DEATH_FIELD_NUMBER: _ClassVar[int]
    KILLS_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    death: Death
    kills: int
    score: int
    def __init__(self, score: _Optional[int] = ..., kills: _Optional[int] = ..., death: _Optional[_Union[Death, _Mapping]] = ...) -> None: ...

class Shot(_message.Message):
    __slots__ = ["hit_seats", "seat", "to", "weapon"]
    FROM_FIELD_NUMBER: _ClassVar[int]
    HIT_SEATS_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    TO_FIELD_NUMBER: _ClassVar[int]
    WEAPON_FIELD_NUMBER: _ClassVar[int]
    hit_seats: _containers.RepeatedScalarFieldContainer[int]
    seat: int
    to: Position
    weapon: str
    def __init__(self, seat: _Optional[int] = ..., weapon: _Optional[str] = ..., to: _Optional[_Union[Position, _Mapping]] = ..., hit_seats: _Optional[_Iterable[int]] = ..., **kwargs) -> None: ...

class StoredTick(_message.Message):
    __slots__ = ["chains", "refusals", "removed_seats", "seats", "tick"]
    CHAINS_FIELD_NUMBER: _ClassVar[int]
    REFUSALS_FIELD_NUMBER: _ClassVar[int]
    REMOVED_SEATS_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    chains: _containers.RepeatedScalarFieldContainer[str]
    refusals: _containers.RepeatedCompositeFieldContainer[Refusals]
    removed_seats: _containers.RepeatedScalarFieldContainer[int]
    seats: _containers.RepeatedScalarFieldContainer[int]
    tick: int
    def __init__(self, tick: _Optional[int] = ..., removed_seats: _Optional[_Iterable[int]] = ..., seats: _Optional[_Iterable[int]] = ..., chains: _Optional[_Iterable[str]] = ..., refusals: _Optional[_Iterable[_Union[Refusals, _Mapping]]] = ...) -> None: ...

class View(_message.Message):
    __slots__ = ["answer_within_ms", "armor", "bag", "center", "facing", "hp", "last_chain", "left", "right", "tick"]
    ANSWER_WITHIN_MS_FIELD_NUMBER: _ClassVar[int]
    ARMOR_FIELD_NUMBER: _ClassVar[int]
    BAG_FIELD_NUMBER: _ClassVar[int]
    CENTER_FIELD_NUMBER: _ClassVar[int]
    FACING_FIELD_NUMBER: _ClassVar[int]
    HP_FIELD_NUMBER: _ClassVar[int]
    LAST_CHAIN_FIELD_NUMBER: _ClassVar[int]
    LEFT_FIELD_NUMBER: _ClassVar[int]
    RIGHT_FIELD_NUMBER: _ClassVar[int]
    TICK_FIELD_NUMBER: _ClassVar[int]
    answer_within_ms: int
    armor: int
    bag: str
    center: str
    facing: Direction
    hp: int
    last_chain: str
    left: str
    right: str
    tick: int
    def __init__(self, tick: _Optional[int] = ..., answer_within_ms: _Optional[int] = ..., hp: _Optional[int] = ..., armor: _Optional[int] = ..., facing: _Optional[_Union[Direction, str]] = ..., bag: _Optional[str] = ..., left: _Optional[str] = ..., center: _Optional[str] = ..., right: _Optional[str] = ..., last_chain: _Optional[str] = ...) -> None: ...

class Direction(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class DeathCause(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
