"""An overlay's containers, run as local processes.

Each gets its manifest's command and environment and nothing else, but for three changes: addresses
become ports of loopback, volumes become folders, and the test's authority is trusted for TLS.
"""

import contextlib
import re
import shutil
import urllib.request

from balancer import Balancer
from harness import BIN
from harness.calls import Caller
from harness.certificates import Authority
from harness.cli import Cli
from harness.services import ADMIN_TOKEN, HOST_TOKEN, Registry
from harness.waiting import PATIENCE, wait_until
from manifests import Manifests

PROBES = ("startupProbe", "livenessProbe", "readinessProbe")


def secrets_with(database_url):
    """The Secrets that the operator's guide asks for, but `tls`, which is files."""
    return {"tokens": {"admin": ADMIN_TOKEN, "host": HOST_TOKEN}, "database": {"url": database_url}}


def fetch(place, authority=None):
    """Opens "host:port/path", with TLS if given an Authority, and never through a proxy."""
    tls = urllib.request.HTTPSHandler(context=authority and authority.context())
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), tls)
    return opener.open(f"{'https' if authority else 'http'}://{place}", timeout=PATIENCE)


class Pod:
    def __init__(self, cluster, spec):
        self._cluster = cluster
        self.spec = spec
        reserve = cluster.programs.reserve_port
        self.ports = {port["containerPort"]: reserve() for port in spec.container.get("ports", [])}

    def start(self):
        cluster = self._cluster
        variables = cluster.manifests.environment(self.spec, cluster.secrets) | cluster.trust
        words = [f"{name}={value}" for name, value in variables.items()]
        words += cluster.manifests.command(self.spec, cluster.secrets)
        self.process = cluster.programs.start("env", "-i", f"PATH={BIN}", *map(self._local, words))
        return self.process

    def await_probes(self):
        self.process.wait_for("listening on")
        for probe in PROBES & self.spec.container.keys():
            wait_until(lambda probe=probe: self._passes(self.spec.container[probe]["httpGet"]))

    def metrics(self):
        return self._get(self.spec.port("ops"), "/metrics")

    def metric(self, series):
        return float(re.search(rf"^{re.escape(series)} (\S+)$", self.metrics(), re.M)[1])

    def _passes(self, request):
        with contextlib.suppress(OSError):
            self._get(self.spec.port(request["port"]), request["path"])
            return True
        return False

    def _get(self, port, path):
        with fetch(f"127.0.0.1:{self.ports[port]}{path}") as page:
            return page.read().decode()

    def _local(self, word):
        name, equals, value = word.partition("=")
        if value.startswith("0.0.0.0:"):
            value = f"127.0.0.1:{self.ports[int(value.split(':')[1])]}"
        elif re.fullmatch(r"[][\w.-]+:\d+", value):
            value = self._cluster.addresses[value]
        for mount in self.spec.container.get("volumeMounts", []):
            if value.startswith(mount["mountPath"]):
                volume = next(v for v in self.spec.volumes if v["name"] == mount["name"])
                value = self._cluster.folder_of(volume) + value.removeprefix(mount["mountPath"])
        return name + equals + value


class Cluster:
    """Ready once made. Like the harness's Registry, it has `address`, `anyone` and `admin`."""

    create_season = Registry.create_season

    def __init__(self, programs, overlay, database_url=None):
        self.programs = programs
        self.manifests = Manifests(overlay)
        self.secrets = secrets_with(database_url)
        settings = self.manifests.environment(self.manifests.heartbeat, self.secrets)
        self.authority = None if "DARKFOREST_PLAINTEXT" in settings else self._make_tls_secret()
        self.trust = {"DARKFOREST_CA_FILE": self.authority.file} if self.authority else {}

        self.pods = {spec.name: Pod(self, spec) for spec in self.manifests.pods}
        self.addresses = {
            address: f"127.0.0.1:{self._port_before(ends)}"
            for address, ends in self.manifests.routes().items()
        }
        for pod in self.pods.values():
            pod.start()
        for pod in self.pods.values():
            pod.await_probes()

        self.address = self.addresses[settings["DARKFOREST_REGISTRY"]]
        self.anyone = Caller(self.address, None, self.authority)
        self.admin = Caller(self.address, ADMIN_TOKEN, self.authority)
        self.cli = Cli(programs, self.trust | {"DARKFOREST_REGISTRY": self.address})

    def of_app(self, app):
        return [pod for pod in self.pods.values() if pod.spec.labels["app"] == app]

    def run_heartbeat(self):
        """Runs the CronJob's pod once, and returns what it printed."""
        process = Pod(self, self.manifests.heartbeat).start()
        assert process.wait() == 0
        return process.stdout

    def folder_of(self, volume):
        if "secret" in volume:
            return str(self.programs.folder / "secrets" / volume["secret"]["secretName"])
        (claim,) = self.manifests.of_kind("PersistentVolumeClaim")
        assert claim["metadata"]["name"] == volume["persistentVolumeClaim"]["claimName"]
        (self.programs.folder / "volume").mkdir(exist_ok=True)
        return str(self.programs.folder / "volume")

    def _make_tls_secret(self):
        authority = Authority(self.programs.folder)
        folder = self.programs.folder / "secrets/tls"
        folder.mkdir(parents=True)
        shutil.copy(authority.cert, folder / "tls.crt")
        shutil.copy(authority.key, folder / "tls.key")
        return authority

    def _port_before(self, ends):
        ports = [self.pods[name].ports[port] for name, port in ends]
        if len(ports) == 1:
            return ports[0]
        return self.programs.cleanup.enter_context(Balancer(ports)).server_address[1]
