"""Fixtures for tests of the real programs, which come from the folder DARKFOREST_BUILD.

A test that uses a database runs on both SQLite and PostgreSQL. --database picks one, as does
DARKFOREST_TEST_DATABASE.
"""

import contextlib
import os
import secrets
from types import SimpleNamespace

import pytest

from harness.cli import Cli
from harness.processes import Programs
from harness.services import ADMIN_TOKEN, MatchService, Registry
from harness.web import Web
from postgres import Postgres

pytest_plugins = ["harness.time_limit"]

DATABASES = ["sqlite", "postgresql"]


def pytest_addoption(parser):
    parser.addoption(
        "--database",
        choices=DATABASES,
        default=os.environ.get("DARKFOREST_TEST_DATABASE"),
        help="run on this database only",
    )


def pytest_generate_tests(metafunc):
    if "database_kind" in metafunc.fixturenames:
        only = metafunc.config.getoption("database")
        if metafunc.definition.get_closest_marker("one_database"):
            only = only or "sqlite"
        metafunc.parametrize("database_kind", [only] if only else DATABASES)


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def database(database_kind, request, tmp_path):
    """An empty database, as --database takes it."""
    if database_kind == "sqlite":
        return tmp_path / "registry.db"
    server = request.getfixturevalue("postgres")
    name = f"test_{secrets.token_hex(8)}"
    server.sql(f"CREATE DATABASE {name}")
    return f"{server.url}/{name}"


@pytest.fixture
def programs(tmp_path, tmp_path_factory):
    """Starts programs in tmp_path. They end with the test, last first, and a crash fails it."""
    with contextlib.ExitStack() as cleanup:
        yield Programs(tmp_path, tmp_path_factory.mktemp("logs"), cleanup)


@pytest.fixture
def registry(database, programs):
    return Registry(programs, database)


@pytest.fixture
def match_service(programs, registry):
    return MatchService(programs, registry)


@pytest.fixture
def practice_service(programs):
    return MatchService(programs, None)


@pytest.fixture
def cli(programs):
    """The CLI, told of no registry and no token."""
    return Cli(programs)


@pytest.fixture
def user_cli(cli, registry):
    """The CLI, told of the registry but of no token."""
    return cli.using(DARKFOREST_REGISTRY=registry.address)


@pytest.fixture
def admin_cli(user_cli):
    return user_cli.using(DARKFOREST_TOKEN=ADMIN_TOKEN)


@pytest.fixture
def web(cli, programs, registry):
    return Web(cli, programs, registry)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A registry, a match service and a web server that a file's tests share, each in a season of
    its own."""
    folder = tmp_path_factory.mktemp("site")
    with contextlib.ExitStack() as cleanup:
        programs = Programs(folder, tmp_path_factory.mktemp("logs"), cleanup)
        registry = Registry(programs, folder / "registry.db")
        MatchService(programs, registry)
        cli = Cli(programs)
        yield SimpleNamespace(registry=registry, cli=cli, web=Web(cli, programs, registry))


@pytest.fixture(scope="session")
def chromium():
    from harness.browser import Browser  # Only these tests need Selenium.

    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def browser(chromium):
    """The one Chromium. A script error or a breach of the page's security policy fails the test."""
    yield chromium
    assert chromium.reset() == []
