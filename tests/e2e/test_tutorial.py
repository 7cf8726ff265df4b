"""Follows docs/tutorial.md in an empty folder, from the page's own text."""

import re
import shutil

from harness import BIN, ROOT
from harness.time_limit import restart_clock

BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), re.M | re.S)


def points(output, bot):
    """The least and the most that the table's 95% interval allows."""
    mean, margin = map(float, re.search(rf"{bot} +1 +([\d.]+) +±([\d.]+)", output).groups())
    return mean - margin, mean + margin


def test_the_tutorial_ends_with_a_better_bot_in_a_contest(programs, tmp_path, tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    shutil.copytree(ROOT / "clients/python", clone / "clients/python")
    (clone / "build").mkdir()
    (clone / "build/bin").symlink_to(BIN)
    # pip takes what the package needs from the system. It reads that "0" as "do not isolate".
    env = {"CLONE": clone, "PATH": "/usr/bin:/bin", "PIP_NO_INDEX": 1, "PIP_NO_BUILD_ISOLATION": 0}

    for source in (text for language, text in BLOCKS if language == "python"):
        (tmp_path / re.match(r"# (\S+)", source)[1]).write_text(source)
    port = str(programs.reserve_port(3))
    *offline, up, join = (text.replace("7410", port) for kind, text in BLOCKS if kind == "sh")

    restart_clock(600)
    output = programs.run("bash", "-ec", "".join(offline), env=env, patience=600)
    restart_clock()
    assert points(output, "better.py")[0] > points(output, "first.py")[1]
    assert re.search(r"^tick 10: .* -> (\S+) \(played: \1\)$", output, re.M)

    env["PATH"] = f"{tmp_path}/venv/bin:{BIN}:{env['PATH']}"
    programs.start("bash", "-ec", up, env=env).wait_for(f"127.0.0.1:{port}")
    programs.start("bash", "-ec", join, env=env).wait_for("playing match")
