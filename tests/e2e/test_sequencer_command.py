"""`darkforest sequencer`, on the system's entropy and on a drand relay, and its audit."""

import time

import pytest

from harness import ROOT
from harness.calls import refused
from harness.stand_ins import Drand


@pytest.fixture
def season(registry):
    return registry.create_season(check_in={"sequencer": True})


@pytest.fixture
def sequencer_cli(season, admin_cli):
    return admin_cli.using(DARKFOREST_TOKEN=admin_cli("token", "issue", "sequencer").strip())


def value_behind(season, check_in):
    return next(e for e in season.events("random_set") if e.value == check_in.sequencer_value)


def test_a_roll_uses_a_drand_round_that_anyone_can_look_up(season, sequencer_cli):
    with Drand(period=1) as drand:
        sequencer_cli.start("sequencer", *drand.flags).wait_for("value of round")
        check_in = season.register("ash").check_in().check_in

    value = value_behind(season, check_in)
    assert value.source == f"drand:{drand.chain}"
    assert value.signature == drand.signature(value.round)
    assert value.value == drand.randomness(value.round)
    assert value.published_at_ms == drand.time_of(value.round) * 1000
    assert value.published_at_ms > season.events("check_in_queued")[0].arrived_at_ms


def test_it_feeds_the_systems_entropy_until_the_season_ends(season, sequencer_cli, admin_cli):
    sequencer = sequencer_cli.start("sequencer")
    sequencer.wait_for("value of round")
    assert value_behind(season, season.register("ash").check_in().check_in).source == "system"
    admin_cli("season", "end")
    assert sequencer.wait() == 0


def test_a_slow_chain_or_another_role_is_refused(season, sequencer_cli, admin_cli):
    with Drand(period=30) as drand:
        assert "a round every 30s" in sequencer_cli.fails("sequencer", *drand.flags)
    assert "sequencer" in admin_cli.fails("sequencer")
    assert not season.events("random_set")


def test_a_relay_cannot_move_a_chains_schedule(season, sequencer_cli):
    with Drand(period=1) as drand:
        drand.genesis -= 365 * 86400
        sequencer = sequencer_cli.start("sequencer", *drand.flags)
        assert sequencer.wait_for("value of round|have that hash")[0] == "have that hash"
        assert sequencer.wait() == 1
        drand.chain = Drand.QUICKNET
        assert "have that hash" in sequencer_cli.fails("sequencer", "--drand", drand.url)


def test_what_cannot_be_a_signature_is_not_passed_on(season, sequencer_cli):
    with Drand(period=1) as drand:
        drand.signature = lambda _: b"\0"
        sequencer_cli.start("sequencer", *drand.flags).wait_for("value of|not give a signature")
    assert not season.events("random_set")


def test_the_registry_takes_no_drand_value_without_its_evidence(season, registry, sequencer_cli):
    sequencer = registry.caller(sequencer_cli.env["DARKFOREST_TOKEN"])
    random = {"value": bytes(32), "round": 1, "source": f"drand:{Drand.QUICKNET}"}
    with refused("invalid_random") as refusal:
        sequencer.SetRandom(random=random | {"published_at_ms": int(time.time() * 1000)})
    assert "lacks its chain or its signature" in refusal.value.details()


def test_values_are_not_proved_until_the_auditors_relay_agrees(season, sequencer_cli, user_cli):
    with Drand(period=1) as drand:
        sequencer = sequencer_cli.start("sequencer", *drand.flags)
        sequencer.wait_for("value of round")
        used = value_behind(season, season.register("ash").check_in().check_in)
        sequencer.stop()
        user_cli("export", "season", "-o", "export")
        audit = ("audit", "export", "--drand", drand.url)

        assert "1 beacon value behind 1 roll" in user_cli(*audit[:2]).partition("Not proved")[2]
        drand.rounds_asked.clear()
        summary = user_cli(*audit)
        assert "The relay agrees with 1 value" in summary
        assert "beacon value" not in summary
        assert drand.rounds_asked == [used.round]

        drand.signature = lambda _: bytes(48)
        assert f"round {used.round} decided a roll, and the relay gives" in user_cli.fails(*audit)
        drand.chain = Drand.QUICKNET
        assert "chain cannot be looked up" in user_cli.fails(*audit)


def test_a_season_that_logged_no_signatures_still_audits_and_can_be_compared(cli):
    # Its sequencer was given this chain with the genesis moved back by a year.
    export = ROOT / "tests/fixtures/format-1-drand.export"
    assert "1 beacon value behind 1 roll" in cli("audit", export)
    with Drand(period=1) as drand:
        drand.time_of = lambda _: 0
        assert "another time" in cli.fails("audit", export, "--drand", drand.url)
