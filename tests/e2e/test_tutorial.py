"""Follows docs/tutorial.md in an empty folder, from the page's own text."""

import re
import shutil

import pytest

from harness import BIN, ROOT
from harness.time_limit import restart_clock

BLOCKS = re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text(), re.M | re.S)


def points(output, bot):
    """The least and the most that the first table's 95% interval allows."""
    mean, margin = map(float, re.search(rf"{bot} +1 +([\d.]+) +±([\d.]+)", output).groups())
    return mean - margin, mean + margin


def as_commands(language, text):
    """What a reader does with a block, for the shell."""
    if language == "python":
        return f"cat > {text.split()[1]} <<'END'\n{text}END\n"
    if language == "rust":
        replace = r"-e '\|^    /// |r /dev/stdin' -e '\|^    /// |,/^    }/d'"
        return f"sed -i {replace} mybot/bot.rs <<'END'\n{text}END\n"
    return text if language == "sh" else ""


@pytest.mark.one_database
def test_the_tutorial_ends_with_better_bots_in_a_contest(programs, tmp_path, tmp_path_factory):
    clone = tmp_path_factory.mktemp("clone")
    shutil.copytree(ROOT / "clients/python", clone / "clients/python")
    (clone / "build").mkdir()
    (clone / "build/bin").symlink_to(BIN)
    # pip takes what the package needs from the system. It reads that "0" as "do not isolate".
    env = {"CLONE": clone, "PATH": "/usr/bin:/bin", "PIP_NO_INDEX": 1, "PIP_NO_BUILD_ISOLATION": 0}

    port = str(programs.reserve_port(3))
    steps = [as_commands(*block) for block in BLOCKS]
    offline = "".join(step for step in steps if "7410" not in step)
    up, *joins = (step.replace("7410", port) for step in steps if "7410" in step)

    restart_clock(600)
    output = programs.run("bash", "-ec", offline, env=env, patience=600)
    restart_clock()
    assert "mybot/ is better" in output
    assert points(output, "better.py")[0] > points(output, "mybot/")[1]
    assert re.search(r"^tick 10: .* -> (\S+) \(played: \1\)$", output, re.M)

    env["PATH"] = f"{tmp_path}/venv/bin:{BIN}:{env['PATH']}"
    programs.start("bash", "-ec", up, env=env).wait_for(f"127.0.0.1:{port}")
    bots = []
    # In turn, as a reader does: the first names no player, so it must find only one saved.
    for join in joins:
        bots.append(programs.start("bash", "-ec", join, env=env))
        bots[-1].wait_for("round|seated|playing match")
    assert len(bots) == 2
    for bot in bots:
        bot.wait_for("seated|playing match")
