"""What `./dev package` makes, and the ways to run it on one machine."""

import json
import re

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
        unit.write_text(unit.read_text().replace("ExecStart=", f"ExecStart={usr}/bin/"))
    verify = programs.start("systemd-analyze", "verify", "--man=no", *units)
    assert (verify.wait(), verify.stderr) == (0, "")


def test_the_units_commands_run(programs, usr, tmp_path):
    (tmp_path / "darkforest").mkdir()
    (tmp_path / "admin").write_text(ADMIN_TOKEN)
    (tmp_path / "host").write_text(HOST_TOKEN)
    registry = f"127.0.0.1:{programs.reserve_port()}"

    def start(name, listen="127.0.0.1:0"):
        unit = (usr / f"lib/systemd/system/darkforest-{name}.service").read_text()
        unit = re.sub("%[dS]", ".", unit).replace("$FLAGS", f"--listen {listen}")
        env = {"PATH": usr / "bin", "DARKFOREST_REGISTRY": registry}
        env |= re.findall(r"^Environment=(\w+)=(.*)", unit, re.M)
        return programs.start(*re.search("^ExecStart=(.*)", unit, re.M)[1].split(), env=env)

    for server in (start("registry", registry), start("match"), start("web")):
        server.wait_for("listening on")
    assert start("heartbeat").wait() == 0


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
