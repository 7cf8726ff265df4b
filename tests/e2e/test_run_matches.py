"""The match service's side of submitted bots, with a stand-in for the runner."""

import pytest

from harness.calls import refused
from harness.services import ADMIN_TOKEN, HOST_TOKEN, RUNNER_TOKEN, MatchService
from harness.submissions import submit_and_pass
from harness.waiting import wait_until
from harness.web import metric

STREAMS_PER_TOKEN = 32


def run_matches(match_service, token=RUNNER_TOKEN):
    stream = match_service.caller(token).RunMatches()
    stream.send()
    return stream


@pytest.mark.one_database
def test_only_runners_are_lent_a_match_and_no_limit_on_players_holds_them(programs, registry):
    ops_port = programs.reserve_port()
    match_service = MatchService(programs, registry, "--ops-listen", f"127.0.0.1:{ops_port}")
    season = registry.create_season(
        mode="MODE_ARENA_ONLY", bots="BOTS_SUBMITTED", matches={"ticks": 1, "lockstep": True}
    )
    ann = season.register("ann")
    versions = {submit_and_pass(registry, p, b"pass").hash for p in (ann, season.register("bob"))}
    wait_until(lambda: registry.runner.AwaitWork(runner_id="stand-in").hosts)
    wait_until(lambda: metric(ops_port, "darkforest_matches_awaiting_runner") == 1)

    for token in (ann.token, ADMIN_TOKEN, HOST_TOKEN):
        with refused("wrong_role"):
            next(run_matches(match_service, token))
    with refused("unknown_token"):
        next(run_matches(match_service, "0" * 64))
    with refused("message_too_large"):
        stranger = match_service.caller("0" * 64).RunMatches()
        stranger.send(take=[1] * 20_000)
        next(stranger)

    others = [run_matches(match_service) for _ in range(STREAMS_PER_TOKEN)]
    for other in others:
        next(other)
    runner = run_matches(match_service)
    [offer] = next(runner).offers
    assert {seat.id.hash for seat in offer.seats} == versions
    runner.send(take=[offer.offer])
    next(news for message in runner for news in message.news if news.views)
    runner.send(answers=[{"offer": offer.offer, "chains": [b"tu", b"\xff" * 100_000]}])
    assert [ending.seat for each in next(runner).news for ending in each.endings] == [0, 1]
    for stream in (runner, *others):
        stream.close()
