"""The `darkforest` command."""

import json

from harness import BIN


class Cli:
    """`cli("standings")` must succeed, and returns stdout. Keywords go to Programs.start."""

    def __init__(self, programs, env=None):
        self._programs = programs
        self.env = env or {}

    def using(self, env=None, **more):
        """A Cli with more in its environment: `cli.using(player.env)`."""
        return Cli(self._programs, self.env | (env or {}) | more)

    def __call__(self, *arguments, **options):
        return self._programs.run(BIN / "darkforest", *arguments, env=self.env, **options)

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options))

    def start(self, *arguments, **options):
        return self._programs.start(BIN / "darkforest", *arguments, env=self.env, **options)

    def fails(self, *arguments, **options):
        """Runs a command that must fail, and returns stderr."""
        process = self.start(*arguments, **options)
        assert process.wait() != 0, process.stdout
        return process.stderr
