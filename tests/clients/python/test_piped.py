"""`darkforest.run` as a piped bot, given the protocol's lines by hand."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import darkforest

OPENING = "match 4 300\nmap TTT\nmap TGT\n"
OPENING += 'settings {"ticks": 300, "map": "TTT\\nTGT", "newer": 1}\n'


def view(tick):
    return f"view {tick} - 2 0 r - TT XG TT -\n"


def run_piped(source, lines, **variables):
    return subprocess.run(
        [sys.executable, "-c", f"import darkforest\n{textwrap.dedent(source)}"],
        input=lines,
        env=os.environ
        | {"DARKFOREST_PIPE": "1", "PYTHONPATH": str(Path(darkforest.__file__).parents[1])}
        | variables,
        capture_output=True,
        text=True,
    )


def answers(done):
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[1:]


def test_a_view_line_becomes_a_view_and_what_is_unknown_is_ignored():
    source = """
        from darkforest import Direction, View
        expected = iter([
            View(0, 2, 0, Direction.RIGHT, "TT", "XG", "TT"),
            View(1, 1, 3, Direction.UP, "GW", "XF", "GE", "FU", "tu;w", seconds=0.25),
            View(2, 1, 3, Direction.LEFT, "", "X", "", seconds=0),
        ])
        darkforest.run(lambda view: "w" if view == next(expected) else repr(view))
    """
    lines = "view 1 250 1 3 u FU GW XF GE tu;w more\n\nweather fine\nview 2 0 1 3 l - - X - -\n"
    done = run_piped(source, OPENING + view(0) + lines + "end 0 survived\n")
    assert answers(done) == ["0 w", "1 w", "2 w"]


def test_it_imports_neither_grpc_nor_protobuf_and_returns_when_the_input_ends():
    source = """
        import sys
        darkforest.run(lambda view: None)
        assert not {"grpc", "google.protobuf"} & set(sys.modules)
    """
    assert answers(run_piped(source, OPENING + view(0))) == ["0"]


def test_each_match_has_its_own_settings_without_grpc():
    source = """
        import sys
        darkforest.run(lambda view: f"{view.settings.ticks} {view.settings.map.split()}")
        assert "grpc" not in sys.modules
    """
    second = 'end 0 water\nmatch 2 9\nmap WGW\nsettings {"ticks": 9, "map": "WGW"}\n'
    done = run_piped(source, OPENING + view(0) + second + view(0))
    assert answers(done) == ["0 300 ['TTT', 'TGT']", "0 9 ['WGW']"]


def test_a_factory_and_its_views_are_told_the_seats():
    source = """
        bot = darkforest.per_match(lambda settings, seats: lambda view: f"{seats} {view.seats}")
        darkforest.run(bot)
    """
    assert answers(run_piped(source, OPENING + view(0))) == ["0 4 4"]


def test_a_factory_is_called_once_a_match_and_does_not_wait_for_a_view():
    source = """
        @darkforest.per_match
        def bot(settings, seats):
            print("set up")
            return lambda view: "w"
        darkforest.run(bot)
    """
    done = run_piped(source, OPENING + view(0) + view(1) + OPENING)
    assert (answers(done), done.stderr) == (["0 w", "1 w"], "set up\n" * 2)


def test_nothing_that_the_bot_prints_or_reads_touches_the_protocol():
    source = """
        import os, sys
        print("loading...", end="", flush=True)
        def bot(view):
            print(view.tick, "tl")
            os.write(1, b"from a library")
            return "w" + sys.stdin.read()
        darkforest.run(bot)
    """
    done = run_piped(source, OPENING + view(0))
    assert done.stdout == "loading...\n0 w\n"
    assert done.stderr == "0 tl\nfrom a library"


def test_notes_follow_their_own_tick_on_one_line():
    source = """
        def bot(view):
            if view.tick != 1:
                view.note("to", "@3,4")
                view.note("two\\nlines", 5)
            return "w" if view.tick < 2 else None
        darkforest.run(bot)
    """
    done = run_piped(source, OPENING + view(0) + view(1) + view(2))
    assert answers(done) == ["0 w # to @3,4 two lines 5", "1 w", "2 # to @3,4 two lines 5"]


def test_an_exception_costs_a_tick_of_a_contest_and_stops_a_trial():
    source = "darkforest.run(lambda view: 'w' * (1 // view.tick))"
    contest = run_piped(source, OPENING + view(0) + view(1))
    assert answers(contest) == ["0", "1 w"]
    assert "ZeroDivisionError" in contest.stderr

    trial = run_piped(source, OPENING + view(0) + view(1), DARKFOREST_TRIAL="1")
    assert (trial.returncode, trial.stdout.split()) == (1, [])
    assert "ZeroDivisionError" in trial.stderr
