"""The command line that `darkforest.run(bot)` gives a bot's file."""

import argparse
import os
import re
import statistics
import sys
from collections.abc import Callable, Sequence
from functools import partial

from darkforest.connection import default_registry, from_environment
from darkforest.errors import DarkforestError
from darkforest.match_setup import NINE_WANDERERS, as_settings, house_bots
from darkforest.player import Player
from darkforest.playing import play
from darkforest.practice import practise
from darkforest.registry import Registry
from darkforest.replay import replay_views
from darkforest.view import Bot, ask


def run_command(bot: Bot, arguments: Sequence[str] | None) -> None:
    options = _parser().parse_args(arguments)
    options.action(bot, options)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description="With no command, plays every match of a season and checks in.",
        epilog="DARKFOREST_REGISTRY, DARKFOREST_SEASON and DARKFOREST_TOKEN say where, which and "
        "who. To register through CTFd, set DARKFOREST_CTFD_TOKEN.",
    )
    parser.add_argument("--name", default="", help="be this player, registering if need be")
    parser.add_argument("--invite", default="", metavar="CODE", help="register with this invite")
    parser.set_defaults(action=_play)
    commands = parser.add_subparsers(title="commands")

    practice = commands.add_parser("practice", help="play unscored matches against house bots")
    practice.add_argument("--against", type=_house_bots, action="extend", metavar="BOT[:COUNT]")
    practice.add_argument("--matches", type=_number, default=20, help="default: 20")
    practice.add_argument("--ticks", type=_number, help="the length of a match")
    practice.add_argument("--seed", type=_number, help="the same seed gives the same boards")
    practice.add_argument("--server", default="", metavar="HOST:PORT", help="the match service")
    practice.set_defaults(action=_practise)

    replay = commands.add_parser("replay", help="answer the views of an exported replay")
    replay.add_argument("file", help="what `darkforest replay export --full` printed")
    replay.add_argument("--seat", required=True, help="a name, or a number from 0")
    replay.set_defaults(action=_replay)
    return parser


def _number(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number from 0 to 999999999")
    return int(text)


def _house_bots(text: str) -> list[str]:
    try:
        return house_bots(text)
    except DarkforestError as error:
        raise argparse.ArgumentTypeError(error.sentence) from None


def _chosen_player(options: argparse.Namespace) -> Player | None:
    """The player whom the arguments name, if they name one."""
    ctfd_token = from_environment("CTFD_TOKEN")
    if not (options.name or options.invite or ctfd_token):
        return None
    register = partial(Player.register, options.name, invite=options.invite, ctfd_token=ctfd_token)
    if not options.name:
        return register()
    find = partial(Player.find, options.name)
    if options.invite and _season_is_in_doubt():
        # The invite says which season is meant, and a saved namesake may be in another.
        return _either(register, find, after="already_registered")
    return _either(find, register, after="no_token")


def _season_is_in_doubt() -> bool:
    try:
        Registry(default_registry()).find_season(from_environment("SEASON"))
    except DarkforestError as error:
        if error.reason != "ambiguous_season":
            raise
        return True
    return False


def _either(first: Callable[[], Player], second: Callable[[], Player], after: str) -> Player:
    """Tries `second` only if `first` is refused for the reason `after`."""
    try:
        return first()
    except DarkforestError as error:
        if error.reason != after:
            raise
    return second()


def _play(bot: Bot, options: argparse.Namespace) -> None:
    play(bot, _chosen_player(options))


def _practise(bot: Bot, options: argparse.Namespace) -> None:
    player = _chosen_player(options)
    settings = as_settings(None if options.ticks is None else {"ticks": options.ticks})
    outcomes = practise(
        bot,
        matches=options.matches,
        against=NINE_WANDERERS if options.against is None else options.against,
        settings=settings,
        seed=options.seed,
        server=options.server,
        player=player,
    )
    scores = []
    for number, outcome in enumerate(outcomes, 1):
        fate = f"died of {outcome.cause}" if outcome.cause else "survived"
        print(f"match {number}: {fate}, {outcome.score} points, {outcome.kills} kills", flush=True)
        scores.append(outcome.score)
    if len(scores) > 1:
        error = statistics.stdev(scores) / len(scores) ** 0.5
        print(f"mean points: {statistics.mean(scores):.2f}, standard error {error:.2f}")


def _replay(bot: Bot, options: argparse.Namespace) -> None:
    views = replay_views(options.file, options.seat)
    try:
        for view, following in zip(views, [*views[1:], None], strict=False):
            played = f" (played: {following.last_chain or 'nothing'})" if following else ""
            lanes = f"{view.left} {view.center} {view.right}"
            seen = f"tick {view.tick}: hp {view.hp}, facing {view.facing.name.lower()}, {lanes}"
            print(f"{seen} -> {ask(bot, view) or 'nothing'}{played}", flush=True)
    except BrokenPipeError:
        # A reader such as `head` has had enough. Python flushes once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
