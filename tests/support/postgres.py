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

# subprocess's own `user` would fork, which can hang a process that uses gRPC.
AS_POSTGRES = ["setpriv", "--reuid=postgres", "--regid=postgres", "--init-groups"]


class Postgres:
    """Runs for the length of a `with` block, on a Unix socket that only its owner can reach.

    Given a `port`, it also listens on loopback, for roles that have a password. Given a `primary`,
    it is that server's standby, and is known to it by `name`.
    """

    def __init__(self, port=None, primary=None, name=""):
        self.port = port or 5432
        self._listen = "127.0.0.1" if port else ""
        self._primary = primary
        self._name = name

    def __enter__(self):
        self._bin = Path(subprocess.check_output(["pg_config", "--bindir"], text=True).strip())
        self._folder = Path(tempfile.mkdtemp(prefix="darkforest-postgres-"))
        # PostgreSQL refuses to run as root.
        self._as_owner = AS_POSTGRES if os.geteuid() == 0 else []
        if self._as_owner:
            shutil.chown(self._folder, "postgres")
        self.url = f"postgresql://postgres@{quote(str(self._folder), safe='')}:{self.port}"
        self.socket = self._folder / f".s.PGSQL.{self.port}"
        if self._primary:
            self._run("pg_basebackup", "-Ddata", "-cfast", "--no-sync", "-d", self._primary.url)
            (self._folder / "data/standby.signal").touch()
        else:
            auth = ("--username=postgres", "--auth-local=trust", "--auth-host=scram-sha-256")
            self._run("initdb", *auth, "--encoding=UTF8", "--no-sync")
        self.start()
        if self._primary:
            self.follow(self._primary)
        return self

    def __exit__(self, *_):
        if (self._folder / "data/postmaster.pid").exists():
            self.stop("immediate")
        shutil.rmtree(self._folder)

    def start(self):
        # Tests kill processes, never the machine, so syncing (-F) would only slow them.
        options = f"-F -h '{self._listen}' -p {self.port} -k {self._folder}"
        self._run("pg_ctl", "start", "--log=log", f"--options={options}")

    def stop(self, mode="fast"):
        """The mode "immediate" is a crash."""
        self._run("pg_ctl", "stop", f"--mode={mode}")

    def configure(self, setting, value):
        self.sql(f"ALTER SYSTEM SET {setting} = '{value}'")
        self.sql("SELECT pg_reload_conf()")

    def offer_tls(self, authority):
        for file, name in ((authority.cert, "server.crt"), (authority.key, "server.key")):
            copy = Path(shutil.copy(file, self._folder / "data" / name))
            copy.chmod(0o600)
            shutil.chown(copy, self._folder.owner())
        self.configure("ssl", "on")

    def follow(self, primary):
        self.configure("primary_conninfo", f"{primary.url}?application_name={self._name}")

    def sql(self, statement, database="postgres"):
        """What the statement returns, a row a line."""
        return self._run("psql", "-XAt", f"{self.url}/{database}", "-c", statement).strip()

    def _run(self, program, *arguments):
        return subprocess.check_output(
            [*self._as_owner, self._bin / program, *arguments],
            cwd=self._folder,
            env={"PGDATA": "data", "LC_ALL": "C"},
            text=True,
        )


if __name__ == "__main__":
    with Postgres() as server:
        environment = os.environ | {"DARKFOREST_TEST_POSTGRES": server.url}
        sys.exit(subprocess.call(sys.argv[1:], env=environment))
