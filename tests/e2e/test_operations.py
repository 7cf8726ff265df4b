"""What an operator sees: probes, metrics, logs, and a database that fails and comes back."""

import contextlib
import json
import os
import resource

import grpc
import pytest

from harness import BIN
from harness.calls import refused
from harness.services import ADMIN_TOKEN, HOST_TOKEN, Registry, WatchedRegistry
from harness.waiting import wait_until
from postgres import Postgres

SERVING, NOT_SERVING = b"\x08\x01", b"\x08\x02"


def test_probes_and_metrics(programs, database):
    registry = WatchedRegistry(programs, database)
    wait_until(lambda: registry.get("/readyz")[0] == 200)
    assert registry.get("/healthz")[0] == 200
    assert registry.get("/other")[0] == 404
    assert registry.health() == SERVING

    with refused("missing_token"):
        registry.anyone.CheckIn()
    sample = 'darkforest_rpcs_total{code="UNAUTHENTICATED",method="RegistryService.CheckIn"} 1\n'
    assert sample in registry.get("/metrics")[1]


@pytest.mark.parametrize("version", ["v1", "v1alpha"])
def test_reflection_lists_and_describes_the_services(programs, version):
    reflect = WatchedRegistry(programs, "registry.db").channel.stream_stream(
        f"/grpc.reflection.{version}.ServerReflection/ServerReflectionInfo"
    )
    names = [b"darkforest.v1.RegistryService", b"grpc.health.v1.Health"]
    list_services = b"\x3a\x00"
    files_containing = [b"\x22" + bytes([len(name)]) + name for name in names]
    listed, registry_file, health_file = reflect(iter([list_services, *files_containing]))
    assert all(name in listed for name in names)
    assert b"CheckInRequest" in registry_file
    assert b"SeasonCreated" in registry_file  # From a file that it imports.
    assert b"HealthCheckRequest" in health_file


def test_json_logs_are_json_and_hold_no_token(programs, database):
    registry = WatchedRegistry(programs, database, "--log-format", "json")
    alice = registry.create_season(name='A "quoted" \\ name').register("alice")
    alice.check_in()
    not_utf8 = b"\x12\x01\xff"
    with refused("invalid_message"):
        registry.channel.unary_unary("/darkforest.v1.RegistryService/Register")(not_utf8)
    registry.stop()

    log = registry.process.stderr
    entries = [json.loads(line) for line in log.splitlines()]
    assert f"listening on {registry.address}" in [entry["message"] for entry in entries]
    assert all(set(entry) == {"time", "level", "message"} for entry in entries)
    assert not any(token in log for token in (ADMIN_TOKEN, HOST_TOKEN, alice.token))


@pytest.mark.parametrize("flag", ["--listen", "--ops-listen"])
def test_a_taken_port_is_one_clear_line(programs, practice_service, flag):
    addresses = {"--listen": "127.0.0.1:0", flag: practice_service.address}
    flags = [f"{name}={address}" for name, address in addresses.items()]
    second = programs.start(BIN / "darkforest-match", "--practice-only", *flags)
    assert second.wait() == 1
    (line,) = second.stderr.splitlines()
    assert f"cannot listen on {practice_service.address}" in line
    assert "in use" in line


def test_sigterm_ends_a_program_that_is_stuck_for_good(programs, tmp_path):
    os.mkfifo(tmp_path / "host.token")
    stuck = programs.start(BIN / "darkforest-match", "--host-token-file", "host.token")
    # This opens once the program is reading the pipe, which it would do for ever.
    with (tmp_path / "host.token").open("w"):
        assert stuck.stop() == 0


def test_a_registry_outlives_its_database(programs):
    with Postgres() as server:
        url = f"{server.url}/postgres".replace("postgres@", "postgres:hunter2@")
        registry = WatchedRegistry(programs, url)
        season = registry.create_season()
        season.register("alice")

        server.stop("immediate")
        with refused("database_unavailable", grpc.StatusCode.UNAVAILABLE):
            season.register("bob")
        wait_until(lambda: registry.get("/readyz")[0] == 503 and registry.health() == NOT_SERVING)
        assert registry.get("/healthz")[0] == 200

        server.start()
        wait_until(lambda: registry.get("/readyz")[0] == 200)
        season.register("bob")
        assert season.show().players == 2
        registry.stop()
        assert "hunter2" not in registry.process.stderr


def test_a_full_disk_refuses_writes_says_so_and_recovers(programs, tmp_path):
    registry = Registry(programs, "registry.db")
    season = registry.create_season()
    alice = season.register("alice")

    def limit_files(size):
        resource.prlimit(registry.process.pid, resource.RLIMIT_FSIZE, (size, -1))

    limit_files((tmp_path / "registry.db-wal").stat().st_size)
    with refused("storage_full"):
        season.register("bob")
    registry.process.wait_for("disk is full")

    limit_files(-1)

    def register_again():
        with contextlib.suppress(grpc.RpcError):
            return season.register("bob")

    wait_until(register_again)
    alice.check_in()
    assert season.show().players == 2
