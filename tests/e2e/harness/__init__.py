"""What end-to-end tests use to run the real programs. conftest.py has the fixtures."""

import os
import sys
from pathlib import Path

from harness.no_fork import forbid_forking

ROOT = Path(__file__).resolve().parents[3]
BUILD = Path(os.environ.get("DARKFOREST_BUILD", ROOT / "build")).resolve()
BIN = BUILD / "bin"
STUBS = BUILD / "python"

sys.path.append(str(STUBS))
forbid_forking()
