"""The compiled engine, which is a wheel of its own so that this package installs anywhere."""

import importlib.util
from typing import Any

from darkforest.errors import DarkforestError

HOW_TO_INSTALL = "install the darkforest-engine wheel, as docs/training.md says"


def has_engine() -> bool:
    return importlib.util.find_spec("darkforest_engine") is not None


def engine() -> Any:
    if not has_engine():
        raise DarkforestError("no_engine", f"this plays in process, so {HOW_TO_INSTALL}")
    import darkforest_engine

    return darkforest_engine
