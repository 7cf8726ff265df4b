from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

BOTS_CONNECTED: Bots
BOTS_EITHER: Bots
BOTS_SUBMITTED: Bots
BOTS_UNSPECIFIED: Bots
DESCRIPTOR: _descriptor.FileDescriptor
LIVE_BOARD_PUBLIC: LiveBoard
LIVE_BOARD_SPECTATORS: LiveBoard
LIVE_BOARD_UNSPECIFIED: LiveBoard
MODE_ARENA_ONLY: Mode
MODE_FOREVER: Mode
MODE_LAST_STANDING: Mode
MODE_UNSPECIFIED: Mode
ORDER_ARRIVAL: Order
ORDER_SHUFFLED: Order
ORDER_UNSPECIFIED: Order
RANK_BY_POINTS: RankBy
RANK_BY_RATING: RankBy
RANK_BY_UNSPECIFIED: RankBy
REGISTRATION_CTFD: Registration
REGISTRATION_INVITE: Registration
REGISTRATION_OPEN: Registration
REGISTRATION_UNSPECIFIED: Registration
SEATING_BY_RATING: Seating
SEATING_RANDOM: Seating
SEATING_UNSPECIFIED: Seating

class BoostSettings(_message.Message):
    __slots__ = ["amount", "count"]
    AMOUNT_FIELD_NUMBER: _ClassVar[int]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    amount: int
    count: int
    def __init__(self, count: _Optional[int] = ..., amount: _Optional[int] = ...) -> None: ...

class CheckInSettings(_message.Message):
    __slots__ = ["disqualification_chance", "early_cap_seconds", "grace_seconds", "interval_seconds", "outage_after_seconds", "outage_credit", "outcome_range", "outcome_unit_seconds", "precision", "sequencer"]
    DISQUALIFICATION_CHANCE_FIELD_NUMBER: _ClassVar[int]
    EARLY_CAP_SECONDS_FIELD_NUMBER: _ClassVar[int]
    GRACE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    INTERVAL_SECONDS_FIELD_NUMBER: _ClassVar[int]
    OUTAGE_AFTER_SECONDS_FIELD_NUMBER: _ClassVar[int]
    OUTAGE_CREDIT_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_RANGE_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_UNIT_SECONDS_FIELD_NUMBER: _ClassVar[int]
    PRECISION_FIELD_NUMBER: _ClassVar[int]
    SEQUENCER_FIELD_NUMBER: _ClassVar[int]
    disqualification_chance: int
    early_cap_seconds: int
    grace_seconds: int
    interval_seconds: int
    outage_after_seconds: int
    outage_credit: bool
    outcome_range: int
    outcome_unit_seconds: int
    precision: int
    sequencer: bool
    def __init__(self, interval_seconds: _Optional[int] = ..., grace_seconds: _Optional[int] = ..., early_cap_seconds: _Optional[int] = ..., outcome_unit_seconds: _Optional[int] = ..., outcome_range: _Optional[int] = ..., disqualification_chance: _Optional[int] = ..., precision: _Optional[int] = ..., sequencer: bool = ..., outage_credit: bool = ..., outage_after_seconds: _Optional[int] = ...) -> None: ...

