"""What our programs do when the environment names a proxy, or something stands before CTFd."""

import pytest

from harness.calls import refused
from harness.services import ADMIN_TOKEN, Registry
from harness.stand_ins import Ctfd, Drand, Obstacle

pytestmark = pytest.mark.one_database


@pytest.fixture
def proxy(programs):
    with Obstacle() as obstacle:
        programs.environment |= obstacle.as_proxy
        yield obstacle


def ctfd_season(registry, url):
    return registry.create_season(registration="REGISTRATION_CTFD", ctfd_url=url)


def test_nothing_for_loopback_goes_to_the_proxy(proxy, programs, database, cli):
    registry = Registry(programs, database)
    admin = cli.using(DARKFOREST_REGISTRY=registry.address, DARKFOREST_TOKEN=ADMIN_TOKEN)
    with Ctfd(teams=False) as ctfd, Drand(period=1) as drand:
        season = ctfd_season(registry, ctfd.url)
        assert season.register("", ctfd_token=ctfd.add_user("ash")).name == "ash"
        admin.using(DARKFOREST_CTFD_TOKEN=ctfd.admin_token)("export", "ctfd")
        season.update(check_in={"sequencer": True})
        sequencer = admin.using(DARKFOREST_TOKEN=admin("token", "issue", "sequencer").strip())
        sequencer.start("sequencer", *drand.flags).wait_for("value of round")
    assert proxy.asked == []


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_an_error_that_came_through_the_proxy_names_it(proxy, programs, database, cli, scheme):
    registry = Registry(programs, database)
    # Only the proxy is ever asked for this name.
    site = f"{scheme}://site.invalid"
    with refused("ctfd_unavailable") as refusal:
        ctfd_season(registry, site).register("", ctfd_token="ctfd_token")
    admin = cli.using(DARKFOREST_REGISTRY=registry.address, DARKFOREST_TOKEN=ADMIN_TOKEN)
    for message in (
        refusal.value.details(),
        admin.using(DARKFOREST_CTFD_TOKEN="ctfd_token").fails("export", "ctfd"),
        admin.fails("sequencer", "--drand", site),
    ):
        assert f"proxy {proxy.url.removeprefix('http://')}, which {scheme}_proxy names" in message
        assert "hunter2" not in message


@pytest.mark.parametrize(
    "reply", [(403, b"<h1>Access denied</h1>"), (403, {"error": "blocked"}), (401, b"Log in")]
)
def test_a_refusal_that_is_not_ctfds_does_not_blame_the_token(registry, reply):
    with Obstacle(*reply) as firewall, refused("ctfd_unavailable") as refusal:
        ctfd_season(registry, firewall.url).register("", ctfd_token="ctfd_token")
    assert f"other than CTFd's API answered with HTTP status {reply[0]}" in refusal.value.details()
