"""The package's tests use the end-to-end fixtures, and call it in this process."""

import os

import pytest

import darkforest.v1
from harness import STUBS

# The harness also needs the stubs that are not a player's, which the package leaves out.
darkforest.v1.__path__.append(str(STUBS / "darkforest/v1"))
pytest_plugins = ["e2e.conftest"]


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    """Sets variables from a dict. At first it is as for the programs that the test starts."""
    for name in [name for name in os.environ if name.startswith("DARKFOREST_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))

    def set_variables(variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))

    return set_variables


@pytest.fixture
def practice(practice_service, environment):
    environment({"DARKFOREST_PRACTICE": practice_service.address})
