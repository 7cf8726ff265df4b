"""Kubernetes' control plane, on loopback. In the guest it would take most of the CPU."""

import contextlib
import json
import secrets
import socket

from shell import Shell
from steps import run, running


def free_ports(count):
    with contextlib.ExitStack() as stack:
        servers = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


def operators_shell(folder):
    """It works in `folder`, and its kubectl reaches the control plane that was started there."""
    variables = (f"KUBECONFIG={folder}/kubeconfig", f"KUBECACHEDIR={folder}/kubectl-cache")
    return Shell("env", f"--chdir={folder}", *variables, "sh", "-c")


def write_credentials(folder, port):
    """One token, an admin's, serves every program."""
    token = secrets.token_hex(16)
    (folder / "tokens.csv").write_text(f"{token},admin,1,system:masters\n")
    server = {"server": f"https://127.0.0.1:{port}", "insecure-skip-tls-verify": True}
    kubeconfig = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        "clusters": [{"name": "test", "cluster": server}],
        "users": [{"name": "test", "user": {"token": token}}],
    }
    (folder / "kubeconfig").write_text(json.dumps(kubeconfig))
    run("openssl", "genrsa", "-out", folder / "accounts.key", "2048")


@contextlib.contextmanager
def control_plane(folder):
    """Yields the port of its API."""
    port, *etcd_ports = free_ports(3)
    etcd, peer = (f"http://127.0.0.1:{number}" for number in etcd_ports)
    write_credentials(folder, port)
    with contextlib.ExitStack() as stack:

        def start(*command):
            stack.enter_context(running(folder, *command))

        start(
            *("etcd", f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}"),
            *(f"--listen-peer-urls={peer}", "--unsafe-no-fsync"),
        )
        start(
            *("kube-apiserver", f"--etcd-servers={etcd}", "--token-auth-file=tokens.csv"),
            *("--bind-address=127.0.0.1", f"--secure-port={port}", "--cert-dir=certificates"),
            *("--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"),
            *("--service-account-issuer=test", "--service-account-key-file=accounts.key"),
            "--service-account-signing-key-file=accounts.key",
            "--service-cluster-ip-range=10.96.0.0/24",
            # The node has no such address. Its own would mean another machine out here.
            "--kubelet-preferred-address-types=ExternalDNS",
        )
        operators_shell(folder).await_success("kubectl get --raw /readyz")
        alone = ("--kubeconfig=kubeconfig", "--leader-elect=false", "--secure-port=0")
        start("kube-scheduler", *alone)
        start(
            *("kube-controller-manager", *alone, "--node-monitor-grace-period=1h"),
            *(
                "--service-account-private-key-file=accounts.key",
                "--flex-volume-plugin-dir=plugins",
            ),
        )
        yield port
