"""Registration through CTFd, and points posted back to it."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness.calls import refused
from harness.seasons import MEADOW, play_a_round
from harness.stand_ins import Ctfd
from harness.waiting import wait_until


@pytest.fixture(params=["teams", "users"])
def ctfd(request):
    with Ctfd(teams=request.param == "teams") as site:
        yield site
        site.awake.set()


@pytest.fixture
def season(registry, ctfd):
    return registry.create_season(
        registration="REGISTRATION_CTFD", ctfd_url=ctfd.url + "/", matches=MEADOW
    )


def test_each_account_registers_once_under_its_own_name(season, ctfd, registry, tmp_path):
    name = "森" * 128
    token = ctfd.add_user(name, team=name)
    assert season.register("ignored", ctfd_token=token).name == name[:64]
    with refused("already_registered"):
        season.register("again", ctfd_token=token)
    with refused("invalid_ctfd_token"):
        season.register("forger", ctfd_token="ctfd_wrong")
    with refused("invalid_ctfd_token"):
        season.register("forger", ctfd_token=f"{token}\r\nX: y")

    if ctfd.has_teams:
        with refused("already_registered"):
            season.register("", ctfd_token=ctfd.add_user("teammate", team=name))
        with refused("no_ctfd_team"):
            season.register("", ctfd_token=ctfd.add_user("loner"))

    stored = b"".join(path.read_bytes() for path in tmp_path.glob("registry.db*"))
    assert token not in f"{stored}{registry.process.stderr}{season.events()}"


def test_an_account_that_ctfd_has_banned_cannot_register(season, ctfd):
    ctfd.banned.add("cheats" if ctfd.has_teams else "ash")
    with refused("invalid_ctfd_token") as refusal:
        season.register("", ctfd_token=ctfd.add_user("ash", team="cheats"))
    assert "banned" in refusal.value.details()


@pytest.mark.one_database
def test_a_later_ban_in_ctfd_reaches_the_season_with_an_export(season, ctfd, admin_cli, user_cli):
    ash, elm = (season.register("", ctfd_token=ctfd.add_user(n, team=n)) for n in ["ash", "elm"])
    ctfd.banned.add("ash")
    stranger = user_cli.using(DARKFOREST_CTFD_TOKEN=ctfd.admin_token)
    assert "CTFd has banned ash" in stranger.fails("export", "ctfd")
    for _ in range(2):
        admin_cli.using(DARKFOREST_CTFD_TOKEN=ctfd.admin_token)("export", "ctfd")
    assert (ash.show().banned, elm.show().banned) == (True, False)
    assert [ban.reason for ban in season.events("banned")] == ["banned in CTFd"]


def test_a_slow_ctfd_delays_nothing_else(season, ctfd):
    ash = season.register("", ctfd_token=ctfd.add_user("ash", team="ash"))
    ctfd.awake.clear()
    asked = ctfd.requests
    with ThreadPoolExecutor() as pool:
        elm = pool.submit(season.register, "", ctfd_token=ctfd.add_user("elm", team="elm"))
        wait_until(lambda: ctfd.requests > asked)
        assert ash.check_in().check_in.deadline > 0
        assert not elm.done()
        ctfd.awake.set()
        assert elm.result().name == "elm"


def test_an_absent_ctfd_is_named(registry, programs):
    nowhere = f"http://127.0.0.1:{programs.reserve_port()}"
    season = registry.create_season(registration="REGISTRATION_CTFD", ctfd_url=nowhere)
    with refused("ctfd_unavailable"):
        season.register("", ctfd_token="ctfd_token")


def test_exporting_again_never_counts_twice(season, ctfd, match_service, admin_cli):
    ash, elm = (season.register("", ctfd_token=ctfd.add_user(n, team=n)) for n in ["ash", "elm"])
    organiser = admin_cli.using(DARKFOREST_CTFD_TOKEN=ctfd.admin_token)
    # A player who starts just behind the other finds every flag taken, and needs another round.
    wait_until(lambda: all(play_a_round(season, ash, elm).values()))
    points = {player.name: player.show().points for player in (ash, elm)}

    ctfd.replies_to_lose = 1
    assert len(organiser.json("export", "ctfd")["changes"]) == 2
    assert "up to date" in organiser("export", "ctfd")
    assert (ctfd.scores(), len(ctfd.awards)) == (points, 2)

    # Another season's category contains this one's.
    other = ctfd.awards[0] | {"category": ctfd.awards[0]["category"] + "0", "value": 1000}
    ctfd.awards.append(other)
    more = play_a_round(season, ash, elm)["ash"]
    organiser("ban", "elm")
    organiser("export", "ctfd")
    ctfd.awards.remove(other)
    assert ctfd.scores() == {"ash": more}

    player = admin_cli.using(DARKFOREST_CTFD_TOKEN=ctfd.add_user("player"))
    assert "does not allow" in player.fails("export", "ctfd")


def test_a_teams_points_outlast_the_user_who_registered_it(season, ctfd, match_service, admin_cli):
    tokens = [ctfd.add_user(name, team=name) for name in ("ash", "elm")]
    players = [season.register("", ctfd_token=token) for token in tokens]
    organiser = admin_cli.using(DARKFOREST_CTFD_TOKEN=ctfd.admin_token)
    wait_until(lambda: all(play_a_round(season, *players).values()))
    points = {player.name: player.show().points for player in players}

    ctfd.add_user("teammate", team="ash")
    ctfd.delete_user(tokens[0])
    if ctfd.has_teams:
        organiser("export", "ctfd")
    else:
        assert "ash: CTFd no longer has this account" in organiser.fails("export", "ctfd")
        del points["ash"]
    assert ctfd.scores() == points


@pytest.mark.one_database
def test_ctfd_breaks_ties_as_our_table_does_and_its_freeze_is_told(season, ctfd, admin_cli):
    tokens = [ctfd.add_user(name, team=name) for name in ("ash", "elm", "oak")]
    # Without matches, a tie goes to the earlier registration.
    for token in reversed(tokens):
        season.register("", ctfd_token=token)
    organiser = admin_cli.using(DARKFOREST_CTFD_TOKEN=ctfd.admin_token)
    for name in ("ash", "elm"):
        organiser("adjust", name, "--points=10", "--reason", "a prize")
    organiser("export", "ctfd")
    assert list(ctfd.scores()) == ["elm", "ash"]

    # Oak's award comes last, so the others need later ones, though their points are the same.
    organiser("adjust", "oak", "--points=10", "--reason", "a prize")
    assert "frozen" not in organiser("export", "ctfd")
    assert list(ctfd.scores().items()) == [("oak", 10), ("elm", 10), ("ash", 10)]
    assert "up to date" in organiser("export", "ctfd")

    ctfd.freeze = 1_000_000_000
    assert "frozen since 2001-09-09" in organiser("export", "ctfd")
    assert ctfd.scores() == {}
