"""A few steps of the learning example. TORCH_PYTHON names a Python that has PyTorch."""

import os
import shutil
import sys

from harness import ROOT, STUBS


def test_it_trains_and_the_result_plays(programs, cli, tmp_path):
    shutil.copytree(ROOT / "clients/examples/training", tmp_path / "learner")
    env = {"PYTHONPATH": f"{ROOT}/clients/python/src:{STUBS}"}
    programs.run(os.environ["TORCH_PYTHON"], "learner/train.py", 2, env=env)
    bot = f"pipe:{sys.executable} learner/bot.py"
    options = ["--matches", 1, "--ticks", 20, "--per-match", "--bot-timeout", "90s"]
    (seat,) = cli.using(env).json("sim", bot, *options)["seats"]
    assert seat["program"]["refused"] == 0
