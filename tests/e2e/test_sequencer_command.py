"""`darkforest sequencer`, on the system's entropy and on a drand relay."""

import pytest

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
        sequencer_cli.start("sequencer", "--drand", drand.url).wait_for("value of round")
        check_in = season.register("ash").check_in().check_in

    value = value_behind(season, check_in)
    assert value.source == f"drand:{Drand.QUICKNET}"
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
        assert "a round every 30s" in sequencer_cli.fails("sequencer", "--drand", drand.url)
    assert "sequencer" in admin_cli.fails("sequencer")
    assert not season.events("random_set")
