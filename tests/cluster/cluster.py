"""The guest's Kubernetes node, as an operator and the organiser use it."""

import json
import re
import shlex
import time

from control_plane import operators_shell
from guest import guests_shell
from images import NAMES, ROOT
from shell import wait_until
from steps import output_of, step

KUBECTL = "kubectl -n darkforest"
# A machine on the internet, but for `small`, which only the cluster can reach.
CALLERS = {
    "small": "env DARKFOREST_REGISTRY=registry.darkforest.svc.cluster.local:7410"
    " DARKFOREST_PLAINTEXT=1",
    "production": "nsenter --net=/run/netns/outside"
    " env DARKFOREST_REGISTRY=registry.contest.example.org:7410",
}


def guides_commands(heading):
    """The first block of shell commands under this heading of the guide's Kubernetes part."""
    guide = (ROOT / "docs/operator.md").read_text().partition("\n## Kubernetes\n")[2]
    return re.search(rf"^#+ {heading}\n.*?^```sh\n(.*?)^```", guide, re.M | re.S)[1]


class Cluster:
    """`operator` is a shell on this machine that has kubectl, and `guest` one on the node."""

    def __init__(self, folder):
        self.operator = operators_shell(folder)
        self.guest = guests_shell(folder)
        # The process ids, in the guest, of the bots that were started.
        self.bots = []
        self._caller = None

    def prepare(self):
        """Gives the operator the manifests and the players the program, and waits for the node."""
        root = shlex.quote(str(ROOT))
        self.operator.run(f"""
            cp -r {root}/deploy .
            sed -i -E -f {root}/tests/cluster/slow_node.sed deploy/kubernetes/*/*.yaml
        """)
        with step("Wait for the node"):
            self.guest.run("touch connected")
            self.operator.await_success("kubectl wait --for=condition=Ready node/node")
            self.guest.run(f"""
                mkdir /opt/image
                ctr -n k8s.io images mount {NAMES["server"]} /opt/image
                ln -s /opt/image/usr/bin/darkforest /usr/local/bin
            """)

    def follow_guide(self, heading):
        with step(f'Follow the guide\'s "{heading}"'):
            self.operator.run(guides_commands(heading))

    def deploy(self, overlay):
        self._caller = CALLERS[overlay]
        self.follow_guide("The namespace and its tokens")
        self.guest.write("admin.token", self.operator.run("cat admin.token"))
        if overlay == "small":
            self._provide_volume()
            self.follow_guide("The small overlay")
        else:
            self._provide_database_and_certificate()
            self.follow_guide("The production overlay")
            self._provide_load_balancers()
        with step("Wait for every pod"):
            self.await_rollouts()
            self.call("darkforest season list")

    def await_rollouts(self, namespace="darkforest"):
        kubectl = f"kubectl -n {namespace}"
        workloads = f"$({kubectl} get deployment,statefulset -o name)"
        self.operator.await_success(f"{kubectl} rollout status {workloads}")

    def pods(self, app, namespace="darkforest"):
        """Those that have not been told to stop."""
        listed = self.operator.run(f"kubectl -n {namespace} get pods -l app={app} -o json")
        pods = json.loads(listed)["items"]
        return [pod for pod in pods if "deletionTimestamp" not in pod["metadata"]]

    def call(self, command):
        """Runs a command where the players are, and again while the registry does not answer."""

        def answered():
            done = self.guest.attempt(f"{self._caller} {command}")
            return done if "no_answer" not in done.stderr else None

        return output_of(wait_until(answered, command))

    def admin(self, arguments):
        return self.call(f"DARKFOREST_TOKEN_FILE=admin.token darkforest {arguments}")

    def read(self, arguments):
        return json.loads(self.call(f"darkforest {arguments} --json"))

    def start_season(self, toml, players, bot=None):
        """Each player runs the house bot `bot`, if there is one."""
        with step("Register the players, and start the season"):
            self.guest.write("season.toml", toml)
            self.admin("season create season.toml")
            for name in players:
                self.call(f"darkforest register {name}")
                if bot:
                    command = f"darkforest bot {bot} --player {name} >{name}.log 2>&1 & echo $!"
                    self.bots.append(self.call(command))
            self.admin("season update --set start=+3s")

    def stop_bots(self):
        while self.bots:
            self.guest.attempt(f"kill {self.bots[-1]}; tail --pid={self.bots.pop()} -f /dev/null")

    def matches(self, state=""):
        """Those whose state ends like this, such as "SCORED"."""
        matches = self.read("matches")["matches"]
        return [match for match in matches if match["state"].endswith(state)]

    def audit(self):
        with step("Audit the season"):
            self.admin("export season -o season.export")
            self.call("darkforest audit season.export")

    def report(self):
        """The pods, the events, and the end of every log."""
        listings = self.operator.attempt("""
            set +e
            tail -v -n 8 ./*.log | cut -c 1-300
            kubectl get pods --all-namespaces -o wide
            kubectl get events --all-namespaces --sort-by=.lastTimestamp | tail -n 60
        """)
        logs = "/var/log/node/*.log /var/log/pods/*/*/*.log ./*.log"
        return listings.stdout + self.guest.attempt(f"tail -v -n 20 {logs} | cut -c 1-300").stdout

    def clear(self):
        """Leaves the node as `prepare` did."""
        with step("Remove the deployment"):
            self.stop_bots()
            self.operator.run("""
                kubectl uncordon node
                kubectl delete namespace darkforest darkforest-runner --ignore-not-found
                kubectl delete persistentvolume --all
            """)
            self.guest.run("rm -rf /var/lib/volume .config ./*.log season.export")

    def _provide_volume(self):
        self.guest.run("mkdir /var/lib/volume")
        self.operator.run("kubectl apply -f -", self.guest.run("cat /mnt/node/volume.yaml"))

    def _provide_database_and_certificate(self):
        with step("Start PostgreSQL, and make the certificates"):
            self.guest.run("/mnt/node/production-needs")
            for file in ("cert.pem", "key.pem", "ca.pem", "database.url"):
                self.operator.write(file, self.guest.run(f"cat {file}"))

    def _provide_load_balancers(self):
        """Does what a cloud and ExternalDNS would: each Service gets an address, and a record."""
        records = [f"@ 30 IN SOA . . {int(time.time())} 1 1 1 1"]
        services = json.loads(self.operator.run(f"{KUBECTL} get services -o json"))["items"]
        balanced = [item["metadata"] for item in services if item["spec"]["type"] == "LoadBalancer"]
        for number, service in enumerate(balanced, 1):
            address = f"203.0.113.{number}"
            status = json.dumps({"status": {"loadBalancer": {"ingress": [{"ip": address}]}}})
            self.operator.run(
                f"{KUBECTL} patch service {service['name']} --subresource=status -p '{status}'"
            )
            name = service["annotations"]["external-dns.alpha.kubernetes.io/hostname"]
            records.append(f"{name}. 30 A {address}")
        self.guest.write("example.org.zone", "\n".join(records))
