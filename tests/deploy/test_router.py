"""The router's own command and settings, before two stand-ins for match pods."""

import queue
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest

from harness.waiting import PATIENCE, wait_until
from manifests import KUBERNETES, Manifests

PODS = ["match-0", "match-12"]
NAMESPACE_DOMAIN = "darkforest.svc.cluster.local"


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def start_pod(programs, name, credentials):
    """It answers each message with its name and the X-Forwarded-For of the call."""

    def answer(messages, context):
        forwarded_for = dict(context.invocation_metadata())["x-forwarded-for"]
        return (f"{name} for {forwarded_for}".encode() for _ in messages)

    methods = {"Ask": grpc.stream_stream_rpc_method_handler(answer)}
    server = grpc.server(
        ThreadPoolExecutor(), [grpc.method_handlers_generic_handler("Pod", methods)]
    )
    port = server.add_secure_port("127.0.0.1:0", credentials)
    server.start()
    programs.cleanup.callback(server.stop, None)
    return port


def start_router(programs, port, pod_ports):
    """Files move to the test's folder, and groups of servers stand in for the cluster's DNS."""
    (router,) = (
        item
        for item in Manifests("production").objects
        if (item["kind"], item["metadata"]["name"]) == ("Deployment", "router")
    )
    (container,) = router["spec"]["template"]["spec"]["containers"]
    groups = "".join(
        f"upstream {name}.match.{NAMESPACE_DOMAIN} {{ server 127.0.0.1:{number}; }}"
        for name, number in pod_ports.items()
    )

    kinds = ("client_body", "fastcgi", "proxy", "scgi", "uwsgi")
    scratch = "".join(f"{kind}_temp_path /var/lib/nginx/{kind};" for kind in kinds)

    def local(text):
        for old, new in {
            "http {": f"http {{ {groups} {scratch}",
            "listen 7411": f"listen 127.0.0.1:{port}",
            "domain:7411": "domain",
            "daemon off;": "daemon off; user root;",
            "/etc/ssl/certs/ca-certificates.crt": "/tls/tls.crt",
            "/etc/resolv.conf": "resolv.conf",
            **dict.fromkeys([" /tls", " /router", " /var/lib/nginx"], f" {programs.folder}"),
            ">/var/lib/nginx": ">.",
        }.items():
            text = text.replace(old, new)
        return text

    settings = (KUBERNETES / "production/router.conf").read_text()
    (programs.folder / "router.conf").write_text(local(settings))
    (programs.folder / "resolv.conf").write_text(
        f"search {NAMESPACE_DOMAIN} svc.cluster.local\nnameserver 127.0.0.1\noptions ndots:5\n"
    )
    return programs.start(*container["command"], local(container["args"][0]))


def test_a_call_reaches_the_pod_that_it_names_and_outlasts_the_order_to_stop(programs):
    programs.run(
        *("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"),
        *("-nodes", "-subj", "/CN=contest", "-out", "tls.crt", "-keyout", "tls.key"),
        *("-addext", "subjectAltName=DNS:*.contest.example.org"),
    )
    key, certificate = ((programs.folder / name).read_bytes() for name in ("tls.key", "tls.crt"))
    credentials = grpc.ssl_server_credentials([(key, certificate)])
    port = programs.reserve_port()
    router = start_router(programs, port, {n: start_pod(programs, n, credentials) for n in PODS})

    def call(name, messages, **options):
        channel = grpc.secure_channel(
            f"127.0.0.1:{port}",
            grpc.ssl_channel_credentials(certificate),
            [("grpc.ssl_target_name_override", f"{name}.contest.example.org")],
        )
        programs.cleanup.enter_context(channel)
        ask = channel.stream_stream("/Pod/Ask")
        return ask(iter(messages), timeout=PATIENCE, wait_for_ready=True, **options)

    for pod in PODS:
        assert list(call(pod, [b""])) == [f"{pod} for 127.0.0.1".encode()]
    # As the web page does, for its viewer.
    relayed = call("match-0", [b""], metadata=[("x-forwarded-for", "192.0.2.1")])
    assert list(relayed) == [b"match-0 for 192.0.2.1, 127.0.0.1"]
    with pytest.raises(grpc.RpcError, match="404"):
        list(call("registry", [b""]))

    messages = queue.Queue()
    messages.put(b"")
    answers = call("match-0", iter(messages.get, None))
    next(answers)
    router.signal(signal.SIGTERM)
    wait_until(lambda: not is_listening(port))
    messages.put(b"")
    messages.put(None)
    assert len(list(answers)) == 1
    assert router.wait() == 0
