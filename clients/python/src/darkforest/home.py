"""Tokens and receipts on disk, laid out as the `darkforest` command lays them out."""

import hashlib
import json
import os
import re
import secrets
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from darkforest.errors import read_file
from darkforest.v1.events_pb2 import Receipt


class SeasonFolder:
    """One season of one registry, so that a token is only sent to the registry that knows it."""

    def __init__(self, registry: str, season: int) -> None:
        self.path = _registry_folder(registry) / f"season-{season}"

    def tokens(self) -> list[str]:
        return [read_token(path) for path in sorted(self.path.glob("*.token"))]

    def token_file(self, name: str, invite: str, ctfd_token: str) -> Path:
        """The same registration always names the same file, so repeating it is safe."""
        slug = re.sub("[^A-Za-z0-9]", "", name)[:32] or "player"
        digest = hashlib.sha256(f"{name}\n{invite}\n{ctfd_token}".encode()).hexdigest()
        return self.path / f"{slug}-{digest[:8]}.token"

    def keep_receipt(self, receipt: Receipt) -> None:
        line = json.dumps(MessageToDict(receipt, preserving_proto_field_name=True))
        _write(self.path / "receipts.jsonl", line, os.O_APPEND)


def saved_seasons(registry: str) -> list[int]:
    """The seasons of a registry that have a folder."""
    names = (path.name for path in _registry_folder(registry).glob("season-*"))
    return [int(found[1]) for name in names if (found := re.fullmatch("season-([0-9]{1,9})", name))]


def read_token(path: Path) -> str:
    """Editors and shells on Windows add a byte order mark, and some write UTF-16."""
    data = read_file(path)
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return data.decode(encoding, errors="replace").strip()


def draw_token_into(path: Path) -> bool:
    """Saves a new token, unless the file exists. Returns whether it did."""
    try:
        _write(path, secrets.token_hex(32), os.O_EXCL)
    except FileExistsError:
        return False
    return True


def _registry_folder(registry: str) -> Path:
    config = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return config / "darkforest" / re.sub("[^A-Za-z0-9.-]", "_", registry)


def _write(path: Path, line: str, flag: int) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with open(os.open(path, os.O_WRONLY | os.O_CREAT | flag, 0o600), "wb") as file:
        file.write(f"{line}\n".encode())
        file.flush()
        os.fsync(file.fileno())
