"""Every RPC in the descriptors, with every role, with none, and with another season's tokens."""

import secrets

import grpc

from darkforest.v1 import (
    admin_service_pb2,
    hosting_service_pb2,
    match_service_pb2,
    registry_service_pb2,
    runner_service_pb2,
    submission_service_pb2,
)
from harness.calls import Stream, refused
from harness.services import ADMIN_TOKEN, HOST_TOKEN, RUNNER_TOKEN

DENIED = {grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.PERMISSION_DENIED}
EVERYONE = {"none", "unknown", "admin", "host", "runner"} | {
    f"{prefix}{role}" for prefix in ("", "other ") for role in ("player", "spectator", "sequencer")
}

# Written out again here, so that a new RPC fails until someone has said who may call it.
WHO_MAY = {
    rpc: callers
    for callers, rpcs in [
        (
            EVERYONE,
            "Register GetPlayer GetSeason ListSeasons ListStandings ListMatches GetReplay"
            " Heartbeat DisqualifyInactivePlayer WatchEvents Watch ListVersions ListLanguages",
        ),
        ({"player"}, "CheckIn AwaitSeat Play Submit"),
        ({"player", "admin"}, "GetVersion GetBotLog"),
        ({"runner"}, "AwaitWork FinishCheck GetBuild StoreBotLogs"),
        ({"player", "other player"}, "Practice"),
        ({"sequencer"}, "SetRandom"),
        (
            {"admin"},
            "CreateSeason UpdateSeason FundTreasury EndSeason GrantOutage HoldRounds VoidMatch"
            " BanPlayer CreateInvites ResetToken IssueToken RevokeToken ListTokens PruneReplays"
            " ListPlayers ListInvites RevokeInvites",
        ),
        ({"admin"}, "UnbanPlayer AdjustPoints RenamePlayer Announce FinaliseSeason"),
        ({"host"}, "ClaimMatches ListTicks StoreTicks ReleaseMatches IdentifyTokens"),
    ]
    for rpc in rpcs.split()
}


def rpcs_of(*modules):
    services = [s for module in modules for s in module.DESCRIPTOR.services_by_name.values()]
    return [method for service in services for method in service.methods]


def tokens_of(season, prefix=""):
    tokens = {f"{prefix}player": season.register("alice").token}
    for role in ("spectator", "sequencer"):
        tokens[prefix + role] = token = secrets.token_hex(32)
        issue = season.registry.admin.IssueToken
        issue(season=season.id, label=role, role=f"ROLE_{role.upper()}", token=token)
    return tokens


def gets_in(caller, method, season):
    """Whether the call gets past its role. It may still be refused for what it asks."""
    fields = {"season": season.id} if "season" in method.input_type.fields_by_name else {}
    first_message = {
        "GetPlayer": fields | {"player": "alice"},
        "ListVersions": fields | {"player": "alice"},
        "GetVersion": fields | {"player": "alice"},
        "GetBotLog": fields | {"player": "alice"},
        "IssueToken": fields | {"label": "new", "role": "ROLE_SPECTATOR", "token": "1" * 64},
        "Play": {"join": {"season": season.id, "match": 1}},
        "Practice": {"setup": {"matches": 1, "own_seats": 1}},
        "Watch": fields | {"match": 1},
    }.get(method.name, fields)
    try:
        if method.name in ("Play", "Practice"):
            result = getattr(caller, method.name)()
            result.send(**first_message)
        else:
            result = getattr(caller, method.name)(**first_message)
        if hasattr(result, "__next__"):
            next(result)
            result.close() if isinstance(result, Stream) else result.cancel()
    except grpc.RpcError as error:
        if error.code() == grpc.StatusCode.UNIMPLEMENTED:
            raise
        return error.code() not in DENIED
    return True


def test_each_rpc_lets_in_exactly_its_roles(registry, match_service):
    season = registry.create_season(matches={"min_players": 1, "fill_to": 2})
    tokens = {"none": None, "unknown": "0" * 64, "admin": ADMIN_TOKEN, "host": HOST_TOKEN}
    tokens["runner"] = RUNNER_TOKEN
    tokens |= tokens_of(season) | tokens_of(registry.create_season(name="Other"), "other ")
    assert set(tokens) == EVERYONE
    list(registry.caller(tokens["player"]).AwaitSeat())

    found = {}
    for service, methods in [
        (match_service, rpcs_of(match_service_pb2)),
        (registry, rpcs_of(registry_service_pb2, hosting_service_pb2, admin_service_pb2)),
        (registry, rpcs_of(submission_service_pb2, runner_service_pb2)),
    ]:
        callers = {role: service.caller(token) for role, token in tokens.items()}
        for method in methods:
            found[method.name] = {r for r in callers if gets_in(callers[r], method, season)}
    assert found == WHO_MAY


def test_a_refusal_says_what_is_wrong_with_the_token_without_repeating_it(registry):
    registry.create_season()
    for token, reason in [
        (None, "missing_token"),
        ("hunter2", "invalid_token"),
        ("0" * 64, "unknown_token"),
        (ADMIN_TOKEN, "wrong_role"),
    ]:
        with refused(reason) as caught:
            registry.caller(token).CheckIn(nonce=0)
        assert str(token) not in caught.value.details()
