"""Quiet streams outlast nginx, with the settings in the operator's guide."""

import time

from harness.calls import Caller
from harness.certificates import Authority
from harness.guide import start_nginx
from harness.seasons import MEADOW
from harness.services import MatchService, Registry
from harness.waiting import PATIENCE
from pods import fetch

# In seconds: past the 60 after which nginx, by default, gives up on a quiet stream.
SILENCE = 65


def test_a_silent_bot_a_waiting_bot_and_watchers_outlast_it(programs, cli):
    authority = Authority(programs.folder)
    front = {port: f"127.0.0.1:{programs.reserve_port()}" for port in (7410, 7411, 443)}
    trusted = ("--trusted-proxy", "127.0.0.1")
    registry = Registry(programs, "registry.db", *trusted)
    match_service = MatchService(programs, registry, "--advertise", front[7411], *trusted)
    web = cli.start("web", "--registry", registry.address, "--listen", "127.0.0.1:0", *trusted)
    start_nginx(
        programs,
        {f"listen {port} ": f"listen {address} " for port, address in front.items()}
        | {
            "127.0.0.1:8410": registry.address,
            "127.0.0.1:8411": match_service.address,
            "127.0.0.1:8412": web.wait_for(r"listening on (\S+)")[1],
            "/etc/darkforest": str(programs.folder),
        },
    )

    def call(address, player=None):
        return Caller(address, player and player.token, authority, timeout=SILENCE + PATIENCE)

    season = registry.create_season(
        matches=MEADOW | {"ticks": 1, "tick_ms": 600_000, "min_players": 1}
    )
    alice, bob = season.register("alice"), season.register("bob")
    seat = list(call(front[7410], alice).AwaitSeat())[-1].seat
    assert seat.address == front[7411]
    silent = call(seat.address, alice).Play()
    silent.send(join={"season": seat.season, "match": seat.match})
    assert next(silent).HasField("seated")
    assert next(silent).HasField("view")
    waiting = call(front[7410], bob).AwaitSeat()
    events = call(front[7410]).WatchEvents(follow=True)
    frames = call(seat.address).Watch(season=seat.season, match=seat.match)
    browser = fetch(f"{front[443]}/api/seasons/1/live", authority)

    time.sleep(SILENCE)

    silent.send(chain={"tick": 0, "text": "tl"})
    assert next(silent).finished.last_chain == "tl"
    assert list(waiting)[-1].seat.match == 2
    assert list(frames)[-1].HasField("result")
    assert any(event.HasField("match_scored") for reply in events for event in reply.events)
    assert any(b"match_scored" in line for line in browser)
