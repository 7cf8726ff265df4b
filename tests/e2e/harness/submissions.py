"""Submits bots, and stands in for the runner that would check them."""

from harness.waiting import wait_until


def bot_of(source):
    """BotFiles with one file."""
    return {"files": [{"path": "bot.py", "contents": source}]}


def take_check(registry):
    """Waits for a check, and returns the ClaimedCheck."""

    def attempt():
        work = registry.runner.AwaitWork(runner_id="stand-in", wants_check=True, wait_ms=1000)
        return work.HasField("check") and work.check

    return wait_until(attempt)


def pass_check(registry, check, build=b"a build"):
    registry.runner.FinishCheck(
        runner_id="stand-in", id=check.id, check={"build_output": "built"}, build=build
    )


def submit_and_pass(registry, player, source):
    """Returns the VersionId of what then plays."""
    player.Submit(files=bot_of(source))
    check = take_check(registry)
    pass_check(registry, check)
    return check.id