class FlagSettings(_message.Message):
    __slots__ = ["count", "points"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    count: int
    points: int
    def __init__(self, count: _Optional[int] = ..., points: _Optional[int] = ...) -> None: ...

class FoilSettings(_message.Message):
    __slots__ = ["percent", "period"]
    PERCENT_FIELD_NUMBER: _ClassVar[int]
    PERIOD_FIELD_NUMBER: _ClassVar[int]
    percent: int
    period: int
    def __init__(self, percent: _Optional[int] = ..., period: _Optional[int] = ...) -> None: ...

class ItemSettings(_message.Message):
    __slots__ = ["ak47", "armor", "awp", "droplet", "flag", "foil", "medkit", "mine", "sophon", "usp"]
    AK47_FIELD_NUMBER: _ClassVar[int]
    ARMOR_FIELD_NUMBER: _ClassVar[int]
    AWP_FIELD_NUMBER: _ClassVar[int]
    DROPLET_FIELD_NUMBER: _ClassVar[int]
    FLAG_FIELD_NUMBER: _ClassVar[int]
    FOIL_FIELD_NUMBER: _ClassVar[int]
    MEDKIT_FIELD_NUMBER: _ClassVar[int]
    MINE_FIELD_NUMBER: _ClassVar[int]
    SOPHON_FIELD_NUMBER: _ClassVar[int]
    USP_FIELD_NUMBER: _ClassVar[int]
    ak47: WeaponSettings
    armor: BoostSettings
    awp: WeaponSettings
    droplet: WeaponSettings
    flag: FlagSettings
    foil: FoilSettings
    medkit: BoostSettings
    mine: MineSettings
    sophon: SophonSettings
    usp: WeaponSettings
    def __init__(self, flag: _Optional[_Union[FlagSettings, _Mapping]] = ..., usp: _Optional[_Union[WeaponSettings, _Mapping]] = ..., ak47: _Optional[_Union[WeaponSettings, _Mapping]] = ..., awp: _Optional[_Union[WeaponSettings, _Mapping]] = ..., droplet: _Optional[_Union[WeaponSettings, _Mapping]] = ..., armor: _Optional[_Union[BoostSettings, _Mapping]] = ..., medkit: _Optional[_Union[BoostSettings, _Mapping]] = ..., sophon: _Optional[_Union[SophonSettings, _Mapping]] = ..., mine: _Optional[_Union[MineSettings, _Mapping]] = ..., foil: _Optional[_Union[FoilSettings, _Mapping]] = ...) -> None: ...

class MatchSettings(_message.Message):
    __slots__ = ["enabled", "fill_to", "fill_with", "items", "live_board", "lockstep", "map", "max_seats", "max_steps", "min_players", "order", "per_hour", "player", "round_break_ms", "seating", "tick_ms", "ticks"]
    ENABLED_FIELD_NUMBER: _ClassVar[int]
    FILL_TO_FIELD_NUMBER: _ClassVar[int]
    FILL_WITH_FIELD_NUMBER: _ClassVar[int]
    ITEMS_FIELD_NUMBER: _ClassVar[int]
    LIVE_BOARD_FIELD_NUMBER: _ClassVar[int]
    LOCKSTEP_FIELD_NUMBER: _ClassVar[int]
    MAP_FIELD_NUMBER: _ClassVar[int]
    MAX_SEATS_FIELD_NUMBER: _ClassVar[int]
    MAX_STEPS_FIELD_NUMBER: _ClassVar[int]
    MIN_PLAYERS_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    PER_HOUR_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    ROUND_BREAK_MS_FIELD_NUMBER: _ClassVar[int]
    SEATING_FIELD_NUMBER: _ClassVar[int]
    TICKS_FIELD_NUMBER: _ClassVar[int]
    TICK_MS_FIELD_NUMBER: _ClassVar[int]
    enabled: bool
    fill_to: int
    fill_with: _containers.RepeatedScalarFieldContainer[str]
    items: ItemSettings
    live_board: LiveBoard
    lockstep: bool
    map: str
    max_seats: int
    max_steps: int
    min_players: int
    order: Order
    per_hour: int
    player: PlayerSettings
    round_break_ms: int
    seating: Seating
    tick_ms: int
    ticks: int
    def __init__(self, enabled: bool = ..., map: _Optional[str] = ..., tick_ms: _Optional[int] = ..., ticks: _Optional[int] = ..., order: _Optional[_Union[Order, str]] = ..., lockstep: bool = ..., min_players: _Optional[int] = ..., max_seats: _Optional[int] = ..., fill_to: _Optional[int] = ..., fill_with: _Optional[_Iterable[str]] = ..., round_break_ms: _Optional[int] = ..., live_board: _Optional[_Union[LiveBoard, str]] = ..., max_steps: _Optional[int] = ..., player: _Optional[_Union[PlayerSettings, _Mapping]] = ..., items: _Optional[_Union[ItemSettings, _Mapping]] = ..., seating: _Optional[_Union[Seating, str]] = ..., per_hour: _Optional[int] = ...) -> None: ...

class MineSettings(_message.Message):
    __slots__ = ["count"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    count: int
    def __init__(self, count: _Optional[int] = ...) -> None: ...

class PlayerSettings(_message.Message):
    __slots__ = ["armor", "hp", "punch_damage", "punch_range", "sight"]
    ARMOR_FIELD_NUMBER: _ClassVar[int]
    HP_FIELD_NUMBER: _ClassVar[int]
    PUNCH_DAMAGE_FIELD_NUMBER: _ClassVar[int]
    PUNCH_RANGE_FIELD_NUMBER: _ClassVar[int]
    SIGHT_FIELD_NUMBER: _ClassVar[int]
    armor: int
    hp: int
    punch_damage: int
    punch_range: int
    sight: int
    def __init__(self, hp: _Optional[int] = ..., armor: _Optional[int] = ..., sight: _Optional[int] = ..., punch_damage: _Optional[int] = ..., punch_range: _Optional[int] = ...) -> None: ...

class SeasonSettings(_message.Message):
    __slots__ = ["bots", "check_in", "ctfd_url", "end", "freeze_seconds", "keep_replays_seconds", "matches", "mode", "name", "ranking", "registration", "reward", "rounds", "start", "submissions", "treasury"]
    BOTS_FIELD_NUMBER: _ClassVar[int]
    CHECK_IN_FIELD_NUMBER: _ClassVar[int]
    CTFD_URL_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    FREEZE_SECONDS_FIELD_NUMBER: _ClassVar[int]
    KEEP_REPLAYS_SECONDS_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    MODE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    RANKING_FIELD_NUMBER: _ClassVar[int]
    REGISTRATION_FIELD_NUMBER: _ClassVar[int]
    REWARD_FIELD_NUMBER: _ClassVar[int]
    ROUNDS_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    SUBMISSIONS_FIELD_NUMBER: _ClassVar[int]
    TREASURY_FIELD_NUMBER: _ClassVar[int]
    bots: Bots
    check_in: CheckInSettings
    ctfd_url: str
    end: int
    freeze_seconds: int
    keep_replays_seconds: int
    matches: MatchSettings
    mode: Mode
    name: str
    ranking: RankBy
    registration: Registration
    reward: int
    rounds: int
    start: int
    submissions: SubmissionSettings
    treasury: int
    def __init__(self, name: _Optional[str] = ..., start: _Optional[int] = ..., mode: _Optional[_Union[Mode, str]] = ..., end: _Optional[int] = ..., registration: _Optional[_Union[Registration, str]] = ..., treasury: _Optional[int] = ..., reward: _Optional[int] = ..., check_in: _Optional[_Union[CheckInSettings, _Mapping]] = ..., matches: _Optional[_Union[MatchSettings, _Mapping]] = ..., ctfd_url: _Optional[str] = ..., ranking: _Optional[_Union[RankBy, str]] = ..., freeze_seconds: _Optional[int] = ..., rounds: _Optional[int] = ..., bots: _Optional[_Union[Bots, str]] = ..., submissions: _Optional[_Union[SubmissionSettings, _Mapping]] = ..., keep_replays_seconds: _Optional[int] = ...) -> None: ...

class SophonSettings(_message.Message):
    __slots__ = ["count", "sight"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    SIGHT_FIELD_NUMBER: _ClassVar[int]
    count: int
    sight: int
    def __init__(self, count: _Optional[int] = ..., sight: _Optional[int] = ...) -> None: ...

class SubmissionSettings(_message.Message):
    __slots__ = ["close", "memory_bytes", "setup_cpu_ms", "tick_cpu_ms", "upload_bytes"]
    CLOSE_FIELD_NUMBER: _ClassVar[int]
    MEMORY_BYTES_FIELD_NUMBER: _ClassVar[int]
    SETUP_CPU_MS_FIELD_NUMBER: _ClassVar[int]
    TICK_CPU_MS_FIELD_NUMBER: _ClassVar[int]
    UPLOAD_BYTES_FIELD_NUMBER: _ClassVar[int]
    close: int
    memory_bytes: int
    setup_cpu_ms: int
    tick_cpu_ms: int
    upload_bytes: int
    def __init__(self, tick_cpu_ms: _Optional[int] = ..., setup_cpu_ms: _Optional[int] = ..., memory_bytes: _Optional[int] = ..., upload_bytes: _Optional[int] = ..., close: _Optional[int] = ...) -> None: ...

class WeaponSettings(_message.Message):
    __slots__ = ["count", "damage", "range"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    DAMAGE_FIELD_NUMBER: _ClassVar[int]
    RANGE_FIELD_NUMBER: _ClassVar[int]
    count: int
    damage: int
    range: int
    def __init__(self, count: _Optional[int] = ..., damage: _Optional[int] = ..., range: _Optional[int] = ...) -> None: ...

class Bots(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class RankBy(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Mode(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Registration(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Seating(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Order(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class LiveBoard(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
