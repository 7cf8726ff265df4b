"""Backups of a running registry, and databases written by earlier builds."""

import gzip
import secrets
import sqlite3
import time
from pathlib import Path

import pytest

from darkforest.v1.registry_service_pb2 import MATCH_STATE_VOIDED
from harness import BIN
from harness.calls import refused
from harness.seasons import MEADOW, Player, Season
from harness.services import ADMIN_TOKEN, HOST_TOKEN, MatchService, Registry
from harness.submissions import submit_and_pass

FIXTURES = sorted((Path(__file__).parent / "fixtures").glob("registry-*.db.gz"))
TOKENS = {"alice": "a" * 64, "bob": "b" * 64}


def play_a_while(registry):
    """Leaves a check-in, a submission, a scored match, and a second match at its third tick."""
    season = registry.create_season(bots="BOTS_EITHER", matches=MEADOW | {"ticks": 4})
    for name, token in TOKENS.items():
        registry.anyone.Register(season=season.id, name=name, token=token)
    players = [Player(season, name, token) for name, token in TOKENS.items()]
    players[0].check_in()
    for match, ticks in enumerate([4, 2]):
        seats = season.seat(*players, after_match=match)
        for _ in range(ticks):
            for seat in seats:
                seat.answer("tr;w")
    seats[0].expect("view")
    submit_and_pass(registry, players[0], b"alice's bot")
    return season, players


def audit(cli, registry):
    cli.using(DARKFOREST_REGISTRY=registry.address)("export", "season", "-o", "season.export")
    return cli("audit", "season.export")


@pytest.mark.parametrize("target_kind", ["sqlite", "postgresql"])
def test_a_backup_taken_in_mid_match_restores_to_either_kind(
    programs, registry, match_service, database, cli, postgres, target_kind
):
    season, (alice, bob) = play_a_while(registry)
    before = [alice.show(), bob.show()]
    backup = cli.using(DARKFOREST_DATABASE=database).json("backup", "-o", "monday.backup")
    assert (backup["seasons"], int(backup["events"])) == (1, len(season.events()))
    carol = season.register("carol")
    tokens = TOKENS | {"bob": "c" * 64}
    registry.admin.ResetToken(season=season.id, player="bob", token=tokens["bob"])

    target = "restored.db"
    if target_kind == "postgresql":
        name = f"restored_{secrets.token_hex(8)}"
        postgres.sql(f"CREATE DATABASE {name}")
        target = f"{postgres.url}/{name}"
    restore = ("restore", "monday.backup", "--database", target)
    assert "missing_replaces" in cli.fails(*restore)
    assert "No such file" in cli.fails(*restore, "--replaces", "typo.db")
    assert "Carried over 1 later change" in cli(*restore, "--replaces", database)
    assert "has seasons" in cli.fails(*restore, "--replaces", database)

    restored = Season(Registry(programs, target), season.id)
    assert len(restored.events("restored")) == 1
    assert restored.matches(match=2)[0].state == MATCH_STATE_VOIDED
    for old in before:
        player = Player(restored, old.name, tokens[old.name])
        assert player.show().points == old.points
        assert player.show().nonce > old.nonce
        assert player.show().commitment != old.commitment
        player.check_in()
    for token in (carol.token, bob.token):
        with refused("unknown_token"):
            restored.registry.caller(token).CheckIn(nonce=0)
    assert "restore" in audit(cli, restored.registry)


def test_the_audit_reports_the_receipts_that_a_restore_lost(programs, cli):
    registry = Registry(programs, "first.db")
    alice = cli.using(registry.create_season().env)
    alice("register", "alice")
    cli("backup", "--database", "first.db", "-o", "monday.backup")
    lost = alice.json("check-in", "--early")["receipt"]
    registry.stop()
    for file in programs.folder.glob("first.db*"):
        file.unlink()
    assert "make them again" in cli(
        "restore", "monday.backup", "--database", "first.db", "--replaces", "lost"
    )
    registry.start()
    alice("check-in", "--early")

    alice("export", "season", "-o", "season.export")
    with_receipts = ("audit", "season.export", "--receipts", "config/darkforest")
    report = cli.json(*with_receipts)
    assert (report["receipts_matched"], report["receipts_lost"]) == ("2", [lost])
    assert f"event {lost['event']} is from a stretch that a restore lost" in cli(*with_receipts)


