"""A registry whose PostgreSQL is at the other end of a network."""

import secrets
import shutil

import pytest

from harness import BIN
from harness.certificates import Authority
from harness.postgres_front import PostgresFront
from harness.services import ADMIN_TOKEN, HOST_TOKEN, Registry
from postgres import Postgres


@pytest.fixture
def server(programs):
    return programs.cleanup.enter_context(Postgres(programs.reserve_port()))


@pytest.fixture
def authority(programs):
    return Authority(programs.folder)


@pytest.fixture
def front(programs, server, authority):
    return programs.cleanup.enter_context(PostgresFront(server, authority))


def start_registry(programs, url, **more):
    """Returns it once it listens or has ended."""
    env = {"DARKFOREST_ADMIN_TOKEN": ADMIN_TOKEN, "DARKFOREST_HOST_TOKEN": HOST_TOKEN}
    env |= {"DARKFOREST_DATABASE": url, "HOME": programs.folder, **more}
    registry = programs.start(BIN / "darkforest-registry", "--listen=127.0.0.1:0", env=env)
    registry.wait_for("listening on|database cannot be used")
    return registry


def refusal(programs, url, **more):
    registry = start_registry(programs, url, **more)
    assert "listening on" not in registry.stdout + registry.stderr
    assert registry.wait() == 1
    return registry.stderr


def test_over_tcp_it_takes_tls_unless_the_url_says_otherwise(programs, server, authority):
    password = secrets.token_hex(16)
    server.sql(f"ALTER ROLE postgres PASSWORD '{password}'")
    url = f"postgresql://postgres:{password}@127.0.0.1:{server.port}/postgres"

    assert "add sslmode=disable" in refusal(programs, url)
    assert "add sslmode=disable" in refusal(programs, url, PGSSLMODE="prefer")
    Registry(programs, f"{url}?sslmode=disable").create_season()
    server.offer_tls(authority)
    Registry(programs, f"{url}?sslrootcert={authority.file}").create_season()


def test_a_server_that_is_not_verified_is_told_nothing(programs, front, authority):
    url = f"postgresql://postgres:hunter2@127.0.0.1:{front.port}/postgres"
    other_name = url.replace("127.0.0.1", "localhost")

    assert "add sslrootcert=FILE" in refusal(programs, url)
    assert "a name from the server's certificate" in refusal(
        programs, f"{other_name}?sslrootcert={authority.file}"
    )
    assert not front.heard

    Registry(programs, f"{other_name}?sslmode=require").create_season()
    Registry(programs, f"{other_name}?sslmode=verify-ca&sslrootcert={authority.file}")
    assert front.heard


@pytest.mark.parametrize("place", ["SSL_CERT_FILE", "PGSSLROOTCERT", "home"])
def test_the_authority_is_found_in_the_usual_places(programs, front, authority, place):
    if place == "home":
        (programs.folder / ".postgresql").mkdir()
        shutil.copy(authority.file, programs.folder / ".postgresql/root.crt")
    env = {} if place == "home" else {place: authority.file}
    url = f"postgresql://postgres@127.0.0.1:{front.port}/postgres"
    start_registry(programs, url, **env).wait_for("listening on")


def test_a_backup_reads_the_whole_of_each_tls_record(programs, server, front, authority, cli):
    season = Registry(programs, f"{server.url}/postgres").create_season()
    for number in range(300):
        season.register(f"player {number}")
    url = f"postgresql://postgres@127.0.0.1:{front.port}/postgres?sslrootcert={authority.file}"
    for number in range(4):
        cli("backup", "--database", url, "-o", f"{number}.backup")
    assert front.full_records > 0
