"""These tests use the end-to-end fixtures. `./dev test-deploy` gives them the package and tools."""

import pytest

pytest_plugins = ["e2e.conftest"]


@pytest.fixture
def report(capsys):
    """Prints a measurement even if the test passes."""

    def show(line):
        with capsys.disabled():
            print(f"\n{line}", end=" ")

    return show
