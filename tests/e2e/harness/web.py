"""`darkforest web`, and what a script can ask of it without a browser."""

import json
import re
import secrets
import socket
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPMessage, HTTPResponse

from harness.waiting import PATIENCE


@dataclass
class Reply:
    status: int
    headers: HTTPMessage
    body: bytes

    def json(self):
        return json.loads(self.body)


def request(port, path, body=None, token=None, headers=None):
    """One request to a port on loopback. A dict is posted as JSON, and bytes as they are."""
    headers = (headers or {}) | ({"Authorization": f"Bearer {token}"} if token else {})
    if isinstance(body, dict):
        body, headers = json.dumps(body), {"Content-Type": "application/json"} | headers
    connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    try:
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        return Reply(response.status, response.headers, response.read())
    finally:
        connection.close()


def metric(ops_port, name, label=""):
    """The sum of a metric's series whose labels contain `label`."""
    text = request(ops_port, "/metrics").body.decode()
    series = re.findall(rf"^{name}(\{{.*\}})? (\S+)$", text, re.MULTILINE)
    return sum(float(value) for labels, value in series if label in labels)


def issue_spectator_token(season, label="screen"):
    token = secrets.token_hex(32)
    admin = season.registry.admin
    admin.IssueToken(season=season.id, label=label, role="ROLE_SPECTATOR", token=token)
    return token


class Web:
    """A server that is ready once made, and that `start` brings back on the same port."""

    def __init__(self, cli, programs, registry):
        self.port = programs.reserve_port()
        self.ops_port = programs.reserve_port()
        self._cli = cli.using(DARKFOREST_REGISTRY=registry.address)
        self.start()

    def start(self):
        listen, ops = (f"127.0.0.1:{port}" for port in (self.port, self.ops_port))
        self.process = self._cli.start("web", "--listen", listen, "--ops-listen", ops)
        self.process.wait_for(f"listening on {listen}")

    def ask(self, path, *arguments, **options):
        return request(self.port, path, *arguments, **options)

    def follow(self, path, token=None):
        return Viewer(self.port, path, token)


class Viewer:
    """A stream of server-sent events, which yields (name, message) and reads only when asked."""

    def __init__(self, port, path, token):
        self._socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        credentials = f"Authorization: Bearer {token}\r\n" if token else ""
        self._socket.sendall(f"GET {path} HTTP/1.1\r\nHost: test\r\n{credentials}\r\n".encode())
        self._response = HTTPResponse(self._socket)
        self._response.begin()
        self.status = self._response.status

    def __iter__(self):
        for line in self._response:
            if line.startswith(b"event: "):
                data = self._response.readline().removeprefix(b"data: ")
                yield line.decode().split()[1], json.loads(data)

    def next(self, name, wanted=lambda message: True):
        return next(message for kind, message in self if kind == name and wanted(message))

    def close(self):
        self._response.close()
        self._socket.close()
