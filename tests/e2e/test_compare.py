"""`darkforest compare`, and the tournament that `sim --seats` plays."""

import re
import shlex

import pytest

pytestmark = pytest.mark.one_database
WALKER = 'while read -r k t r; do [ "$k" = view ] && echo "$t w"; done'


def write_bot(folder, run, build="true"):
    folder.mkdir(parents=True)
    (folder / "bot.toml").write_text(f"build = '''{build}'''\nrun = '''{run}'''\n")


def test_compare_gives_a_verdict_and_commands_that_repeat_the_worst_matches(cli, tmp_path):
    write_bot(tmp_path / "my bot", WALKER)
    arguments = ["compare", "my bot", "wanderer", "--against", "idle:2", "--ticks", 60, "--seed", 7]
    text = cli(*arguments)
    assert re.search(r"^my bot is worse: -[\d.]+ points a match, ±[\d.]+ at 95%", text, re.M)

    command, new, old = re.search(r"^  darkforest (.*)  # (\d+) to (\d+)$", text, re.M).groups()
    words = shlex.split(command)
    assert cli.json(*words)["bots"][0]["mean_points"] == int(new)
    words[words.index("my bot")] = "wanderer"
    assert cli.json(*words)["bots"][0]["mean_points"] == int(old) > int(new)


def test_compare_claims_nothing_after_a_few_matches(cli):
    report = cli.json("compare", "wanderer", "idle", "--matches", 3, "--ticks", 60)
    assert report["verdict"] == "VERDICT_UNCLEAR"
    assert "margin" not in report


def test_a_class_is_ranked_although_some_of_its_bots_fail(cli, tmp_path):
    students = tmp_path / "students"
    cli("new", "python", students / "ada")
    write_bot(students / "bob", WALKER.replace("$t w", "$t fly"))
    write_bot(students / "cy", "./bot", build="echo 'missing ;' >&2; false")
    write_bot(students / "di", r"printf 'oh \377\033[2J no\n' >&2; exit 3")
    (students / "empty").mkdir()
    bots = [f"students/{path.name}/" for path in sorted(students.iterdir())]
    arguments = ["sim", "--seats", 2, *bots, "--bot", "idle", "--matches", 10, "--ticks", 100]

    process = cli.start(*arguments, "--replays", "replays")
    assert process.wait() == 0
    assert "unsandboxed" in process.stderr
    assert re.search(r"^ +1 +students/ada/ ", process.stdout, re.M)
    assert "The first refusal of `students/bob/`" in process.stdout
    assert re.search(r"`students/cy/` did not play. build_failed: .*\nmissing ;", process.stdout)
    assert "`students/di/` failed in 10 matches" in process.stdout
    assert "\033" not in process.stdout
    assert len(list(tmp_path.glob("replays/*.replay"))) == 20

    withdrawn = [bot["name"] for bot in cli.json(*arguments)["bots"] if bot["withdrawn"]]
    assert withdrawn == ["students/cy/", "students/empty/"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("compare hunter:2 idle", "leave the count out"),
        ("compare hunter idle --against idle:200", "1 to 200 seats"),
        ("compare hunter idle --matches 0", "at least 1"),
        ("sim", "name the bots"),
        ("sim --seats 1 idle:2", "--seats must be from 2"),
        ("sim --seats 2 idle", "too_few_bots"),
        ("sim --seats 2 idle:3 --only 1", "neither --only"),
    ],
)
def test_bad_input_is_explained(cli, words, message):
    assert message in cli.fails(*words.split())
