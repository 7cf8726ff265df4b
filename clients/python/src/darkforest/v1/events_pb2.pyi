from darkforest.v1 import game_pb2 as _game_pb2
from darkforest.v1 import settings_pb2 as _settings_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
OUTAGE_CAUSE_GRANTED: OutageCause
OUTAGE_CAUSE_REGISTRY: OutageCause
OUTAGE_CAUSE_SEQUENCER: OutageCause
OUTAGE_CAUSE_UNSPECIFIED: OutageCause
OUT_CAUSE_BANNED: OutCause
OUT_CAUSE_DEBUFF: OutCause
OUT_CAUSE_MISSED: OutCause
OUT_CAUSE_ROLL: OutCause
OUT_CAUSE_UNSPECIFIED: OutCause
ROLE_ADMIN: Role
ROLE_HOST: Role
ROLE_PLAYER: Role
ROLE_RUNNER: Role
ROLE_SEQUENCER: Role
ROLE_SPECTATOR: Role
ROLE_UNSPECIFIED: Role

class Announced(_message.Message):
    __slots__ = ["text"]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...

class Award(_message.Message):
    __slots__ = ["name", "player", "points"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    name: str
    player: int
    points: int
    def __init__(self, player: _Optional[int] = ..., name: _Optional[str] = ..., points: _Optional[int] = ...) -> None: ...

class Banned(_message.Message):
    __slots__ = ["name", "player", "reason"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    name: str
    player: int
    reason: str
    def __init__(self, player: _Optional[int] = ..., name: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class CheckInDropped(_message.Message):
    __slots__ = ["name", "player", "reason"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    name: str
    player: int
    reason: str
    def __init__(self, player: _Optional[int] = ..., name: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class CheckInQueued(_message.Message):
    __slots__ = ["arrived_at_ms", "entropy", "name", "nonce", "player"]
    ARRIVED_AT_MS_FIELD_NUMBER: _ClassVar[int]
    ENTROPY_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NONCE_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    arrived_at_ms: int
    entropy: bytes
    name: str
    nonce: int
    player: int
    def __init__(self, player: _Optional[int] = ..., name: _Optional[str] = ..., nonce: _Optional[int] = ..., entropy: _Optional[bytes] = ..., arrived_at_ms: _Optional[int] = ...) -> None: ...

class CheckedIn(_message.Message):
    __slots__ = ["deadline", "early_streak", "entropy", "name", "next_commitment", "nonce", "out_cause", "outcome", "player", "previous_event", "secret", "sequencer_value", "shift_seconds"]
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    EARLY_STREAK_FIELD_NUMBER: _ClassVar[int]
    ENTROPY_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NEXT_COMMITMENT_FIELD_NUMBER: _ClassVar[int]
    NONCE_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    OUT_CAUSE_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_EVENT_FIELD_NUMBER: _ClassVar[int]
    SECRET_FIELD_NUMBER: _ClassVar[int]
    SEQUENCER_VALUE_FIELD_NUMBER: _ClassVar[int]
    SHIFT_SECONDS_FIELD_NUMBER: _ClassVar[int]
    deadline: int
    early_streak: int
    entropy: bytes
    name: str
    next_commitment: bytes
    nonce: int
    out_cause: OutCause
    outcome: int
    player: int
    previous_event: int
    secret: bytes
    sequencer_value: bytes
    shift_seconds: int
    def __init__(self, player: _Optional[int] = ..., name: _Optional[str] = ..., nonce: _Optional[int] = ..., secret: _Optional[bytes] = ..., entropy: _Optional[bytes] = ..., sequencer_value: _Optional[bytes] = ..., outcome: _Optional[int] = ..., shift_seconds: _Optional[int] = ..., deadline: _Optional[int] = ..., early_streak: _Optional[int] = ..., out_cause: _Optional[_Union[OutCause, str]] = ..., next_commitment: _Optional[bytes] = ..., previous_event: _Optional[int] = ...) -> None: ...

class CtfdAccount(_message.Message):
    __slots__ = ["team_id", "user_id"]
    TEAM_ID_FIELD_NUMBER: _ClassVar[int]
    USER_ID_FIELD_NUMBER: _ClassVar[int]
    team_id: int
    user_id: int
    def __init__(self, user_id: _Optional[int] = ..., team_id: _Optional[int] = ...) -> None: ...

class Disqualified(_message.Message):
    __slots__ = ["cause", "name", "player"]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    cause: OutCause
    name: str
    player: int
    def __init__(self, player: _Optional[int] = ..., name: _Optional[str] = ..., cause: _Optional[_Union[OutCause, str]] = ...) -> None: ...

class DrandChain(_message.Message):
    __slots__ = ["beacon_id", "genesis_time", "group_hash", "period_seconds", "public_key"]
    BEACON_ID_FIELD_NUMBER: _ClassVar[int]
    GENESIS_TIME_FIELD_NUMBER: _ClassVar[int]
    GROUP_HASH_FIELD_NUMBER: _ClassVar[int]
    PERIOD_SECONDS_FIELD_NUMBER: _ClassVar[int]
    PUBLIC_KEY_FIELD_NUMBER: _ClassVar[int]
    beacon_id: str
    genesis_time: int
    group_hash: bytes
    period_seconds: int
    public_key: bytes
    def __init__(self, genesis_time: _Optional[int] = ..., period_seconds: _Optional[int] = ..., public_key: _Optional[bytes] = ..., group_hash: _Optional[bytes] = ..., beacon_id: _Optional[str] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ["announced", "banned", "check_in_dropped", "check_in_queued", "checked_in", "disqualified", "invites_created", "invites_revoked", "match_opened", "match_scored", "match_voided", "number", "outage", "points_adjusted", "random_set", "registered", "renamed", "replays_pruned", "request_id", "restarted", "restored", "results_frozen", "rounds_held", "score_voided", "season_created", "season_ended", "season_finalised", "secret_replaced", "settings_changed", "time", "token_issued", "token_reset", "token_revoked", "treasury_funded", "unbanned", "version_checked", "version_submitted"]
    ANNOUNCED_FIELD_NUMBER: _ClassVar[int]
    BANNED_FIELD_NUMBER: _ClassVar[int]
    CHECKED_IN_FIELD_NUMBER: _ClassVar[int]
    CHECK_IN_DROPPED_FIELD_NUMBER: _ClassVar[int]
    CHECK_IN_QUEUED_FIELD_NUMBER: _ClassVar[int]
    DISQUALIFIED_FIELD_NUMBER: _ClassVar[int]
    INVITES_CREATED_FIELD_NUMBER: _ClassVar[int]
    INVITES_REVOKED_FIELD_NUMBER: _ClassVar[int]
    MATCH_OPENED_FIELD_NUMBER: _ClassVar[int]
    MATCH_SCORED_FIELD_NUMBER: _ClassVar[int]
    MATCH_VOIDED_FIELD_NUMBER: _ClassVar[int]
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    OUTAGE_FIELD_NUMBER: _ClassVar[int]
    POINTS_ADJUSTED_FIELD_NUMBER: _ClassVar[int]
    RANDOM_SET_FIELD_NUMBER: _ClassVar[int]
    REGISTERED_FIELD_NUMBER: _ClassVar[int]
    RENAMED_FIELD_NUMBER: _ClassVar[int]
    REPLAYS_PRUNED_FIELD_NUMBER: _ClassVar[int]
    REQUEST_ID_FIELD_NUMBER: _ClassVar[int]
    RESTARTED_FIELD_NUMBER: _ClassVar[int]
    RESTORED_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FROZEN_FIELD_NUMBER: _ClassVar[int]
    ROUNDS_HELD_FIELD_NUMBER: _ClassVar[int]
    SCORE_VOIDED_FIELD_NUMBER: _ClassVar[int]
    SEASON_CREATED_FIELD_NUMBER: _ClassVar[int]
    SEASON_ENDED_FIELD_NUMBER: _ClassVar[int]
    SEASON_FINALISED_FIELD_NUMBER: _ClassVar[int]
    SECRET_REPLACED_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_CHANGED_FIELD_NUMBER: _ClassVar[int]
    TIME_FIELD_NUMBER: _ClassVar[int]
    TOKEN_ISSUED_FIELD_NUMBER: _ClassVar[int]
    TOKEN_RESET_FIELD_NUMBER: _ClassVar[int]
    TOKEN_REVOKED_FIELD_NUMBER: _ClassVar[int]
    TREASURY_FUNDED_FIELD_NUMBER: _ClassVar[int]
    UNBANNED_FIELD_NUMBER: _ClassVar[int]
    VERSION_CHECKED_FIELD_NUMBER: _ClassVar[int]
    VERSION_SUBMITTED_FIELD_NUMBER: _ClassVar[int]
    announced: Announced
    banned: Banned
    check_in_dropped: CheckInDropped
    check_in_queued: CheckInQueued
    checked_in: CheckedIn
    disqualified: Disqualified
    invites_created: InvitesCreated
    invites_revoked: InvitesRevoked
    match_opened: MatchOpened
    match_scored: MatchScored
    match_voided: MatchVoided
    number: int
    outage: Outage
    points_adjusted: PointsAdjusted
    random_set: RandomSet
    registered: Registered
    renamed: Renamed
    replays_pruned: ReplaysPruned
    request_id: str
    restarted: Restarted
    restored: Restored
    results_frozen: ResultsFrozen
    rounds_held: RoundsHeld
    score_voided: ScoreVoided
    season_created: SeasonCreated
    season_ended: SeasonEnded
    season_finalised: SeasonFinalised
    secret_replaced: SecretReplaced
    settings_changed: SettingsChanged
    time: int
    token_issued: TokenIssued
    token_reset: TokenReset
    token_revoked: TokenRevoked
    treasury_funded: TreasuryFunded
    unbanned: Unbanned
    version_checked: VersionChecked
    version_submitted: VersionSubmitted
    def __init__(self, number: _Optional[int] = ..., time: _Optional[int] = ..., request_id: _Optional[str] = ..., checked_in: _Optional[_Union[CheckedIn, _Mapping]] = ..., registered: _Optional[_Union[Registered, _Mapping]] = ..., disqualified: _Optional[_Union[Disqualified, _Mapping]] = ..., check_in_queued: _Optional[_Union[CheckInQueued, _Mapping]] = ..., check_in_dropped: _Optional[_Union[CheckInDropped, _Mapping]] = ..., random_set: _Optional[_Union[RandomSet, _Mapping]] = ..., match_opened: _Optional[_Union[MatchOpened, _Mapping]] = ..., match_scored: _Optional[_Union[MatchScored, _Mapping]] = ..., match_voided: _Optional[_Union[MatchVoided, _Mapping]] = ..., season_created: _Optional[_Union[SeasonCreated, _Mapping]] = ..., settings_changed: _Optional[_Union[SettingsChanged, _Mapping]] = ..., treasury_funded: _Optional[_Union[TreasuryFunded, _Mapping]] = ..., season_ended: _Optional[_Union[SeasonEnded, _Mapping]] = ..., outage: _Optional[_Union[Outage, _Mapping]] = ..., banned: _Optional[_Union[Banned, _Mapping]] = ..., rounds_held: _Optional[_Union[RoundsHeld, _Mapping]] = ..., invites_created: _Optional[_Union[InvitesCreated, _Mapping]] = ..., token_reset: _Optional[_Union[TokenReset, _Mapping]] = ..., token_issued: _Optional[_Union[TokenIssued, _Mapping]] = ..., token_revoked: _Optional[_Union[TokenRevoked, _Mapping]] = ..., restored: _Optional[_Union[Restored, _Mapping]] = ..., secret_replaced: _Optional[_Union[SecretReplaced, _Mapping]] = ..., replays_pruned: _Optional[_Union[ReplaysPruned, _Mapping]] = ..., restarted: _Optional[_Union[Restarted, _Mapping]] = ..., season_finalised: _Optional[_Union[SeasonFinalised, _Mapping]] = ..., unbanned: _Optional[_Union[Unbanned, _Mapping]] = ..., score_voided: _Optional[_Union[ScoreVoided, _Mapping]] = ..., points_adjusted: _Optional[_Union[PointsAdjusted, _Mapping]] = ..., renamed: _Optional[_Union[Renamed, _Mapping]] = ..., announced: _Optional[_Union[Announced, _Mapping]] = ..., results_frozen: _Optional[_Union[ResultsFrozen, _Mapping]] = ..., invites_revoked: _Optional[_Union[InvitesRevoked, _Mapping]] = ..., version_submitted: _Optional[_Union[VersionSubmitted, _Mapping]] = ..., version_checked: _Optional[_Union[VersionChecked, _Mapping]] = ...) -> None: ...

class InvitesCreated(_message.Message):
    __slots__ = ["count"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    count: int
    def __init__(self, count: _Optional[int] = ...) -> None: ...

class InvitesRevoked(_message.Message):
    __slots__ = ["count", "reason"]
    COUNT_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    count: int
    reason: str
    def __init__(self, count: _Optional[int] = ..., reason: _Optional[str] = ...) -> None: ...

class MatchOpened(_message.Message):
    __slots__ = ["match", "round", "seats", "seed_hash"]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    SEED_HASH_FIELD_NUMBER: _ClassVar[int]
    match: int
    round: int
    seats: _containers.RepeatedCompositeFieldContainer[_game_pb2.Seat]
    seed_hash: bytes
    def __init__(self, match: _Optional[int] = ..., round: _Optional[int] = ..., seats: _Optional[_Iterable[_Union[_game_pb2.Seat, _Mapping]]] = ..., seed_hash: _Optional[bytes] = ...) -> None: ...

class MatchScored(_message.Message):
    __slots__ = ["awards", "match", "missed_ticks", "replay_hash", "result", "seed"]
    AWARDS_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    MISSED_TICKS_FIELD_NUMBER: _ClassVar[int]
    REPLAY_HASH_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    awards: _containers.RepeatedCompositeFieldContainer[Award]
    match: int
    missed_ticks: _containers.RepeatedScalarFieldContainer[int]
    replay_hash: bytes
    result: _game_pb2.MatchResult
    seed: bytes
    def __init__(self, match: _Optional[int] = ..., seed: _Optional[bytes] = ..., replay_hash: _Optional[bytes] = ..., result: _Optional[_Union[_game_pb2.MatchResult, _Mapping]] = ..., awards: _Optional[_Iterable[_Union[Award, _Mapping]]] = ..., missed_ticks: _Optional[_Iterable[int]] = ...) -> None: ...

class MatchVoided(_message.Message):
    __slots__ = ["match", "reason", "seed"]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    match: int
    reason: str
    seed: bytes
    def __init__(self, match: _Optional[int] = ..., reason: _Optional[str] = ..., seed: _Optional[bytes] = ...) -> None: ...

class Outage(_message.Message):
    __slots__ = ["cause", "length_seconds", "reason"]
    CAUSE_FIELD_NUMBER: _ClassVar[int]
    LENGTH_SECONDS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    cause: OutageCause
    length_seconds: int
    reason: str
    def __init__(self, length_seconds: _Optional[int] = ..., cause: _Optional[_Union[OutageCause, str]] = ..., reason: _Optional[str] = ...) -> None: ...

class PointsAdjusted(_message.Message):
    __slots__ = ["name", "player", "points", "reason"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    name: str
    player: int
    points: int
    reason: str
    def __init__(self, player: _Optional[int] = ..., name: _Optional[str] = ..., points: _Optional[int] = ..., reason: _Optional[str] = ...) -> None: ...

class Qualification(_message.Message):
    __slots__ = ["rank", "season"]
    RANK_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    rank: int
    season: int
    def __init__(self, season: _Optional[int] = ..., rank: _Optional[int] = ...) -> None: ...

class RandomSet(_message.Message):
    __slots__ = ["drand_chain", "published_at_ms", "round", "signature", "source", "value"]
    DRAND_CHAIN_FIELD_NUMBER: _ClassVar[int]
    PUBLISHED_AT_MS_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    drand_chain: DrandChain
    published_at_ms: int
    round: int
    signature: bytes
    source: str
    value: bytes
    def __init__(self, value: _Optional[bytes] = ..., round: _Optional[int] = ..., published_at_ms: _Optional[int] = ..., source: _Optional[str] = ..., signature: _Optional[bytes] = ..., drand_chain: _Optional[_Union[DrandChain, _Mapping]] = ...) -> None: ...

class Receipt(_message.Message):
    __slots__ = ["event", "head", "season", "season_created_at"]
    EVENT_FIELD_NUMBER: _ClassVar[int]
    HEAD_FIELD_NUMBER: _ClassVar[int]
    SEASON_CREATED_AT_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    event: int
    head: bytes
    season: int
    season_created_at: int
    def __init__(self, season: _Optional[int] = ..., event: _Optional[int] = ..., head: _Optional[bytes] = ..., season_created_at: _Optional[int] = ...) -> None: ...

class Registered(_message.Message):
    __slots__ = ["address", "commitment", "ctfd", "deadline", "name", "player", "qualified", "reward"]
    ADDRESS_FIELD_NUMBER: _ClassVar[int]
    COMMITMENT_FIELD_NUMBER: _ClassVar[int]
    CTFD_FIELD_NUMBER: _ClassVar[int]
    DEADLINE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    QUALIFIED_FIELD_NUMBER: _ClassVar[int]
    REWARD_FIELD_NUMBER: _ClassVar[int]
    address: str
    commitment: bytes
    ctfd: CtfdAccount
    deadline: int
    name: str
    player: int
    qualified: Qualification
    reward: int
    def __init__(self, player: _Optional[int] = ..., name: _Optional[str] = ..., address: _Optional[str] = ..., deadline: _Optional[int] = ..., reward: _Optional[int] = ..., commitment: _Optional[bytes] = ..., ctfd: _Optional[_Union[CtfdAccount, _Mapping]] = ..., qualified: _Optional[_Union[Qualification, _Mapping]] = ...) -> None: ...

class Renamed(_message.Message):
    __slots__ = ["name", "old_name", "player", "reason"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OLD_NAME_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    name: str
    old_name: str
    player: int
    reason: str
    def __init__(self, player: _Optional[int] = ..., name: _Optional[str] = ..., old_name: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class ReplaysPruned(_message.Message):
    __slots__ = ["before"]
    BEFORE_FIELD_NUMBER: _ClassVar[int]
    before: int
    def __init__(self, before: _Optional[int] = ...) -> None: ...

class Restarted(_message.Message):
    __slots__ = ["voids_matches"]
    VOIDS_MATCHES_FIELD_NUMBER: _ClassVar[int]
    voids_matches: bool
    def __init__(self, voids_matches: bool = ...) -> None: ...

class Restored(_message.Message):
    __slots__ = ["rewound"]
    REWOUND_FIELD_NUMBER: _ClassVar[int]
    rewound: bool
    def __init__(self, rewound: bool = ...) -> None: ...

class ResultsFrozen(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class RoundsHeld(_message.Message):
    __slots__ = ["paused"]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    paused: bool
    def __init__(self, paused: bool = ...) -> None: ...

class ScoreVoided(_message.Message):
    __slots__ = ["match", "reason"]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    match: int
    reason: str
    def __init__(self, match: _Optional[int] = ..., reason: _Optional[str] = ...) -> None: ...

class SeasonCreated(_message.Message):
    __slots__ = ["rules_version", "season", "settings"]
    RULES_VERSION_FIELD_NUMBER: _ClassVar[int]
    SEASON_FIELD_NUMBER: _ClassVar[int]
    SETTINGS_FIELD_NUMBER: _ClassVar[int]
    rules_version: int
    season: int
    settings: _settings_pb2.SeasonSettings
    def __init__(self, season: _Optional[int] = ..., settings: _Optional[_Union[_settings_pb2.SeasonSettings, _Mapping]] = ..., rules_version: _Optional[int] = ...) -> None: ...

class SeasonEnded(_message.Message):
    __slots__ = ["by_admin", "name", "winner"]
    BY_ADMIN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    WINNER_FIELD_NUMBER: _ClassVar[int]
    by_admin: bool
    name: str
    winner: int
    def __init__(self, winner: _Optional[int] = ..., name: _Optional[str] = ..., by_admin: bool = ...) -> None: ...

class SeasonFinalised(_message.Message):
    __slots__ = ["name", "reason", "winner"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    WINNER_FIELD_NUMBER: _ClassVar[int]
    name: str
    reason: str
    winner: int
    def __init__(self, winner: _Optional[int] = ..., name: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class SecretReplaced(_message.Message):
    __slots__ = ["commitment", "nonce", "player"]
    COMMITMENT_FIELD_NUMBER: _ClassVar[int]
    NONCE_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    commitment: bytes
    nonce: int
    player: int
    def __init__(self, player: _Optional[int] = ..., commitment: _Optional[bytes] = ..., nonce: _Optional[int] = ...) -> None: ...

class SettingsChanged(_message.Message):
    __slots__ = ["changes"]
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    changes: _settings_pb2.SeasonSettings
    def __init__(self, changes: _Optional[_Union[_settings_pb2.SeasonSettings, _Mapping]] = ...) -> None: ...

class TokenIssued(_message.Message):
    __slots__ = ["label", "role"]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    label: str
    role: Role
    def __init__(self, label: _Optional[str] = ..., role: _Optional[_Union[Role, str]] = ...) -> None: ...

class TokenReset(_message.Message):
    __slots__ = ["name", "player"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    name: str
    player: int
    def __init__(self, player: _Optional[int] = ..., name: _Optional[str] = ...) -> None: ...

class TokenRevoked(_message.Message):
    __slots__ = ["label"]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    label: str
    def __init__(self, label: _Optional[str] = ...) -> None: ...

class TreasuryFunded(_message.Message):
    __slots__ = ["amount"]
    AMOUNT_FIELD_NUMBER: _ClassVar[int]
    amount: int
    def __init__(self, amount: _Optional[int] = ...) -> None: ...

class Unbanned(_message.Message):
    __slots__ = ["name", "player", "reason"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    name: str
    player: int
    reason: str
    def __init__(self, player: _Optional[int] = ..., name: _Optional[str] = ..., reason: _Optional[str] = ...) -> None: ...

class VersionChecked(_message.Message):
    __slots__ = ["name", "passed", "player", "version"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    name: str
    passed: bool
    player: int
    version: int
    def __init__(self, player: _Optional[int] = ..., name: _Optional[str] = ..., version: _Optional[int] = ..., passed: bool = ...) -> None: ...

class VersionSubmitted(_message.Message):
    __slots__ = ["hash", "name", "player", "size", "version"]
    HASH_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    hash: bytes
    name: str
    player: int
    size: int
    version: int
    def __init__(self, player: _Optional[int] = ..., name: _Optional[str] = ..., version: _Optional[int] = ..., hash: _Optional[bytes] = ..., size: _Optional[int] = ...) -> None: ...

class OutCause(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class OutageCause(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Role(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
