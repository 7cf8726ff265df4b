from darkforest.v1 import events_pb2 as _events_pb2
from darkforest.v1 import game_pb2 as _game_pb2
from darkforest.v1 import settings_pb2 as _settings_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
MATCH_STATE_RUNNING: MatchState
MATCH_STATE_SCORED: MatchState
MATCH_STATE_UNSPECIFIED: MatchState
MATCH_STATE_VOIDED: MatchState
RANKING_POINTS: Ranking
RANKING_RATING: Ranking
RANKING_SURVIVAL: Ranking
RANKING_UNSPECIFIED: Ranking
SEASON_STATE_ENDED: SeasonState
SEASON_STATE_RUNNING: SeasonState
SEASON_STATE_UNSPECIFIED: SeasonState
SEASON_STATE_UPCOMING: SeasonState

class Assignment(_message.Message):
    __slots__ = ["address", "match", "season", "seed_hash"]
    ADDRESS_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    SEED_HASH_FIELD_NUMBER: _ClassVar[int]
    address: str
    match: int
    season: int
    seed_hash: bytes
    def __init__(self, season: _Optional[int] = ..., match: _Optional[int] = ..., address: _Optional[str] = ..., seed_hash: _Optional[bytes] = ...) -> None: ...

class AwaitSeatRequest(_message.Message):
    __slots__ = ["after_match", "season"]
    AFTER_MATCH_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    after_match: int
    season: int
    def __init__(self, season: _Optional[int] = ..., after_match: _Optional[int] = ...) -> None: ...

class AwaitSeatResponse(_message.Message):
    __slots__ = ["seat", "waiting"]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    WAITING_FIELD_NUMBER: _ClassVar[int]
    seat: Assignment
    waiting: Waiting
    def __init__(self, seat: _Optional[_Union[Assignment, _Mapping]] = ..., waiting: _Optional[_Union[Waiting, _Mapping]] = ...) -> None: ...

class CheckInRequest(_message.Message):
    __slots__ = ["entropy", "nonce", "season"]
    ENTROPY_FIELD_NUMBER: _ClassVar[int]
    NONCE_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    entropy: bytes
    nonce: int
    season: int
    def __init__(self, season: _Optional[int] = ..., nonce: _Optional[int] = ..., entropy: _Optional[bytes] = ...) -> None: ...

class CheckInResponse(_message.Message):
    __slots__ = ["check_in", "receipt", "repeat", "time"]
    CHECK_IN_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    REPEAT_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    check_in: _events_pb2.CheckedIn
    receipt: _events_pb2.Receipt
    repeat: bool
    time: int
    def __init__(self, check_in: _Optional[_Union[_events_pb2.CheckedIn, _Mapping]] = ..., time: _Optional[int] = ..., repeat: bool = ..., receipt: _Optional[_Union[_events_pb2.Receipt, _Mapping]] = ...) -> None: ...

class DisqualifyInactivePlayerRequest(_message.Message):
    __slots__ = ["player", "season"]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    player: str
    season: int
    def __init__(self, season: _Optional[int] = ..., player: _Optional[str] = ...) -> None: ...

class DisqualifyInactivePlayerResponse(_message.Message):
    __slots__ = ["player", "receipt"]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    player: Player
    receipt: _events_pb2.Receipt
    def __init__(self, player: _Optional[_Union[Player, _Mapping]] = ..., receipt: _Optional[_Union[_events_pb2.Receipt, _Mapping]] = ...) -> None: ...

class GetPlayerRequest(_message.Message):
    __slots__ = ["check_ins", "player", "season"]
    CHECK_INS_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    check_ins: int
    player: str
    season: int
    def __init__(self, season: _Optional[int] = ..., player: _Optional[str] = ..., check_ins: _Optional[int] = ...) -> None: ...

