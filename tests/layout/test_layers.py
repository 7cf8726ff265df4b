import shutil
from pathlib import Path

import pytest

from layers import faults

ROOT = Path(__file__).parents[2]


def test_every_include_goes_the_right_way():
    assert faults(ROOT) == []


@pytest.mark.parametrize(
    ("folder", "header", "fault"),
    [
        ("services/match/host", "services/registry/rules/season.h", "services/match may not"),
        ("clients/cpp", "services/match/engine/match.h", "clients may not"),
        ("common/base", "common/game/limits.h", "common/base may not"),
        ("common/base", "darkforest/v1/game.pb.h", "neither game"),
        ("services/match/engine", "services/match/host/host.h", "not linked"),
        ("services/match/host", "common/rpc/rpc_server.h", "not linked"),
        ("services/match/host", "grpcpp/grpcpp.h", "is pure"),
        ("services/registry/rules", "absl/time/clock.h", "is pure"),
        ("common/rpc", "darkforest/v1/match_service.pb.h", "knows no RPC"),
    ],
)
def test_one_that_does_not_is_named(tmp_path, folder, header, fault):
    for top in ("common", "services", "clients/cpp"):
        shutil.copytree(ROOT / top, tmp_path / top)
    (tmp_path / folder / "stray.cc").write_text(f'#include "{header}"\n')
    (found,) = faults(tmp_path)
    assert found.startswith(f"{folder}/stray.cc includes {header}")
    assert fault in found
