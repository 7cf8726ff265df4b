"""The package installs outside the checkout, with no network and no protoc."""

import shutil
import sys

import pytest

from harness import ROOT

PACKAGE = ROOT / "clients/python"
USE = """
import darkforest, darkforest.training, importlib.resources
assert "venv" in darkforest.__file__
for name in ("py.typed", "v1/game_pb2.pyi"):
    assert (importlib.resources.files("darkforest") / name).is_file()
darkforest.run(lambda view: None, ["practice", "--matches", "1", "--ticks", "3"])
"""


def test_the_committed_stubs_are_those_of_the_protos(programs, tmp_path):
    programs.run(PACKAGE / "generate", tmp_path)

    def stubs(folder):
        return {path.name: path.read_text() for path in folder.glob("darkforest/v1/*_pb2*")}

    assert stubs(tmp_path)
    assert stubs(tmp_path) == stubs(PACKAGE / "src"), "run clients/python/generate"


def as_wheel(programs, checkout):
    programs.run(sys.executable, "-m", "build", "--no-isolation", checkout / "clients/python")
    return next(checkout.glob("clients/python/dist/*.whl"))


def as_git_url(programs, checkout):
    git = ["git", "-C", checkout, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], ["commit", "--message", "Add the package"]):
        programs.run(*git, *command)
    return f"git+{checkout.as_uri()}#subdirectory=clients/python"


@pytest.mark.parametrize("source", [as_wheel, as_git_url])
def test_it_installs_and_plays(programs, practice_service, tmp_path, source):
    checkout, tools = tmp_path / "checkout", tmp_path / "tools"
    shutil.copytree(PACKAGE, checkout / "clients/python")
    shutil.copy(ROOT / ".gitignore", checkout)
    tools.mkdir()
    (tools / "git").symlink_to(shutil.which("git"))
    env = {"PATH": tools, "DARKFOREST_PRACTICE": practice_service.address}

    programs.run(sys.executable, "-m", "venv", "--system-site-packages", "--without-pip", "venv")
    python = tmp_path / "venv/bin/python"
    install = [python, "-m", "pip", "install", "--no-index", "--no-build-isolation"]
    programs.run(*install, source(programs, checkout), env=env)
    shutil.rmtree(checkout)
    assert "match 1: survived" in programs.run(python, "-c", USE, env=env)
