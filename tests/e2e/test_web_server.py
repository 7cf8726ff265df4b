"""The web page's server, as a script or another site meets it."""

import base64
import io
import resource
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import ROOT
from harness.services import MatchService
from harness.waiting import wait_until
from harness.web import issue_spectator_token, metric, request

pytestmark = pytest.mark.one_database

LIVE = "/api/seasons/1/matches/1/live"
REPLAY = "/api/seasons/1/matches/1/replay"


def start_match(registry, **matches):
    season = registry.create_season(matches=matches)
    return season, season.seat(season.register("alice"), season.register("bob"))


def play(seats, ticks):
    return [seat.answer() for seat in seats * ticks]


def test_other_sites_can_read_the_standings_and_the_ctftime_feed(registry, web):
    season = registry.create_season()
    for name in ("alice", "bob", 'say "hi"'):
        season.register(name)

    first = web.ask("/api/seasons/1/standings?page_size=2")
    token = first.json()["next_page_token"]
    rest = web.ask(f"/api/seasons/1/standings?page_token={token}").json()
    feed = web.ask("/api/seasons/1/ctftime")

    assert [line["player"]["name"] for line in first.json()["standings"]] == ["alice", "bob"]
    assert [line["rank"] for line in rest["standings"]] == [3]
    assert [line["team"] for line in feed.json()["standings"]] == ["alice", "bob", 'say "hi"']
    assert first.headers["Access-Control-Allow-Origin"] == "*"
    assert feed.headers["Access-Control-Allow-Origin"] == "*"
    assert "Access-Control-Allow-Origin" not in web.ask("/api/seasons/1").headers


def test_the_page_has_a_strict_policy_and_is_sent_once(web):
    page = web.ask("/")
    policy = page.headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in policy
    assert web.ask("/", headers={"If-None-Match": page.headers["ETag"]}).status == 304


def test_the_downloads_are_the_projects_own_files(web):
    paths = web.ask("/api/site").json()["downloads"]
    archive = zipfile.ZipFile(io.BytesIO(web.ask("/downloads/darkforest-starter.zip").body))

    assert {"proto/darkforest/v1/game.proto", "clients/examples/python/bot.py"} <= set(paths)
    assert "clients/examples/training/bot.toml" in paths
    for path in paths:
        assert web.ask(f"/downloads/{path}").body == (ROOT / path).read_bytes()
        assert archive.read(path) == (ROOT / path).read_bytes()


def test_bad_requests_are_refused_by_name(registry, web):
    registry.create_season()
    register = "/api/seasons/1/register"
    as_form = {"Content-Type": "text/plain"}
    replies = [
        (web.ask("/../CMakeLists.txt"), 404, "no_such_page"),
        (web.ask("/api/seasons/one"), 404, "no_such_page"),
        (web.ask("/api/seasons/2/live"), 404, "unknown_season"),
        (web.ask(LIVE), 404, "unknown_match"),
        (web.ask("/api/seasons/1/standings?page_size=-1"), 400, "invalid_query"),
        (web.ask("/api/seasons/1/standings?ranking=luck"), 400, "invalid_query"),
        (web.ask("/api/seasons/1/player", token="caf\xe9"), 401, "invalid_token"),
        (web.ask(register, {"name": ""}), 400, "invalid_name"),
        (web.ask(register, {"nickname": "alice"}), 400, "invalid_json"),
        (web.ask(register, {"name": "alice"}, headers=as_form), 400, "invalid_json"),
        (web.ask(register, {"name": "a" * 9000}), 400, "request_too_large"),
        (web.ask("/api/replay/header", b"GIF89a"), 422, "not_a_replay"),
    ]

    for reply, status, reason in replies:
        assert (reply.status, reply.json()["reason"]) == (status, reason)
    assert web.ask("/api/seasons/1/standings?search=%ff%00").json()["total"] == 0
    assert web.ask("/api/replay/header", b"", headers={"Content-Length": 1 << 30}).status == 413


def test_only_a_spectator_gets_a_hidden_board(registry, match_service, web):
    season, seats = start_match(registry, ticks=2)
    spectator = web.follow(LIVE, issue_spectator_token(season))
    assert spectator.next("frame")["items"]
    # They come after the spectator, when there is a frame that could be given to them by mistake.
    foreign = issue_spectator_token(registry.create_season(name="Other"))
    tokens = [None, season.register("carol").token, foreign, "0" * 64]
    others = [web.follow(LIVE, token) for token in tokens]

    for viewer in others:
        assert not viewer.next("opened")["board_visible"]
    for path in (REPLAY, f"{REPLAY}/header", f"{REPLAY}/frames"):
        assert web.ask(path).status in (404, 409)
    play(seats, 2)
    for viewer in others:
        assert {name for name, _ in viewer} - {"trouble"} == {"progress", "ended"}
    assert web.ask(f"{REPLAY}/frames").json()["frames"][0]["items"]


