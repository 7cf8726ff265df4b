"""A throwaway PostgreSQL server in a temporary folder.

As a program, `postgres.py COMMAND...` runs COMMAND with the server's URL, to which a test appends
"/DATABASE", in DARKFOREST_TEST_POSTGRES.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote


class Postgres:
    """Runs for the length of a `with` block, on a Unix socket that only its owner can reach."""

    def __enter__(self):
        self._bin = Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip())
        self._folder = Path(tempfile.mkdtemp(prefix="darkforest-postgres-"))
        # PostgreSQL refuses to run as root.
        self._user = "postgres" if os.geteuid() == 0 else None
        if self._user:
            shutil.chown(self._folder, self._user)
        self.url = "postgresql://postgres@" + quote(str(self._folder), safe="")
        self._run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.stop("immediate")
        shutil.rmtree(self._folder)

    def start(self):
        # Tests kill processes, never the machine, so syncing would only slow them.
        options = f"-c listen_addresses= -c unix_socket_directories={self._folder} -c fsync=off"
        self._run("pg_ctl", "start", "--log=log", f"--options={options}")

    def stop(self, mode="fast"):
        """The mode "immediate" is a crash."""
        self._run("pg_ctl", "stop", f"--mode={mode}")

    def sql(self, statement, database="postgres"):
        """What the statement returns, a row a line."""
        return self._run("psql", "-XAt", f"{self.url}/{database}", "-c", statement).strip()

    def _run(self, program, *arguments):
        return subprocess.check_output(
            [self._bin / program, *arguments],
            cwd=self._folder,
            env={"PGDATA": "data", "LC_ALL": "C"},
            user=self._user,
            text=True,
        )


if __name__ == "__main__":
    with Postgres() as server:
        environment = os.environ | {"DARKFOREST_TEST_POSTGRES": server.url}
        sys.exit(subprocess.call(sys.argv[1:], env=environment))
