"""A registry that was stopped, stalled, put back in time or unable to write."""

import hashlib
import secrets
import shutil
import signal
import sqlite3
import time

import grpc
import pytest

from darkforest.v1.events_pb2 import Event
from darkforest.v1.registry_service_pb2 import MATCH_STATE_VOIDED
from darkforest.v1.stored_events_pb2 import StoredEvents
from harness.calls import refused
from harness.seasons import MEADOW, Season, walk_in_circles
from harness.services import MatchService, Registry, WatchedRegistry
from harness.waiting import wait_until

NO_MATCHES = {"enabled": False}


def copy_files(source, target):
    target.mkdir(exist_ok=True)
    for file in target.glob("registry.db*"):
        file.unlink()
    for file in source.glob("registry.db*"):
        shutil.copy(file, target)


def test_files_copied_back_reuse_no_secret_and_no_seed(programs, cli, tmp_path):
    registry = Registry(programs, "registry.db")
    host = MatchService(programs, registry)
    season = registry.create_season(matches=MEADOW, check_in={"outage_after_seconds": 5})
    alice, bob = season.register("alice"), season.register("bob")
    season.seat(alice, bob)
    host.stop()
    registry.stop()
    copy_files(tmp_path, tmp_path / "copy")

    registry.start()
    seen = alice.check_in().check_in
    registry.stop()
    time.sleep(6)
    copy_files(tmp_path / "copy", tmp_path)
    registry.start()
    host.start()

    with refused("wrong_nonce"):
        alice.CheckIn(nonce=0, entropy=seen.entropy)
    assert "verified" in cli.using(alice.env)("check-in", "--early")
    assert seen.secret not in [roll.secret for roll in season.events("checked_in")]
    assert season.matches(match=1)[0].state == MATCH_STATE_VOIDED
    seats = season.seat(alice, bob)
    walk_in_circles(seats)
    season.await_scored(2)
    cli.using(season.env)("export", "season", "-o", "season.export")
    assert cli.json("audit", "season.export")["restarts"] == 1


def test_a_stall_of_half_of_a_presets_grace_is_credited(programs, cli, tmp_path):
    registry = Registry(programs, "registry.db")
    admin = cli.using(DARKFOREST_REGISTRY=registry.address, DARKFOREST_TOKEN=registry.admin.token)
    preset = cli("season", "init", "adrift", "--length", "1h", "--players", "200")
    (tmp_path / "season.toml").write_text(preset.replace('"invite" ', '"open" ', 1))
    admin("season", "create", "season.toml")
    season = Season(registry, 1)
    alice, _ = season.register("alice"), season.register("bob")
    season.start_now()
    rules = season.show().settings.check_in
    assert rules.grace_seconds < rules.outage_after_seconds

    before = alice.show().deadline
    registry.process.signal(signal.SIGSTOP)
    time.sleep(rules.grace_seconds / 2)
    registry.process.signal(signal.SIGCONT)
    assert alice.show().deadline >= before + rules.grace_seconds // 2


def test_a_preset_too_quick_for_the_sequencer_is_refused(programs, cli, tmp_path):
    registry = Registry(programs, "registry.db")
    admin = cli.using(DARKFOREST_REGISTRY=registry.address, DARKFOREST_TOKEN=registry.admin.token)
    preset = cli("season", "init", "adrift", "--length", "5m", "--players", "200")
    (tmp_path / "season.toml").write_text(preset.replace("sequencer = false", "sequencer = true"))
    for command in (["create", "season.toml"], ["forecast", "season.toml", "--players", "200"]):
        assert "check_in.grace of at least 10s" in admin.fails("season", *command)


def test_a_disk_that_takes_the_running_note_but_no_check_in_is_an_outage(programs, postgres):
    name = f"test_{secrets.token_hex(8)}"
    postgres.sql(f"CREATE DATABASE {name}")
    registry = Registry(programs, f"{postgres.url}/{name}")
    season = registry.create_season(matches=NO_MATCHES, check_in={"outage_after_seconds": 5})
    alice = season.register("alice")
    before = alice.show().deadline
    postgres.sql(
        "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS"
        " $$ BEGIN RAISE disk_full; END $$;"
        "CREATE TRIGGER no_room BEFORE INSERT ON batches EXECUTE FUNCTION no_room()",
        name,
    )
    with refused("storage_full"):
        alice.CheckIn(nonce=0)
    time.sleep(7)
    postgres.sql("DROP TRIGGER no_room ON batches", name)
    assert alice.show().deadline >= before + 7


def append_event_of_a_later_release(file):
    with sqlite3.connect(file) as database:
        last, head = database.execute("SELECT last_event, head FROM seasons").fetchone()
        # Field 999, empty.
        event = Event(number=last + 1, time=int(time.time())).SerializeToString() + b"\xba\x3e\x00"
        head = hashlib.sha256(head + event).digest()
        row = StoredEvents(events=[event], secrets=[b""], head=head).SerializeToString()
        row += hashlib.sha256(row).digest()
        database.execute("INSERT INTO batches VALUES (1, ?1, ?1, ?2)", (last + 1, row))
        database.execute("UPDATE seasons SET last_event = ?, head = ?", (last + 1, head))


@pytest.mark.parametrize("restarts", [False, True])
def test_a_registry_that_meets_a_newer_event_is_too_old_and_unready(programs, tmp_path, restarts):
    def dump():
        return list(sqlite3.connect(tmp_path / "registry.db").iterdump())

    registry = WatchedRegistry(programs, "registry.db")
    season = registry.create_season()
    if restarts:
        registry.stop()
    append_event_of_a_later_release(tmp_path / "registry.db")
    if restarts:
        registry.start()
    wait_until(lambda: registry.get("/readyz")[0] == 503)
    before = dump()

    with refused("too_old", grpc.StatusCode.UNAVAILABLE):
        season.register("alice")
    with refused("too_old"):
        registry.host.ClaimMatches(host_id="h", address="127.0.0.1:1")
    registry.stop()
    assert dump() == before
    assert "too old" in registry.process.stderr
    assert "restore" not in registry.process.stderr
