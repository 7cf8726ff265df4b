"""A registry whose PostgreSQL is at the other end of a network."""

import secrets

from harness import BIN
from harness.certificates import Authority
from harness.services import ADMIN_TOKEN, HOST_TOKEN, Registry
from postgres import Postgres


def test_beyond_loopback_it_takes_tls_unless_told_otherwise(programs):
    server = programs.cleanup.enter_context(Postgres(programs.reserve_port()))
    password = secrets.token_hex(16)
    server.sql(f"ALTER ROLE postgres PASSWORD '{password}'")
    # 0.0.0.0 is not a loopback address, yet leads to this machine.
    url = f"postgresql://postgres:{password}@0.0.0.0:{server.port}/postgres"

    tokens = {"DARKFOREST_ADMIN_TOKEN": ADMIN_TOKEN, "DARKFOREST_HOST_TOKEN": HOST_TOKEN}
    refused = programs.start(
        BIN / "darkforest-registry",
        "--listen=127.0.0.1:0",
        env=tokens | {"DARKFOREST_DATABASE": url},
    )
    assert refused.wait() == 1
    assert "offers no TLS" in refused.stderr

    Registry(programs, f"{url}?sslmode=disable").create_season()
    Registry(programs, url.replace("0.0.0.0", "127.0.0.1")).create_season()
    server.offer_tls(Authority(programs.folder))
    Registry(programs, url).create_season()
