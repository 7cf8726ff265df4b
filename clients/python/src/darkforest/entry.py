"""Where a bot's file hands over to the package."""

import logging
import os
import sys
from collections.abc import Sequence

from darkforest.errors import DarkforestError
from darkforest.piped import play_on_pipes
from darkforest.view import Bot


def run(bot: Bot, arguments: Sequence[str] | None = None) -> None:
    """Plays, practises or steps through a replay, as the program's arguments say.

    A program that was started as a piped bot answers the views on its input instead.
    """
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    try:
        if os.environ.get("DARKFOREST_PIPE") == "1":
            play_on_pipes(bot)
        else:
            # This brings in gRPC, which a piped bot does without.
            from darkforest.command import run_command

            run_command(bot, arguments)
    except DarkforestError as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
