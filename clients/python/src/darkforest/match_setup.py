"""The rules and the opponents of unscored matches, as a caller gives them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from google.protobuf import json_format

from darkforest.errors import DarkforestError
from darkforest.v1.settings_pb2 import MatchSettings

# MatchSettings, or its fields such as {"ticks": 300, "items": {"flag": {"count": 40}}}.
Settings = MatchSettings | Mapping[str, Any] | None
NINE_WANDERERS = ("wanderer",) * 9


def as_settings(settings: Settings) -> MatchSettings:
    if isinstance(settings, MatchSettings):
        return settings
    try:
        return json_format.ParseDict(dict(settings or {}), MatchSettings())
    except json_format.ParseError as error:
        raise DarkforestError("invalid_setting", " ".join(str(error).split())) from None


def house_bots(against: str | Iterable[str]) -> list[str]:
    """A name for each seat, from entries such as "hunter" and "wanderer:9"."""
    names = []
    for entry in [against] if isinstance(against, str) else against:
        parts = re.fullmatch(r"(\w+)(?::([0-9]{1,3}))?", str(entry))
        if not parts:
            raise DarkforestError("unknown_bot", f"{entry!r} is not like hunter or wanderer:9")
        names += [parts[1]] * int(parts[2] or 1)
    return names
