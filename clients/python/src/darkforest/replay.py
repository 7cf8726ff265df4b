"""The views that one seat had in a finished match."""

import json
import os
from typing import Any

from darkforest.errors import DarkforestError, read_file
from darkforest.match_setup import as_settings
from darkforest.view import Direction, View


def replay_views(path: str | os.PathLike[str], seat: int | str) -> list[View]:
    """Reads what `darkforest replay export` printed. `seat` counts from 0.

    If it was exported with --full, `seat` may be a name, and the views have their `settings`.
    """
    data = read_file(path)
    try:
        transcript = json.loads(data)
        return _views(transcript, _seat_number(transcript, seat))
    except (KeyError, TypeError, ValueError, AttributeError):
        sentence = f"{path} is not the JSON that `darkforest replay export --full` prints"
        raise DarkforestError("invalid_replay", sentence) from None


def _seat_number(transcript: Any, seat: int | str) -> int:
    names = [each["name"] for each in transcript.get("seats", [])]
    count = len(transcript["spawns"])
    if names.count(seat) == 1:
        return names.index(seat)
    if str(seat).isdecimal() and int(seat) < count:
        return int(seat)
    choices = ", ".join(f"{number} ({name})" for number, name in enumerate(names))
    sentence = f'"{seat}" does not name one seat; give {choices or f"0 to {count - 1}"}'
    raise DarkforestError("unknown_seat", sentence)


def _views(transcript: Any, seat: int) -> list[View]:
    settings = as_settings(transcript["settings"]) if transcript.get("settings") else None
    views, last_chain = [], ""
    for tick in transcript["ticks"]:
        for seen in (view for view in tick["views"] if view["player"] == seat):
            views.append(
                View(
                    tick=tick["tick"],
                    facing=Direction[seen["facing"].upper()],
                    last_chain=last_chain,
                    seats=len(transcript["spawns"]),
                    _settings=settings,
                    **{key: seen[key] for key in ("hp", "armor", "left", "center", "right", "bag")},
                )
            )
        last_chain = next((a["chain"] for a in tick["actions"] if a["player"] == seat), "")
    return views