class GetPlayerResponse(_message.Message):
    __slots__ = ["check_ins", "now_ms", "player", "rank", "ranked_players", "season"]
    CHECK_INS_FIELD_NUMBER: _ClassVar[int]
    NOW_MS_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    RANKED_PLAYERS_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    check_ins: _containers.RepeatedCompositeFieldContainer[_events_pb2.Event]
    now_ms: int
    player: Player
    rank: int
    ranked_players: int
    season: int
    def __init__(self, season: _Optional[int] = ..., player: _Optional[_Union[Player, _Mapping]] = ..., check_ins: _Optional[_Iterable[_Union[_events_pb2.Event, _Mapping]]] = ..., now_ms: _Optional[int] = ..., rank: _Optional[int] = ..., ranked_players: _Optional[int] = ...) -> None: ...

class GetReplayRequest(_message.Message):
    __slots__ = ["match", "offset", "season"]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    OFFSET_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    match: int
    offset: int
    season: int
    def __init__(self, season: _Optional[int] = ..., match: _Optional[int] = ..., offset: _Optional[int] = ...) -> None: ...

class GetReplayResponse(_message.Message):
    __slots__ = ["data", "match", "size"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    match: int
    size: int
    def __init__(self, match: _Optional[int] = ..., data: _Optional[bytes] = ..., size: _Optional[int] = ...) -> None: ...

class GetSeasonRequest(_message.Message):
    __slots__ = ["season"]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    season: int
    def __init__(self, season: _Optional[int] = ...) -> None: ...

class GetSeasonResponse(_message.Message):
    __slots__ = ["caller_role", "season"]
    CALLER_ROLE_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    caller_role: _events_pb2.Role
    season: Season
    def __init__(self, season: _Optional[_Union[Season, _Mapping]] = ..., caller_role: _Optional[_Union[_events_pb2.Role, str]] = ...) -> None: ...

class HeartbeatRequest(_message.Message):
    __slots__ = ["season"]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    season: int
    def __init__(self, season: _Optional[int] = ...) -> None: ...

class HeartbeatResponse(_message.Message):
    __slots__ = ["seasons"]
    SEASONS_FIELD_NUMBER: _ClassVar[int]
    seasons: _containers.RepeatedCompositeFieldContainer[SeasonHeartbeat]
    def __init__(self, seasons: _Optional[_Iterable[_Union[SeasonHeartbeat, _Mapping]]] = ...) -> None: ...

class ListMatchesRequest(_message.Message):
    __slots__ = ["match", "page_size", "page_token", "player", "season", "state"]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    match: int
    page_size: int
    page_token: str
    player: str
    season: int
    state: MatchState
    def __init__(self, season: _Optional[int] = ..., state: _Optional[_Union[MatchState, str]] = ..., match: _Optional[int] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ..., player: _Optional[str] = ...) -> None: ...

class ListMatchesResponse(_message.Message):
    __slots__ = ["matches", "next_page_token"]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    matches: _containers.RepeatedCompositeFieldContainer[Match]
    next_page_token: str
    def __init__(self, matches: _Optional[_Iterable[_Union[Match, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ListSeasonsRequest(_message.Message):
    __slots__ = ["page_size", "page_token"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    def __init__(self, page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListSeasonsResponse(_message.Message):
    __slots__ = ["next_page_token", "seasons"]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    SEASONS_FIELD_NUMBER: _ClassVar[int]
    next_page_token: str
    seasons: _containers.RepeatedCompositeFieldContainer[Season]
    def __init__(self, seasons: _Optional[_Iterable[_Union[Season, _Mapping]]] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class ListStandingsRequest(_message.Message):
    __slots__ = ["page_size", "page_token", "ranking", "search", "season"]
    PAGE_SIZE_FIELD_NUMBER: _ClassVar[int]
    PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RANKING_FIELD_NUMBER: _ClassVar[int]
    SEARCH_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    page_size: int
    page_token: str
    ranking: Ranking
    search: str
    season: int
    def __init__(self, season: _Optional[int] = ..., ranking: _Optional[_Union[Ranking, str]] = ..., search: _Optional[str] = ..., page_size: _Optional[int] = ..., page_token: _Optional[str] = ...) -> None: ...

class ListStandingsResponse(_message.Message):
    __slots__ = ["next_page_token", "ranking", "standings", "total"]
    NEXT_PAGE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    RANKING_FIELD_NUMBER: _ClassVar[int]
    STANDINGS_FIELD_NUMBER: _ClassVar[int]
    TOTAL_FIELD_NUMBER: _ClassVar[int]
    next_page_token: str
    ranking: Ranking
    standings: _containers.RepeatedCompositeFieldContainer[Standing]
    total: int
    def __init__(self, standings: _Optional[_Iterable[_Union[Standing, _Mapping]]] = ..., ranking: _Optional[_Union[Ranking, str]] = ..., total: _Optional[int] = ..., next_page_token: _Optional[str] = ...) -> None: ...

class Match(_message.Message):
    __slots__ = ["address", "awards", "ended_at", "has_replay", "missed_ticks", "number", "opened_at", "result", "round", "seats", "seed_hash", "state", "void_reason"]
    ADDRESS_FIELD_NUMBER: _ClassVar[int]
    AWARDS_FIELD_NUMBER: _ClassVar[int]
    ENDED_AT_FIELD_NUMBER: _ClassVar[int]
    HAS_REPLAY_FIELD_NUMBER: _ClassVar[int]
    MISSED_TICKS_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    OPENED_AT_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    SEED_HASH_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    VOID_REASON_FIELD_NUMBER: _ClassVar[int]
    address: str
    awards: _containers.RepeatedCompositeFieldContainer[_events_pb2.Award]
    ended_at: int
    has_replay: bool
    missed_ticks: _containers.RepeatedScalarFieldContainer[int]
    number: int
    opened_at: int
    result: _game_pb2.MatchResult
    round: int
    seats: _containers.RepeatedCompositeFieldContainer[_game_pb2.Seat]
    seed_hash: bytes
    state: MatchState
    void_reason: str
    def __init__(self, number: _Optional[int] = ..., round: _Optional[int] = ..., state: _Optional[_Union[MatchState, str]] = ..., seats: _Optional[_Iterable[_Union[_game_pb2.Seat, _Mapping]]] = ..., seed_hash: _Optional[bytes] = ..., opened_at: _Optional[int] = ..., ended_at: _Optional[int] = ..., address: _Optional[str] = ..., result: _Optional[_Union[_game_pb2.MatchResult, _Mapping]] = ..., awards: _Optional[_Iterable[_Union[_events_pb2.Award, _Mapping]]] = ..., void_reason: _Optional[str] = ..., has_replay: bool = ..., missed_ticks: _Optional[_Iterable[int]] = ...) -> None: ...

class Player(_message.Message):
    __slots__ = ["active", "address", "banned", "commitment", "ctfd", "deadline", "early_streak", "grace_opens_at", "matches", "mean_points", "name", "nonce", "number", "out_at", "out_cause", "points", "rating", "registered_at", "reward", "survived_seconds", "version"]
    ACTIVE_FIELD_NUMBER: _ClassVar[int]
    ADDRESS_FIELD_NUMBER: _ClassVar[int]
    BANNED_FIELD_NUMBER: _ClassVar[int]
    COMMITMENT_FIELD_NUMBER: _ClassVar[int]
    CTFD_FIELD_NUMBER: _ClassVar[int]
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    EARLY_STREAK_FIELD_NUMBER: _ClassVar[int]
    GRACE_OPENS_AT_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    MEAN_POINTS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NONCE_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    OUT_AT_FIELD_NUMBER: _ClassVar[int]
    OUT_CAUSE_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    RATING_FIELD_NUMBER: _ClassVar[int]
    REGISTERED_AT_FIELD_NUMBER: _ClassVar[int]
    REWARD_FIELD_NUMBER: _ClassVar[int]
    SURVIVED_SECONDS_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    active: bool
    address: str
    banned: bool
    commitment: bytes
    ctfd: _events_pb2.CtfdAccount
    deadline: int
    early_streak: int
    grace_opens_at: int
    matches: int
    mean_points: float
    name: str
    nonce: int
    number: int
    out_at: int
    out_cause: _events_pb2.OutCause
    points: int
    rating: Rating
    registered_at: int
    reward: int
    survived_seconds: int
    version: int
    def __init__(self, number: _Optional[int] = ..., name: _Optional[str] = ..., address: _Optional[str] = ..., active: bool = ..., deadline: _Optional[int] = ..., grace_opens_at: _Optional[int] = ..., nonce: _Optional[int] = ..., commitment: _Optional[bytes] = ..., early_streak: _Optional[int] = ..., reward: _Optional[int] = ..., points: _Optional[int] = ..., registered_at: _Optional[int] = ..., survived_seconds: _Optional[int] = ..., out_at: _Optional[int] = ..., out_cause: _Optional[_Union[_events_pb2.OutCause, str]] = ..., banned: bool = ..., ctfd: _Optional[_Union[_events_pb2.CtfdAccount, _Mapping]] = ..., matches: _Optional[int] = ..., mean_points: _Optional[float] = ..., rating: _Optional[_Union[Rating, _Mapping]] = ..., version: _Optional[int] = ...) -> None: ...

class Rating(_message.Message):
    __slots__ = ["cautious", "estimate", "uncertainty"]
    CAUTIOUS_FIELD_NUMBER: _ClassVar[int]
    ESTIMATE_FIELD_NUMBER: _ClassVar[int]
    UNCERTAINTY_FIELD_NUMBER: _ClassVar[int]
    cautious: int
    estimate: int
    uncertainty: int
    def __init__(self, estimate: _Optional[int] = ..., uncertainty: _Optional[int] = ..., cautious: _Optional[int] = ...) -> None: ...

class RegisterRequest(_message.Message):
    __slots__ = ["ctfd_token", "invite", "name", "season", "token"]
    CTFD_TOKEN_FIELD_NUMBER: _ClassVar[int]
    INVITE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    ctfd_token: str
    invite: str
    name: str
    season: int
    token: str
    def __init__(self, season: _Optional[int] = ..., name: _Optional[str] = ..., invite: _Optional[str] = ..., token: _Optional[str] = ..., ctfd_token: _Optional[str] = ...) -> None: ...

class RegisterResponse(_message.Message):
    __slots__ = ["player", "receipt", "repeat", "season", "token"]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    REPEAT_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    player: Player
    receipt: _events_pb2.Receipt
    repeat: bool
    season: int
    token: str
    def __init__(self, season: _Optional[int] = ..., player: _Optional[_Union[Player, _Mapping]] = ..., token: _Optional[str] = ..., repeat: bool = ..., receipt: _Optional[_Union[_events_pb2.Receipt, _Mapping]] = ...) -> None: ...

class Season(_message.Message):
    __slots__ = ["active_players", "announcements", "ended_at", "finalised_at", "frozen_at", "head", "id", "matches", "next_deadline", "now", "paused", "players", "rounds", "rules_version", "settings", "state", "treasury", "waiting_for", "winner"]
    ACTIVE_PLAYERS_FIELD_NUMBER: _ClassVar[int]
    ANNOUNCEMENTS_FIELD_NUMBER: _ClassVar[int]
    ENDED_AT_FIELD_NUMBER: _ClassVar[int]
    FINALISED_AT_FIELD_NUMBER: _ClassVar[int]
    FROZEN_AT_FIELD_NUMBER: _ClassVar[int]
    HEAD_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    NEXT_DEADLINE_FIELD_NUMBER: _ClassVar[int]
    NOW_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    ROUNDS_FIELD_NUMBER: _ClassVar[int]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    TREASURY_FIELD_NUMBER: _ClassVar[int]
    WAITING_FOR_FIELD_NUMBER: _ClassVar[int]
    WINNER_FIELD_NUMBER: _ClassVar[int]
    active_players: int
    announcements: _containers.RepeatedCompositeFieldContainer[_events_pb2.Event]
    ended_at: int
    finalised_at: int
    frozen_at: int
    head: _events_pb2.Receipt
    id: int
    matches: int
    next_deadline: int
    now: int
    paused: bool
    players: int
    rounds: int
    rules_version: int
    settings: _settings_pb2.SeasonSettings
    state: SeasonState
    treasury: int
    waiting_for: str
    winner: str
    def __init__(self, id: _Optional[int] = ..., settings: _Optional[_Union[_settings_pb2.SeasonSettings, _Mapping]] = ..., state: _Optional[_Union[SeasonState, str]] = ..., players: _Optional[int] = ..., active_players: _Optional[int] = ..., treasury: _Optional[int] = ..., ended_at: _Optional[int] = ..., winner: _Optional[str] = ..., paused: bool = ..., rounds: _Optional[int] = ..., matches: _Optional[int] = ..., next_deadline: _Optional[int] = ..., head: _Optional[_Union[_events_pb2.Receipt, _Mapping]] = ..., now: _Optional[int] = ..., rules_version: _Optional[int] = ..., finalised_at: _Optional[int] = ..., frozen_at: _Optional[int] = ..., announcements: _Optional[_Iterable[_Union[_events_pb2.Event, _Mapping]]] = ..., waiting_for: _Optional[str] = ...) -> None: ...

class SeasonHeartbeat(_message.Message):
    __slots__ = ["ended", "lapses", "season"]
    ENDED_FIELD_NUMBER: _ClassVar[int]
    LAPSES_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    ended: bool
    lapses: int
    season: Season
    def __init__(self, season: _Optional[_Union[Season, _Mapping]] = ..., lapses: _Optional[int] = ..., ended: bool = ...) -> None: ...

class Standing(_message.Message):
    __slots__ = ["player", "rank"]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    player: Player
    rank: int
    def __init__(self, rank: _Optional[int] = ..., player: _Optional[_Union[Player, _Mapping]] = ...) -> None: ...

class Waiting(_message.Message):
    __slots__ = ["reason"]
    REASON_FIELD_NUMBER: _ClassVar[int]
    reason: str
    def __init__(self, reason: _Optional[str] = ...) -> None: ...

class WatchEventsRequest(_message.Message):
    __slots__ = ["after_event", "as_stored", "follow", "season"]
    AFTER_EVENT_FIELD_NUMBER: _ClassVar[int]
    AS_STORED_FIELD_NUMBER: _ClassVar[int]
    FOLLOW_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    after_event: int
    as_stored: bool
    follow: bool
    season: int
    def __init__(self, season: _Optional[int] = ..., after_event: _Optional[int] = ..., follow: bool = ..., as_stored: bool = ...) -> None: ...

class WatchEventsResponse(_message.Message):
    __slots__ = ["events", "receipt", "stored"]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    RECEIPT_FIELD_NUMBER: _ClassVar[int]
    STORED_FIELD_NUMBER: _ClassVar[int]
    events: _containers.RepeatedCompositeFieldContainer[_events_pb2.Event]
    receipt: _events_pb2.Receipt
    stored: _containers.RepeatedScalarFieldContainer[bytes]
    def __init__(self, events: _Optional[_Iterable[_Union[_events_pb2.Event, _Mapping]]] = ..., stored: _Optional[_Iterable[bytes]] = ..., receipt: _Optional[_Union[_events_pb2.Receipt, _Mapping]] = ...) -> None: ...

class SeasonState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class MatchState(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Ranking(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
