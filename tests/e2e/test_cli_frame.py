"""What every command shares: help, bad command lines, and an absent registry."""

import re
import shlex

import pytest


def walk_help(cli, *words):
    """Yields the words and the help of every command under `words`."""
    text = cli(*words, "--help")
    if "COMMAND [OPTIONS]" not in text:
        yield words, text
        return
    listed = re.findall(r"^  ([a-z-]+) {2,}[A-Z]", text, re.MULTILINE)
    assert listed, f"{words} lists no commands"
    for word in listed:
        yield from walk_help(cli, *words, word)


def test_every_command_has_json_and_an_example_of_its_own_options(cli):
    commands = dict(walk_help(cli))
    assert {("up",), ("check-in",), ("season", "show"), ("replay", "get")} <= commands.keys()
    for words, text in commands.items():
        options, examples = re.split(r"^Examples?:\n", text, flags=re.MULTILINE)
        assert "--json" in options
        own = re.findall(rf"darkforest {' '.join(words)}\b([^|>\n]*)", examples)
        assert own, f"{words} has no example"
        for word in shlex.split(" ".join(own)):
            if word.startswith("-"):
                option = word.partition("=")[0]
                assert re.search(rf"^  (\S+, )?{option}\b", options, re.MULTILINE), (words, word)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["stndings"], 'there is no command "stndings"'),
        (["season", "shw"], "darkforest season --help"),
        (["standings", "--fromat", "csv"], "--fromat"),
        (["standings", "--format", "xml"], "not one of table, csv, excel, json, ctftime"),
        (["standings", "--limit", "-1"], '--limit: "-1" is not a whole number'),
        (["up", "--for", "30"], "write a number and its unit"),
        (["up", "--port", "1", "--port", "2"], "--port is given more than once"),
        (["bot"], "BOT is required"),
        (["status", "alice", "bob"], "bob"),
        (["--registry", "127.0.0.1:1", "map", "generate"], "--registry"),
    ],
)
def test_a_bad_command_line_is_explained_and_exits_with_2(cli, words, message):
    process = cli.start(*words)
    assert process.wait() == 2
    assert message in process.stderr
    assert process.stdout == ""


def test_heartbeat_fails_and_names_a_registry_that_does_not_answer(cli, programs):
    address = f"127.0.0.1:{programs.reserve_port()}"
    assert f"the registry at {address} did not answer" in cli.fails(
        "--registry", address, "heartbeat"
    )


def test_the_match_services_port_is_not_taken_for_the_registry(cli, practice_service):
    refusal = cli.fails("standings", "--registry", practice_service.address)
    assert f"wrong_service: what listens at {practice_service.address} is not the" in refusal


def test_a_token_file_from_windows_works_or_names_its_encoding(user_cli, registry, tmp_path):
    token = registry.create_season().register("alice").env["DARKFOREST_TOKEN"]
    (tmp_path / "marked.token").write_text(f"{token}\r\n", encoding="utf-8-sig")
    (tmp_path / "wide.token").write_text(f"{token}\r\n", encoding="utf-16")
    assert user_cli.json("status", "--token-file", "marked.token")["player"]["name"] == "alice"
    assert "wrong_encoding: wide.token" in user_cli.fails("status", "--token-file", "wide.token")


def test_help_before_a_command_is_not_its_argument(cli):
    assert cli("help", "register") == cli("register", "--help")


def test_a_leading_zero_does_not_make_a_number_octal(cli):
    assert cli("map", "generate", "--seed", "010") == cli("map", "generate", "--seed", "10")
