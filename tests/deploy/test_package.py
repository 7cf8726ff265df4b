"""What `./dev package` makes, and the ways to run it on one machine."""

import json
import os
import re
import shlex

import pytest

from harness import BIN, ROOT
from harness.services import ADMIN_TOKEN, HOST_TOKEN
from harness.waiting import wait_until

GLIBC = re.compile(r"lib(c|dl|m|pthread|resolv|rt)\.so")


@pytest.fixture
def usr(programs, tmp_path):
    """The /usr of the .deb, unpacked outside the checkout."""
    (deb,) = (ROOT / "dist").glob("*.deb")
    programs.run("dpkg-deb", "--extract", deb, "root")
    return tmp_path / "root/usr"


def test_the_deb_runs_a_contest(programs, usr, cli):
    port = programs.reserve_port(3)
    programs.start(usr / "bin/darkforest", "up", "--port", port).wait_for("Ctrl-C stops it")
    wait_until(lambda: cli.json("matches", "--registry", f"127.0.0.1:{port}")["matches"])


def test_the_deb_has_the_archives_tree_and_every_library_but_glibc(programs, usr):
    programs.run("diff", "--recursive", "--exclude=python", usr, BIN.parent)
    programs.run(
        "diff", "--recursive", usr / "share/darkforest/proto/darkforest", ROOT / "proto/darkforest"
    )
    libraries = re.findall(r"(\S+) => (\S+)", programs.run("ldd", *(usr / "bin").iterdir()))
    assert any(name.startswith("libgrpc") for name, _ in libraries)
    outside = {name for name, path in libraries if not path.startswith(str(usr))}
    assert [name for name in outside if not GLIBC.match(name)] == []


def test_systemd_accepts_the_units(programs, usr):
    units = list((usr / "lib/systemd/system").iterdir())
    for unit in units:
        unit.write_text(unit.read_text().replace("Start=darkforest", f"Start={usr}/bin/darkforest"))
    verify = programs.start("systemd-analyze", "verify", "--man=no", *units)
    assert (verify.wait(), verify.stderr) == (0, "")


def test_systemd_never_gives_up_on_a_server(usr):
    units = [unit.read_text() for unit in (usr / "lib/systemd/system").iterdir()]
    servers = [unit.partition("[Service]")[0] for unit in units if "Restart=always" in unit]
    assert len(servers) == 4
    assert all("\nStartLimitIntervalSec=0\n" in server for server in servers)


def test_the_units_commands_run(programs, usr, cli, tmp_path):
    runner_token = "5" * 64
    for folder in ("darkforest", "darkforest-backups"):
        (tmp_path / folder).mkdir()
    for name, token in {"admin": ADMIN_TOKEN, "host": HOST_TOKEN, "runner": runner_token}.items():
        (tmp_path / name).write_text(token)
    registry = f"127.0.0.1:{programs.reserve_port()}"

    def start(name, flags="--listen 127.0.0.1:0", step=0, **variables):
        unit = (usr / f"lib/systemd/system/darkforest-{name}.service").read_text()
        unit = re.sub("%[dS]", ".", unit).replace("$FLAGS", flags)
        env = {"PATH": f"{usr}/bin:/usr/bin", "DARKFOREST_REGISTRY": registry} | variables
        env |= re.findall(r"^Environment=(\w+)=(.*)", unit, re.M)
        command = re.findall("^ExecStart=(.*)", unit, re.M)[step]
        return programs.start(*shlex.split(re.sub(r"([%$])\1", r"\1", command)), env=env)

    first = start("registry", f"--listen {registry}", DARKFOREST_RUNNER_TOKEN=runner_token)
    for server in (first, start("match"), start("web")):
        server.wait_for("listening on")
    assert start("heartbeat").wait() == 0

    start("runner", "")
    cli = cli.using(DARKFOREST_REGISTRY=registry)
    ladder = cli("season", "init", "ladder").replace('= "invite"', '= "open"')
    (tmp_path / "season.toml").write_text(ladder)
    cli("season", "create", "season.toml", "--token-file", "admin")
    cli("register", "alice")
    cli("new", "python", "bot")
    cli("submit", "bot")

    old = tmp_path / "darkforest-backups/old.backup"
    old.touch()
    os.utime(old, (0, 0))
    assert [start("backup", step=step).wait() for step in (0, 1)] == [0, 0]
    (backup,) = old.parent.iterdir()
    assert "1 season" in cli("restore", backup, "--database", "restored.db", "--replaces", "lost")


@pytest.mark.parametrize("address", ["", "127.0.0.1"])
def test_the_compose_files_command_and_health_check_run(programs, cli, tmp_path, address):
    (tmp_path / "season").mkdir()
    (tmp_path / "season/season.toml").write_text(cli("season", "init", "ctf"))
    config = programs.run(
        *("docker-compose", "--file", ROOT / "deploy/compose.yaml", "config", "--format=json"),
        env={"SEASON_FOLDER": tmp_path / "season", "ADDRESS": address},
    )
    (service,) = json.loads(config)["services"].values()
    assert {port["host_ip"] for port in service["ports"]} == {"127.0.0.1"}

    port = programs.reserve_port(3)
    local = [word.replace("=/", "=").replace("0.0.0.0", "127.0.0.1") for word in service["command"]]
    env = {"PATH": BIN, "DARKFOREST_REGISTRY": f"127.0.0.1:{port}"}
    env |= {name: value.lstrip("/") for name, value in service["environment"].items()}
    up = programs.start(*local, "--port", port, env=env)
    up.wait_for("Ctrl-C stops it")
    assert ("https://" in up.stdout) == bool(address)
    assert "season 1" in programs.run(*service["healthcheck"]["test"][1:], env=env)
