"""Calls to the API, without the ceremony."""

import contextlib
import queue

import grpc
import pytest
from google.protobuf import symbol_database

from darkforest.v1.admin_service_pb2_grpc import AdminServiceStub
from darkforest.v1.hosting_service_pb2_grpc import HostingServiceStub
from darkforest.v1.match_service_pb2_grpc import MatchServiceStub
from darkforest.v1.registry_service_pb2_grpc import RegistryServiceStub
from darkforest.v1.runner_match_service_pb2_grpc import RunnerMatchServiceStub
from darkforest.v1.runner_service_pb2_grpc import RunnerServiceStub
from darkforest.v1.submission_service_pb2_grpc import SubmissionServiceStub
from harness.waiting import PATIENCE

STUBS = (
    AdminServiceStub,
    HostingServiceStub,
    MatchServiceStub,
    RegistryServiceStub,
    RunnerMatchServiceStub,
    RunnerServiceStub,
    SubmissionServiceStub,
)
CHANNEL_OPTIONS = [
    ("grpc.enable_http_proxy", 0),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 200),
    ("grpc.use_local_subchannel_pool", 1),
]
# So that what a caller does not read is left with the server.
SMALL_WINDOW = [("grpc.http2.bdp_probe", 0), ("grpc.http2.lookahead_bytes", 1024)]


class Caller:
    """Makes any RPC with one token, or none: `caller.GetPlayer(player="alice")`.

    Keywords are the request's fields, with dicts for messages. A call waits for the server to be
    up. One that streams replies returns an iterator, and one that streams both ways a Stream.
    Given an Authority, it speaks TLS. `options` are gRPC's, for every call.
    """

    def __init__(self, address, token=None, authority=None, channel_options=(), **options):
        self.address = address
        self.token = token
        self._options = {"timeout": PATIENCE, "wait_for_ready": True} | options
        channel_options = [*CHANNEL_OPTIONS, *channel_options]
        if authority:
            trust = grpc.ssl_channel_credentials(authority.file.read_bytes())
            channel = grpc.secure_channel(address, trust, channel_options)
        else:
            channel = grpc.insecure_channel(address, channel_options)
        # It closes once nothing refers to it.
        self._channel = channel
        self._rpcs = {name: rpc for stub in STUBS for name, rpc in vars(stub(channel)).items()}

    def __getattr__(self, name):
        if name not in self._rpcs:
            raise AttributeError(name)
        rpc = self._rpcs[name]
        request_type = symbol_database.Default().GetSymbol(f"darkforest.v1.{name}Request")
        metadata = [("authorization", f"Bearer {self.token}")] if self.token else []
        options = self._options | {"metadata": metadata}
        if isinstance(rpc, grpc.StreamStreamMultiCallable):
            return lambda: Stream(lambda requests: rpc(requests, **options), request_type)
        return lambda **fields: rpc(request_type(**fields), **options)


class Stream:
    """Both directions of Play, Practice or RunMatches: `send(field=...)`, and `next(stream)`."""

    def __init__(self, open_call, request_type):
        self._request_type = request_type
        self._requests = queue.SimpleQueue()
        self.call = open_call(iter(self._requests.get, None))

    def send(self, **fields):
        self._requests.put(self._request_type(**fields))

    def close(self):
        self.call.cancel()
        self._requests.put(None)

    def __iter__(self):
        return self

    def __next__(self):
        """The next message that is not a keep-alive."""
        return next(message for message in self.call if message.ByteSize())


@contextlib.contextmanager
def refused(reason, code=None):
    """Expects the block to be refused for this stable reason, and with this code if given."""
    with pytest.raises(grpc.RpcError) as caught:
        yield caught
    assert caught.value.details().startswith(f"{reason}: ")
    assert code in (None, caught.value.code())
