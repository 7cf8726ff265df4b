"""The engine's wheel. CURRENT_PYTHON names a Python with the current Protobuf and gRPC."""

import os
import re
import sys

import pytest

from harness import ROOT

SYSTEM = re.compile(r"lib(c|m|gcc_s|stdc\+\+)\.so")
USE = """
import grpc, darkforest.practice, darkforest_engine
from darkforest.training import ArrayEnv
assert "site" in darkforest_engine.__file__
assert ArrayEnv(2, state=True).step([0, 0])[0]["tick"].tolist() == [1, 1]
"""


def install_and_use(programs, python, source):
    pip = [python, "-m", "pip", "install", "--no-index", "--no-build-isolation", "--target", "site"]
    programs.run(*pip, source, patience=900)
    programs.run(python, "-c", USE, env={"PYTHONPATH": f"site:{ROOT}/clients/python/src"})


@pytest.mark.parametrize("is_current", [False, True])
def test_it_loads_beside_any_protobuf_and_carries_its_libraries(programs, tmp_path, is_current):
    (wheel,) = (ROOT / "dist").glob("darkforest_engine-*.whl")
    install_and_use(programs, os.environ["CURRENT_PYTHON"] if is_current else sys.executable, wheel)
    (module,) = (tmp_path / "site").glob("*.so")
    libraries = re.findall(r"(\S+) => (\S+)", programs.run("ldd", module))
    outside = [name for name, path in libraries if not path.startswith(str(tmp_path))]
    assert [name for name in outside if not SYSTEM.match(name)] == []


def test_it_installs_from_a_git_url(programs):
    # It takes the objects of `./dev package` from ccache.
    url = f"git+{ROOT.as_uri()}#subdirectory=tools/training/python"
    install_and_use(programs, sys.executable, url)
