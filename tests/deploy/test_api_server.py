"""A real kube-apiserver judges the overlays."""

import secrets
import subprocess

import pytest
import yaml

from harness.certificates import Authority
from harness.waiting import wait_until
from manifests import KUBERNETES, OVERLAYS, Manifests

DRY_RUN = ("apply", "--dry-run=server", "--filename=-")
STRICT = "--warnings-as-errors"


@pytest.fixture
def kubectl(programs):
    """Runs kubectl against a new server that has only the base's namespace."""
    authority, token = Authority(programs.folder), secrets.token_hex(16)
    (programs.folder / "users.csv").write_text(f"{token},admin,1,system:masters\n")
    (programs.folder / "kubeconfig").touch()
    etcd, peer = (f"http://127.0.0.1:{programs.reserve_port()}" for _ in range(2))
    port = programs.reserve_port()
    programs.start(
        *("etcd", f"--listen-client-urls={etcd}", f"--advertise-client-urls={etcd}"),
        f"--listen-peer-urls={peer}",
    )
    server = programs.start(
        *("kube-apiserver", f"--etcd-servers={etcd}", "--token-auth-file=users.csv"),
        *("--bind-address=127.0.0.1", f"--secure-port={port}"),
        *("--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none"),
        *(f"--tls-cert-file={authority.cert}", f"--tls-private-key-file={authority.key}"),
        *("--service-account-issuer=test", f"--service-account-key-file={authority.cert}"),
        f"--service-account-signing-key-file={authority.key}",
        "--service-cluster-ip-range=10.96.0.0/16",
    )

    def run(*arguments, stdin=""):
        command = ["kubectl", "--kubeconfig=kubeconfig", "--cache-dir=cache", f"--token={token}"]
        command += [f"--server=https://127.0.0.1:{port}", "--certificate-authority", authority.file]
        return subprocess.run(
            [*command, *arguments], input=stdin, cwd=programs.folder, text=True, capture_output=True
        )

    wait_until(lambda: run("get", "--raw=/readyz").returncode == 0 or not server.running)
    run("apply", "--filename", KUBERNETES / "base/namespace.yaml").check_returncode()
    yield run
    server.kill()


def test_both_overlays_are_accepted_and_a_privileged_heartbeat_is_not(kubectl):
    for overlay in OVERLAYS:
        manifests = Manifests(overlay)
        verdict = kubectl(*DRY_RUN, STRICT, stdin=manifests.text)
        assert verdict.returncode == 0, verdict.stderr
        assert verdict.stdout.count("(server dry run)") == len(manifests.objects)

    del manifests.heartbeat.container["securityContext"]
    bad = yaml.safe_dump_all(manifests.of_kind("CronJob"))
    verdict = kubectl(*DRY_RUN, STRICT, stdin=bad)
    assert verdict.returncode != 0
    assert "would violate PodSecurity" in verdict.stderr
    # Only pods are refused, and a dry run makes none.
    assert kubectl(*DRY_RUN, stdin=bad).returncode == 0


def test_the_runner_is_accepted_and_is_restricted_but_for_three_settings(kubectl):
    manifests = Manifests("runner")
    kubectl("apply", "--filename", KUBERNETES / "runner/namespace.yaml").check_returncode()
    verdict = kubectl(*DRY_RUN, STRICT, stdin=manifests.text)
    assert verdict.returncode == 0, verdict.stderr

    (runner,) = manifests.of_kind("Deployment")
    runner["metadata"]["namespace"] = "darkforest"
    assert "would violate" in kubectl(*DRY_RUN, STRICT, stdin=yaml.safe_dump(runner)).stderr
    pod = runner["spec"]["template"]["spec"]
    pod["securityContext"]["seccompProfile"]["type"] = "RuntimeDefault"
    del pod["securityContext"]["appArmorProfile"]
    del pod["containers"][0]["securityContext"]["procMount"]
    verdict = kubectl(*DRY_RUN, STRICT, stdin=yaml.safe_dump(runner))
    assert verdict.returncode == 0, verdict.stderr
