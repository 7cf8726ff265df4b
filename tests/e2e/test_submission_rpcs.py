"""What the registry does with submitted bots, with a stand-in for the runner and for the host."""

import hashlib
import random

import pytest

from darkforest.v1.events_pb2 import ROLE_RUNNER
from darkforest.v1.submission_service_pb2 import VERSION_STATE_PLAYING
from harness import BIN
from harness.calls import Caller, refused
from harness.seasons import Player, Season
from harness.services import ADMIN_TOKEN, HOST_TOKEN, RUNNER_TOKEN, Registry
from harness.submissions import bot_of, pass_check, submit_and_pass, take_check
from harness.waiting import wait_until

MIB = 1 << 20


def test_a_submission_from_its_upload_to_a_restore_and_a_final(programs, registry, database, cli):
    season = registry.create_season(mode="MODE_ARENA_ONLY", bots="BOTS_SUBMITTED")
    ann, bob = season.register("ann"), season.register("bob")
    source, build = random.randbytes(2 * MIB), random.randbytes(MIB + 5)
    version = ann.Submit(files=bot_of(source)).version
    listing = f"{hashlib.sha256(source).hexdigest()}  bot.py\n"
    assert version.hash == hashlib.sha256(listing.encode()).digest()
    assert "no runner" in ann.GetVersion(version=1).waiting_for
    check = take_check(registry)
    assert check.files.files[0].contents == source
    pass_check(registry, check, build)
    submit_and_pass(registry, bob, b"bob's")

    def claim():
        registry.runner.AwaitWork(runner_id="stand-in")
        return registry.host.ClaimMatches(host_id="h", address="h:1", wait_ms=1000).matches

    [match] = wait_until(claim)
    assert (match.version_hashes[0], match.limits.tick_cpu_ms) == (version.hash, 50)
    assert registry.runner.AwaitWork(runner_id="stand-in").hosts == ["h:1"]
    registry.runner.StoreBotLogs(logs=[{"id": check.id, "match": 1, "log": {"output": "hello"}}])
    bob.Submit(files=bot_of(b"bob's second"))

    cli("backup", "--database", database, "-o", "monday.backup")
    cli("restore", "monday.backup", "--database", "restored.db", "--replaces", "lost")
    restored = Registry(programs, "restored.db")
    ann_again = Player(Season(restored, 1), "ann", ann.token)
    assert ann_again.GetBotLog().log.output == "hello"
    assert ann_again.GetVersion(with_files=True).files == check.files
    pass_check(restored, take_check(restored))

    def second_round():
        restored.runner.AwaitWork(runner_id="stand-in")
        return restored.anyone.ListMatches(match=2).matches

    assert wait_until(second_round)[0].seats[0].version == 1
    assert restored.anyone.GetPlayer(player="bob").player.version == 2

    registry.admin.EndSeason()
    registry.admin.FinaliseSeason()
    settings = season.show().settings
    settings.submissions.close = 1
    registry.admin.CreateSeason(settings=settings, from_season=1, top=2)
    carried = ann.GetVersion(season=2, with_files=True)
    assert (carried.version.state, carried.files) == (VERSION_STATE_PLAYING, check.files)
    in_final = {"season": 2, "player": 1, "version": 1, "hash": version.hash}
    parts = [registry.runner.GetBuild(id=in_final, offset=offset).data for offset in (0, MIB)]
    assert b"".join(parts) == build
    with refused("submissions_closed"):
        wait_until(
            lambda: registry.anyone.GetSeason(season=2).season.now > carried.version.submitted_at
        )
        ann.Submit(season=2, files=bot_of(b"too late"))

    for source, number in [(registry, 1), (registry, 2), (restored, 1)]:
        reader = cli.using(DARKFOREST_REGISTRY=source.address, DARKFOREST_SEASON=number)
        reader("export", "season", "-o", "season.export")
        cli("audit", "season.export")


@pytest.mark.one_database
def test_uploads_are_held_to_their_limits(registry):
    season = registry.create_season(bots="BOTS_EITHER", submissions={"upload_bytes": 16 * MIB})
    ann = season.register("ann")
    assert ann.Submit(files=bot_of(bytes(16 * MIB))).version.size == 16 * MIB
    for reason, files in [
        ("bot_too_large", bot_of(bytes(16 * MIB + 1))),
        ("message_too_large", bot_of(bytes(17 * MIB))),
        ("bot_too_large", {"files": [{"path": str(name)} for name in range(1001)]}),
        ("message_too_large", {"files": [{}] * 20_000}),
        ("invalid_bot", {"files": [{"path": "../bot.py"}]}),
        ("invalid_bot", {}),
    ]:
        with refused(reason):
            ann.Submit(files=files)
    assert len(ann.ListVersions().versions) == 1


@pytest.mark.one_database
def test_the_runner_token_is_optional_and_hosts_can_tell_it(programs, registry):
    token_hash = hashlib.sha256(bytes.fromhex(RUNNER_TOKEN)).digest()
    assert registry.host.IdentifyTokens(token_hashes=[token_hash]).identities[0].role == ROLE_RUNNER

    address = f"127.0.0.1:{programs.reserve_port()}"
    env = {"DARKFOREST_ADMIN_TOKEN": ADMIN_TOKEN, "DARKFOREST_HOST_TOKEN": HOST_TOKEN}
    flags = ("--database", ":memory:", "--listen", address)
    programs.start(BIN / "darkforest-registry", *flags, env=env).wait_for("listening on")
    with refused("wrong_role") as caught:
        Caller(address, RUNNER_TOKEN).AwaitWork(runner_id="r")
    assert "--runner-token-file" in caught.value.details()
