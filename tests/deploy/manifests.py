"""An overlay as Kustomize renders it, and what Kubernetes would make of it."""

import subprocess
from dataclasses import dataclass

import yaml

from harness import ROOT

KUBERNETES = ROOT / "deploy/kubernetes"
OVERLAYS = ["small", "production"]
PUBLIC_NAME = "external-dns.alpha.kubernetes.io/hostname"


@dataclass
class PodSpec:
    name: str
    labels: dict
    container: dict
    volumes: list

    @property
    def ip(self):
        """Stands for the address that a cluster would give it."""
        return f"{self.name}.pod"

    def port(self, name):
        return next(p["containerPort"] for p in self.container["ports"] if p["name"] == name)


class Manifests:
    def __init__(self, overlay):
        self.text = subprocess.check_output(
            ["kubectl", "kustomize", KUBERNETES / overlay], text=True
        )
        self.objects = list(yaml.safe_load_all(self.text))
        self.pods = [
            pod_of(f"{workload['metadata']['name']}-{replica}", workload["spec"]["template"])
            for workload in self.of_kind("Deployment", "StatefulSet")
            # It needs a cluster's DNS, so `routes` stands in for it. tests/cluster runs it.
            if workload["metadata"]["name"] != "router"
            for replica in range(workload["spec"]["replicas"])
        ]

    @property
    def heartbeat(self):
        (cron,) = self.of_kind("CronJob")
        return pod_of("heartbeat", cron["spec"]["jobTemplate"]["spec"]["template"])

    def of_kind(self, *kinds):
        return [item for item in self.objects if item["kind"] in kinds]

    def routes(self):
        """Each "host:port" that a caller may use, and the (pod's name, port)s behind it."""
        hosts = [pod for pod in self.pods if pod.labels["app"] == "match"]
        routes = {f"[{pod.ip}]:7411": [(pod.name, pod.port("grpc"))] for pod in hosts}
        for service in self.of_kind("Service"):
            metadata, spec = service["metadata"], service["spec"]
            (port,) = spec["ports"]
            pods = [pod for pod in self.pods if spec["selector"].items() <= pod.labels.items()]
            ends = [(pod.name, pod.port(port["targetPort"])) for pod in pods]
            host = f"{metadata['name']}.{metadata['namespace']}.svc"
            if spec.get("type") == "LoadBalancer":
                host = metadata["annotations"][PUBLIC_NAME]
            if metadata["name"] == "router":
                for pod in hosts:
                    name = host.replace("*", pod.name)
                    routes[f"{name}:{port['port']}"] = [(pod.name, pod.port("grpc"))]
            else:
                routes[f"{host}:{port['port']}"] = ends
        return routes

    def environment(self, pod, secrets):
        """`secrets` maps a Secret's name to its keys and values."""
        maps = {item["metadata"]["name"]: item["data"] for item in self.of_kind("ConfigMap")}
        variables = {}
        for source in pod.container["envFrom"]:
            variables |= maps[source["configMapRef"]["name"]]
        for variable in pod.container.get("env", []):
            match variable:
                case {"valueFrom": {"secretKeyRef": {"optional": True}}}:
                    continue
                case {"valueFrom": {"secretKeyRef": {"name": name, "key": key}}}:
                    value = secrets[name][key]
                case {"valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}:
                    value = pod.name
                case {"valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}}:
                    value = pod.ip
                case _:
                    value = variable["value"]
            variables[variable["name"]] = value
        return variables

    def command(self, pod, secrets):
        words = pod.container["command"] + pod.container.get("args", [])
        for name, value in self.environment(pod, secrets).items():
            words = [word.replace(f"$({name})", value) for word in words]
        return words


def pod_of(name, template):
    (container,) = template["spec"]["containers"]
    labels = template["metadata"]["labels"]
    return PodSpec(name, labels, container, template["spec"].get("volumes", []))
