"""TLS on every listener, and what it takes to listen beyond loopback."""

import contextlib
import re
import socket

import grpc
import pytest

from darkforest.v1.registry_service_pb2 import HeartbeatRequest
from darkforest.v1.registry_service_pb2_grpc import RegistryServiceStub
from harness import BIN, ROOT
from harness.calls import CHANNEL_OPTIONS
from harness.certificates import Authority
from harness.services import ADMIN_TOKEN, HOST_TOKEN, Registry
from harness.waiting import PATIENCE, wait_until

# Reserved for documentation, so that even a server which goes on cannot listen there.
ELSEWHERE = "192.0.2.1:7411"

SEASON = """
name = "Sealed"
start = "+0s"
mode = "forever"
registration = "open"
[matches]
ticks = 3
lockstep = true
min_players = 1
fill_to = 2
round_break = "0s"
"""


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path)


def name_served(authority, port):
    """The common name in the certificate at this port; None if the handshake fails."""
    context = authority.context()
    context.set_alpn_protocols(["h2", "http/1.1"])
    with (
        contextlib.suppress(OSError),
        socket.create_connection(("127.0.0.1", port)) as plain,
        context.wrap_socket(plain, server_hostname="127.0.0.1") as secure,
    ):
        return secure.getpeercert()["subject"][0][0][1]
    return None


def refusal_of(programs, *flags):
    process = programs.start(BIN / "darkforest-match", "--practice-only", *flags)
    assert process.wait() == 1
    return process.stderr


def test_a_match_is_played_with_tls_on_every_link(programs, database, cli, authority, tmp_path):
    registry = Registry(programs, database, *authority.flags)
    trust = {"DARKFOREST_CA_FILE": authority.file, "DARKFOREST_REGISTRY": registry.address}
    programs.start(
        *(BIN / "darkforest-match", "--registry", registry.address, "--listen", "127.0.0.1:0"),
        *authority.flags,
        env=trust | {"DARKFOREST_HOST_TOKEN": HOST_TOKEN},
    )
    cli = cli.using(trust)
    (tmp_path / "season.toml").write_text(SEASON)
    cli.using(DARKFOREST_TOKEN=ADMIN_TOKEN)("season", "create", "season.toml")
    cli("register", "alice")
    bot = cli.start("bot", "idle")
    wait_until(lambda: "MATCH_STATE_SCORED" in cli("matches", "--json"))
    bot.stop()

    plaintext = RegistryServiceStub(grpc.insecure_channel(registry.address, CHANNEL_OPTIONS))
    with pytest.raises(grpc.RpcError) as caught:
        plaintext.Heartbeat(HeartbeatRequest(), timeout=PATIENCE)
    assert caught.value.code() == grpc.StatusCode.UNAVAILABLE


def test_a_client_that_disagrees_on_tls_is_told_what_to_set(programs, cli, authority):
    secure = Registry(programs, "secure.db", *authority.flags)
    assert "if it has TLS" in cli.fails("heartbeat", "--registry", secure.address)

    plain = Registry(programs, "plain.db")
    cli = cli.using(DARKFOREST_CA_FILE=authority.file)
    (refusal,) = cli.fails("heartbeat", "--registry", plain.address).splitlines()
    assert "if it has no TLS" in refusal


def test_every_listener_takes_up_a_renewed_certificate(programs, cli, authority):
    first = programs.reserve_port(3)
    ports = range(first, first + 3)
    cli.start("up", "--data", "data", "--port", first, *authority.flags)
    wait_until(lambda: all(name_served(authority, port) == "first" for port in ports))
    authority.issue("renewed")
    wait_until(lambda: all(name_served(authority, port) == "renewed" for port in ports))


def test_a_lan_takes_one_flag_and_one_line_for_a_player(programs, cli, tmp_path):
    port = programs.reserve_port(3)
    (tmp_path / "season.toml").write_text(SEASON)

    def start(address):
        up = cli.start(
            "up", "--data=data", "--season=season.toml", "--port", port, "--lan", address
        )
        up.wait_for("Ctrl-C stops it")
        return up, re.search("curl .*", up.stdout)[0]

    def as_player(line, command):
        env = {
            "PATH": f"{BIN}:/usr/bin",
            "PYTHONPATH": ROOT / "clients/python/src",
            "no_proxy": "*",
        }
        return programs.start("sh", "-c", f"{line} && {command}", env=env | {"HOME": tmp_path})

    up, line = start("127.0.0.1")
    assert (tmp_path / "data/lan.key").stat().st_mode & 0o077 == 0
    assert "if it has TLS" in cli.fails("heartbeat", "--registry", f"127.0.0.1:{port}")
    assert as_player(line, "darkforest register alice").wait() == 0
    (tmp_path / "bot.py").write_text(
        "import darkforest, os\ndarkforest.run(lambda view: os._exit(7))"
    )
    assert as_player(line, "/usr/bin/python3 bot.py").wait() == 7

    up.stop()
    up, line_after_restart = start("127.0.0.1")
    assert line_after_restart == line

    # Another address gets another certificate, which the old line does not accept.
    up.stop()
    _, new_line = start("127.0.0.2")
    assert as_player(new_line, "darkforest standings").wait() == 0
    assert as_player(line.replace("127.0.0.1", "127.0.0.2"), "true").wait() == 90


def test_unusable_certificates_are_refused_by_name(programs, authority, tmp_path):
    def refusal(cert, key):
        return refusal_of(programs, "--listen", "127.0.0.1:0", "--tls-cert", cert, "--tls-key", key)

    assert "missing.pem: No such file" in refusal("missing.pem", authority.key)
    assert "key.pem holds no usable PEM certificate" in refusal(authority.key, authority.cert)
    assert "ca.key does not hold" in refusal(authority.cert, tmp_path / "ca.key")
    assert "go together" in refusal(authority.cert, "")


def test_listening_beyond_loopback_takes_tls_and_an_advertised_host(programs, authority):
    assert "--plaintext" in refusal_of(programs, "--listen", ELSEWHERE)
    assert "--advertise" in refusal_of(programs, "--listen", ELSEWHERE, "--plaintext")
    accepted = [*authority.flags, "--advertise", "contest.example", "--allow-vulnerable-grpc"]
    assert "cannot_listen" in refusal_of(programs, "--listen", ELSEWHERE, *accepted)


def test_a_grpc_with_advisories_stays_on_loopback_and_points_to_the_package(programs):
    version = programs.run(BIN / "darkforest-match", "--version")
    assert version.split(", on ")[1] in programs.run(BIN / "darkforest", "--version")
    major, minor = map(int, version.split("gRPC ")[1].split(".")[:2])
    refusal = refusal_of(programs, "--listen", ELSEWHERE, "--plaintext", "--advertise", "host")
    assert ("./dev package" if (major, minor) < (1, 68) else "cannot_listen") in refusal
