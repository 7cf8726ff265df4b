"""A season that is ranked by rating, from its template to its audit."""

import csv
import json

import pytest

from harness.seasons import MEADOW, play_a_round
from harness.stand_ins import Ctfd
from harness.waiting import wait_until

pytestmark = pytest.mark.one_database


def test_the_ladder_template_is_rated_and_has_no_end(admin_cli, tmp_path):
    file = tmp_path / "ladder.toml"
    file.write_text(admin_cli("season", "init", "ladder").replace("# close =", "close ="))
    settings = admin_cli.json("season", "create", file)["season"]["settings"]
    matches = settings["matches"]
    assert (settings["ranking"], "end" in settings) == ("RANK_BY_RATING", False)
    assert (matches["seating"], matches["order"]) == ("SEATING_BY_RATING", "ORDER_SHUFFLED")
    assert matches["max_seats"] == matches["fill_to"] == 10
    assert (settings["bots"], matches["lockstep"]) == ("BOTS_SUBMITTED", True)
    assert (matches["per_hour"], "keep_replays_seconds" in settings) == (120, False)
    file.write_text(file.read_text().replace('"+14d"', '"+15d"'))
    assert admin_cli("season", "update", file) == "Nothing changed.\n"
    assert "ranking cannot" in admin_cli.fails(
        "season", "update", "--set", "ranking=points", "--set", "matches.seating=random"
    )


def standings(cli):
    """Without the one field that moves with the clock."""
    table = cli.json("standings")
    for line in table["standings"]:
        del line["player"]["survived_seconds"]
    return table


def test_every_table_follows_the_ratings_and_a_voided_match(registry, match_service, admin_cli):
    with Ctfd(teams=True) as ctfd:
        season = registry.create_season(
            mode="MODE_ARENA_ONLY",
            ranking="RANK_BY_RATING",
            registration="REGISTRATION_CTFD",
            ctfd_url=ctfd.url,
            matches=MEADOW | {"seating": "SEATING_BY_RATING"},
        )
        _, *players = (
            season.register("", ctfd_token=ctfd.add_user(name, team=name))
            for name in ("absent", "ash", "elm")
        )
        wait_until(lambda: any(play_a_round(season, *players).values()))
        before = standings(admin_cli)
        play_a_round(season, *players)
        assert standings(admin_cli) != before
        admin_cli("match", "void", season.show().matches, "--reason", "a test")
        assert standings(admin_cli) == before

        best, second, absent = (line["player"] for line in before["standings"])
        assert (absent["name"], "rating" in absent) == ("absent", False)
        scores = [max(player["rating"]["cautious"], 0) for player in (best, second)]
        feed = json.loads(admin_cli("standings", "--format", "ctftime"))["standings"]
        assert [line["score"] for line in feed] == [*scores, 0]
        rows = list(csv.DictReader(admin_cli("standings", "--format", "csv").splitlines()))
        assert (rows[0]["rating"], rows[2]["rating"]) == (str(scores[0]), "")
        assert float(rows[0]["mean_points"]) == pytest.approx(best["mean_points"], abs=0.01)
        assert f"{best['rating']['estimate']} ± " in admin_cli("standings")

        organiser = admin_cli.using(DARKFOREST_CTFD_TOKEN=ctfd.admin_token)
        organiser("export", "ctfd")
        assert ctfd.scores()[best["name"]] == scores[0]
        organiser("export", "ctfd", "--scale-to", 500)
        assert ctfd.scores()[best["name"]] == 500
        assert ctfd.scores().get(second["name"], 0) == pytest.approx(
            500 * scores[1] / scores[0], abs=0.5
        )

    season.registry.admin.EndSeason()
    assert season.show().winner == best["name"]
    admin_cli("export", "season", "-o", "ladder.export")
    audit = admin_cli("audit", "ladder.export")
    assert f"{best['rating']['estimate']} ± " in audit
    assert "its score taken back: a test" in audit


def test_sim_says_when_a_season_file_has_arrival_order(cli, tmp_path):
    file = tmp_path / "season.toml"
    for text, says in [("[matches]\norder = 'arrival'", True), ("[matches]", False)]:
        file.write_text(text)
        sim = cli.start("sim", "--bot", "idle", "--matches", 1, "--ticks", 1, "--season", file)
        assert sim.wait() == 0
        assert ("order of arrival" in sim.stderr) == says


def test_the_page_shows_ratings_and_their_chart(registry, match_service, web, browser):
    season = registry.create_season(
        mode="MODE_ARENA_ONLY", ranking="RANK_BY_RATING", matches=MEADOW
    )
    _, *players = map(season.register, ["absent", "ash", "elm"])
    browser.open(web.port, "/season/1")
    browser.find(".standings", "Rating")
    wait_until(lambda: any(play_a_round(season, *players).values()))
    ratings = sorted((player.show().rating.cautious for player in players), reverse=True)
    wait_until(lambda: browser.texts("td.ranked") == [*map(str, ratings), "unrated"])
    wait_until(lambda: browser.texts(".chart li b") == [*map(str, ratings)])
    [line] = web.ask("/api/seasons/1/history?player=2").json()["lines"]
    rating = players[0].show().rating
    assert (line["name"], line["uncertainties"][0]) == ("ash", 0)
    assert (line["estimates"][-1], line["uncertainties"][-1]) == (
        rating.estimate,
        rating.uncertainty,
    )
    browser.find("[type=search]").send_keys("abs")
    wait_until(lambda: browser.texts("td.rank") == ["3"])