@pytest.mark.parametrize("revoked", ["first", "second"])
def test_revoking_a_token_ends_only_its_own_stream(registry, match_service, web, revoked):
    season, seats = start_match(registry, ticks=10_000)
    viewers = {}
    for label in ("first", "second"):
        viewers[label] = web.follow(LIVE, issue_spectator_token(season, label))
        viewers[label].next("frame")

    registry.admin.RevokeToken(season=1, label=revoked, request_id="revoke")
    with ThreadPoolExecutor() as pool:
        rest = pool.submit(list, viewers.pop(revoked))
        wait_until(lambda: play(seats, 1) and rest.done())
    assert "ended" not in dict(rest.result())
    tick = play(seats, 1)[0].tick
    [staying] = viewers.values()
    staying.next("frame", lambda frame: frame["tick"] > tick)


def test_a_thousand_viewers_cost_the_match_service_one_stream(programs, registry, web):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    ops_port = programs.reserve_port()
    MatchService(programs, registry, "--ops-listen", f"127.0.0.1:{ops_port}")
    _, seats = start_match(registry, ticks=2, live_board="LIVE_BOARD_PUBLIC")

    viewers = [web.follow(LIVE) for _ in range(1000)]
    play(seats, 1)
    assert all(viewer.next("frame", lambda frame: frame["tick"] == 1) for viewer in viewers)
    play(seats, 1)
    assert all(viewer.next("ended")["has_replay"] for viewer in viewers)

    assert wait_until(lambda: metric(ops_port, "darkforest_rpcs_total", 'Watch"')) == 1


def test_a_viewer_who_stops_reading_is_dropped(registry, match_service, web):
    crowded = {"map": ("G" * 80 + "\n") * 80, "items": {"flag": {"count": 5000}}}
    _, seats = start_match(registry, ticks=10_000, live_board="LIVE_BOARD_PUBLIC", **crowded)
    stalled, reading = web.follow(LIVE), web.follow(LIVE)
    wait_until(lambda: metric(web.ops_port, "darkforest_web_viewers") == 2)

    while metric(web.ops_port, "darkforest_web_viewers") == 2:
        reading.next("frame")
        play(seats, 1)

    assert reading.next("frame")
    stalled.close()


def test_a_roll_that_breaks_its_commitment_is_reported(registry, web):
    alice = registry.create_season().register("alice")
    zeros = base64.b64encode(bytes(32)).decode()
    body = {"nonce": 0, "entropy": zeros, "commitment": zeros, "address": alice.show().address}

    roll = web.ask("/api/seasons/1/check-in", body, alice.token).json()

    assert "not the one that the registry committed to" in roll["fault"]


def test_streams_outlast_the_registry_and_the_match_service(registry, match_service, web):
    season, _ = start_match(registry, live_board="LIVE_BOARD_PUBLIC")
    overviews, frames = web.follow("/api/seasons/1/live"), web.follow(LIVE)
    overviews.next("overview")
    frames.next("frame")

    match_service.stop()
    frames.next("trouble")
    registry.stop()
    assert registry.address not in overviews.next("trouble")["message"]
    registry.start()
    match_service.start()
    season.register("carol")

    overviews.next("overview", lambda overview: overview["season"]["players"] == 3)
    frames.next("frame")
    assert web.process.stop() == 0


def test_a_history_starts_again_when_its_log_is_replaced(registry, web, database):
    def leaders():
        reply = wait_until(lambda: web.ask("/api/seasons/1/history").json().get("lines"))
        return [line["name"] for line in reply]

    registry.create_season().register("alice")
    assert leaders() == ["alice"]
    for names in (["bob"], ["carol", "dave"]):
        registry.stop()
        for file in database.parent.glob(f"{database.name}*"):
            file.unlink()
        registry.start()
        season = registry.create_season()
        for name in names:
            season.register(name)
        assert leaders() == names


def test_replay_open_needs_no_other_server(cli, tmp_path):
    cli("sim", "--bot", "wanderer:3", "--matches", 1, "--replays", "replays")
    [file] = (tmp_path / "replays").iterdir()
    (tmp_path / "cut").write_bytes(file.read_bytes()[:-1])

    opened = cli.start("replay", "open", file, "--no-browser")
    port = int(opened.wait_for(r"http://127\.0\.0\.1:(\d+)/")[1])
    ticks = request(port, "/api/replay/header").json()["result"]["ticks"]
    frames = request(port, f"/api/replay/frames?from={ticks - 1}&count=5").json()["frames"]

    assert [frame["tick"] for frame in frames] == [ticks - 1, ticks]
    assert "cut short" in cli.fails("replay", "open", "cut", "--no-browser")


def test_replay_open_starts_a_browser_and_hides_its_chatter(cli, tmp_path):
    (tmp_path / "xdg-open").write_text('#!/bin/sh\necho chatter; echo chatter >&2; echo "$1" >url')
    (tmp_path / "xdg-open").chmod(0o700)
    url = tmp_path / "url"
    url.touch()

    replay = ROOT / "tests/fixtures/format-1-arrival.replay"
    opened = cli.using(PATH=tmp_path).start("replay", "open", replay)

    opened.wait_for(wait_until(url.read_text).strip())
    assert "chatter" not in opened.stdout + opened.stderr