def test_a_backup_with_a_damaged_log_is_reported(registry, database, cli, tmp_path):
    registry.create_season().register("alice")
    cli("backup", "--database", database, "-o", "monday.backup")
    with sqlite3.connect(tmp_path / "monday.backup") as backup:
        assert backup.execute("DELETE FROM batches WHERE first_event = 1").rowcount == 1
    assert "damaged" in cli.fails(
        "restore", "monday.backup", "--database", "restored.db", "--replaces", database
    )


def test_bad_arguments_are_named_and_make_no_file(cli, tmp_path):
    (tmp_path / "notes.txt").write_text("not a database")
    assert "DARKFOREST_DATABASE" in cli.fails("backup", "-o", "out")
    assert "typo.db: No such file" in cli.fails("backup", "--database", "typo.db", "-o", "out")
    assert "not a SQLite database" in cli.fails("restore", "notes.txt", "--database", "new.db")
    assert [file.name for file in tmp_path.iterdir()] == ["notes.txt"]


def carries_on(programs, cli, file):
    """Opens a database that play_a_while left, and finishes its running match."""
    registry = Registry(programs, file)
    MatchService(programs, registry)
    season = Season(registry, 1)
    players = [Player(season, name, token) for name, token in TOKENS.items()]
    assert [roll.name for roll in season.events("checked_in")] == ["alice"]
    players[0].check_in()
    if season.show().rules_version > 1:
        kept = players[0].GetVersion(with_files=True).files.files
        assert [file.contents for file in kept] == [b"alice's bot"]
    seats = [player.play_until(2) for player in players]
    for seat in seats:
        seat.send(2, "tu")
    for seat in seats:
        seat.answer()
    season.await_scored(2)
    assert not season.events("restored")
    audit(cli, registry)


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda file: file.name)
def test_a_database_of_an_earlier_build_carries_on(programs, cli, tmp_path, fixture):
    (tmp_path / "old.db").write_bytes(gzip.decompress(fixture.read_bytes()))
    # A registry that finds its port taken has migrated the database, and done nothing else.
    taken = Registry(programs, ":memory:").address
    env = {"DARKFOREST_ADMIN_TOKEN": ADMIN_TOKEN, "DARKFOREST_HOST_TOKEN": HOST_TOKEN}
    flags = ("--database", "old.db", "--listen", taken)
    assert programs.start(BIN / "darkforest-registry", *flags, env=env).wait() == 1
    # The time since is then an outage, but not a gap that voids the match.
    with sqlite3.connect(tmp_path / "old.db") as database:
        now = time.time_ns() // 1000
        database.execute("UPDATE seasons SET failing_since = noted_at, noted_at = ?", (now,))
    carries_on(programs, cli, "old.db")


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda file: file.name)
def test_a_backup_of_an_earlier_build_restores(programs, cli, tmp_path, database, fixture):
    (tmp_path / "old.db").write_bytes(gzip.decompress(fixture.read_bytes()))
    cli("backup", "--database", "old.db", "-o", "old.backup")
    backup = (tmp_path / "old.backup").read_bytes()
    cli("restore", "old.backup", "--database", database, "--replaces", "old.db")
    assert (tmp_path / "old.backup").read_bytes() == backup
    season = Season(Registry(programs, database), 1)
    Player(season, "alice", TOKENS["alice"]).check_in()
    audit(cli, season.registry)


def test_a_database_of_this_build_carries_on(programs, cli, tmp_path):
    """It leaves fixture.db.gz in its folder, to be kept when a stored format changes."""
    registry = Registry(programs, "new.db")
    match_service = MatchService(programs, registry)
    play_a_while(registry)
    match_service.stop()
    registry.stop()
    (tmp_path / "fixture.db.gz").write_bytes(gzip.compress((tmp_path / "new.db").read_bytes()))
    carries_on(programs, cli, "new.db")
