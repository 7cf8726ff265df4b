"""Channels and calls, with gRPC's errors turned into ours."""

import contextlib
import os
import queue
import re
from collections.abc import Iterator
from typing import Generic, TypeVar

import grpc

from darkforest.errors import DarkforestError, read_file

Request = TypeVar("Request")
Response = TypeVar("Response")

LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|\[::1\]", re.IGNORECASE)
TRANSIENT = {
    grpc.StatusCode.CANCELLED,
    grpc.StatusCode.DEADLINE_EXCEEDED,
    grpc.StatusCode.INTERNAL,
    grpc.StatusCode.RESOURCE_EXHAUSTED,
    grpc.StatusCode.UNAVAILABLE,
    grpc.StatusCode.UNKNOWN,
}


def from_environment(name: str) -> str:
    return os.environ.get(f"DARKFOREST_{name}", "").strip()


def default_registry() -> str:
    return from_environment("REGISTRY") or "127.0.0.1:7410"


def split_address(address: str) -> tuple[str, int]:
    parts = re.fullmatch(r"([\w.-]+|\[[\w:.%]+\]):([0-9]{1,5})", address)
    if not parts:
        raise DarkforestError("invalid_address", f'"{address}" is not HOST:PORT')
    return parts[1], int(parts[2])


def open_channel(address: str) -> grpc.Channel:
    """Plaintext to a loopback address and TLS to any other, unless the environment says."""
    loopback = LOOPBACK.fullmatch(split_address(address)[0])
    options = [
        ("grpc.enable_http_proxy", int(not loopback)),
        ("grpc.initial_reconnect_backoff_ms", 200),
        ("grpc.max_reconnect_backoff_ms", 1000),
        ("grpc.dns_min_time_between_resolutions_ms", 1000),
        # Pings find a server that vanished without closing the connection.
        ("grpc.keepalive_time_ms", 10_000),
        ("grpc.http2.ping_timeout_ms", 10_000),
        ("grpc.http2.max_pings_without_data", 0),
        # Probing the bandwidth would cost the server a ping and its answer for most views.
        ("grpc.http2.bdp_probe", 0),
        # With gRPC's own retries, a stream can hang for good when its server shuts down.
        ("grpc.enable_retries", 0),
        ("grpc.max_receive_message_length", 64 << 20),
    ]
    ca_file = from_environment("CA_FILE")
    if not ca_file and (loopback or from_environment("PLAINTEXT") == "1"):
        return grpc.insecure_channel(address, options)
    roots = read_file(ca_file) if ca_file else None
    return grpc.secure_channel(address, grpc.ssl_channel_credentials(roots), options)


def bearer(token: str) -> list[tuple[str, str]]:
    """The metadata for a token, which may be empty."""
    if token and not re.fullmatch("[0-9a-fA-F]{64}", token):
        raise DarkforestError("invalid_token", "a token is 64 hex digits; copy it whole")
    return [("authorization", f"Bearer {token}")] if token else []


@contextlib.contextmanager
def calling(address: str) -> Iterator[None]:
    """Raises DarkforestError for a call to `address` that fails within the block."""
    try:
        yield
    except grpc.RpcError as error:
        transient = error.code() in TRANSIENT
        if refusal := re.fullmatch(r"([a-z_]+): (.*)", error.details() or "", re.DOTALL):
            raise DarkforestError(refusal[1], refusal[2], transient) from None
        sentence = f"the call to {address} failed: {error.details()}"
        raise DarkforestError(error.code().name.lower(), sentence, transient) from None


class Stream(Generic[Request, Response]):
    """A call with messages both ways, on a channel of its own. Iterating skips keep-alives."""

    def __init__(self, address: str, token: str, stub: type, method: str) -> None:
        self._address = address
        self._channel = open_channel(address)
        self._outbox: queue.SimpleQueue[Request | None] = queue.SimpleQueue()
        call = getattr(stub(self._channel), method)
        self._call = call(iter(self._outbox.get, None), metadata=bearer(token))

    def send(self, request: Request) -> None:
        self._outbox.put(request)

    def __iter__(self) -> Iterator[Response]:
        with calling(self._address):
            yield from (message for message in self._call if message.ListFields())

    def close(self) -> None:
        self._outbox.put(None)
        self._channel.close()
