"""The command, the Python package and the page, each checking in with a registry that meddles."""

import re
import sys

import pytest

from harness import ROOT
from harness.meddler import Meddler
from harness.waiting import wait_until
from harness.web import Web

pytestmark = pytest.mark.one_database

PACKAGE_CHECK_IN = """
import logging, darkforest
logging.basicConfig(level=logging.INFO)
darkforest.Player.find().check_in()
"""


@pytest.fixture
def season(registry):
    # Grace stays open after a roll, so only a client's own care prevents a second one.
    return registry.create_season(check_in={"interval_seconds": 3600, "grace_seconds": 86400})


@pytest.fixture
def alice(season):
    return season.register("alice")


@pytest.fixture
def meddler(registry):
    with Meddler(registry) as meddler:
        yield meddler


@pytest.fixture(params=["command", "package", "page"])
def check_in(request, alice, meddler, cli, programs):
    """Checks in once as alice, through the meddler, and returns what she is told."""
    env = alice.env | {"DARKFOREST_REGISTRY": meddler.address}

    def output_of(process):
        process.wait()
        return process.stdout + process.stderr

    def on_the_page():
        browser = request.getfixturevalue("browser")
        browser.open(Web(cli, programs, meddler).port, "/season/1/player")
        browser.submit(".paste", token=alice.token)
        browser.find(".check-in", "Check in").click()
        return wait_until(lambda: "".join(browser.texts(".rolled, .problem")))

    package_env = env | {"PYTHONPATH": ROOT / "clients/python/src"}
    return {
        "command": lambda: output_of(cli.using(env).start("check-in")),
        "package": lambda: output_of(
            programs.start(sys.executable, "-c", PACKAGE_CHECK_IN, env=package_env)
        ),
        "page": on_the_page,
    }[request.param]


@pytest.fixture
def sequencer(season, admin_cli):
    season.update(check_in={"sequencer": True})
    token = admin_cli("token", "issue", "sequencer").strip()
    admin_cli.using(DARKFOREST_TOKEN=token).start("sequencer").wait_for("value of round")


def test_a_sequencers_value_is_not_called_verified(check_in, sequencer):
    told = check_in()
    assert "verified" not in told
    assert "not checked" in told


def test_a_value_in_a_season_with_no_sequencer_is_caught(check_in, sequencer, meddler):
    meddler.change_season = lambda season: season.settings.check_in.ClearField("sequencer")
    told = check_in()
    assert "bad_roll" in told or "fails its proof" in told


def test_a_replaced_secret_gets_fresh_entropy(check_in, season, meddler):
    def show_an_old_secret(player):
        if not meddler.check_ins:
            player.nonce, player.commitment = 7, bytes(32)

    meddler.change_player = show_an_old_secret
    assert "verified" in check_in()
    refused, rolled = meddler.check_ins
    assert refused.entropy != rolled.entropy
    assert [roll.entropy for roll in season.events("checked_in")] == [rolled.entropy]


def test_a_registry_that_keeps_refusing_gets_three_tries(check_in, meddler):
    meddler.change_player = lambda player: setattr(player, "nonce", 7 + len(meddler.check_ins))
    assert "nonce" in check_in()
    assert len({request.entropy for request in meddler.check_ins}) == 3


def test_a_check_in_from_elsewhere_is_not_followed_by_a_second(check_in, season, alice, meddler):
    meddler.before_check_in = alice.check_in
    assert re.search("came first|You have already checked in", check_in())
    assert len(meddler.check_ins) == len(season.events("checked_in")) == 1
