"""The limits on calls, streams and messages, as a caller meets them."""

import contextlib
import resource
import select
import socket
import struct

import grpc
import grpc.experimental
import pytest

from darkforest.v1.registry_service_pb2 import RegisterRequest
from darkforest.v1.registry_service_pb2_grpc import RegistryServiceStub
from harness.calls import CHANNEL_OPTIONS, SMALL_WINDOW, Caller, refused
from harness.load import MEGABYTE
from harness.seasons import Player
from harness.services import HOST_TOKEN, Registry
from harness.waiting import PATIENCE, wait_until

pytestmark = pytest.mark.one_database

EXHAUSTED = grpc.StatusCode.RESOURCE_EXHAUSTED
# The preface, and a frame of no settings.
HTTP2_GREETING = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n" + b"\0\0\0\4\0\0\0\0\0"


@pytest.fixture
def registry(programs):
    """No limit depends on the database."""
    return Registry(programs, "registry.db")


def stub_of(service):
    return RegistryServiceStub(grpc.insecure_channel(service.address, CHANNEL_OPTIONS))


def register_until_refused(stub, client):
    """Tries to register, in no season, for `client`. Returns how many calls the limit let in."""
    forwarded = [("x-forwarded-for", client)]
    for made in range(0, 3000, 100):
        calls = [stub.Register.future(RegisterRequest(), metadata=forwarded) for _ in range(100)]
        if any(call.details().startswith("too_many_registrations: ") for call in calls):
            return made
    return None


def test_an_address_cannot_escape_its_limit_by_naming_another(registry):
    assert register_until_refused(stub_of(registry), "192.0.2.1") >= 2000
    assert register_until_refused(stub_of(registry), "192.0.2.2") == 0
    registry.anyone.Heartbeat()


def test_each_client_of_a_trusted_proxy_has_its_own_limit(programs):
    stub = stub_of(Registry(programs, "registry.db", "--trusted-proxy", "10.0.0.0/8,127.0.0.1"))
    assert register_until_refused(stub, "192.0.2.1") >= 2000
    assert register_until_refused(stub, "192.0.2.2") >= 2000


def test_a_token_holds_only_so_many_streams_and_its_neighbour_is_unharmed(registry):
    season = registry.create_season(matches={"min_players": 3})
    alice, bob = season.register("alice"), season.register("bob")
    held = [alice.AwaitSeat() for _ in range(32)]
    for stream in held:
        next(stream)
    with refused("too_many_streams", EXHAUSTED):
        next(alice.AwaitSeat())
    assert next(bob.AwaitSeat()).HasField("waiting")


def test_two_hundred_players_at_one_address_trip_no_limit(registry, match_service):
    season = registry.create_season(matches={"min_players": 200, "max_seats": 200, "ticks": 2})
    # Each has connections of their own, and has them open side by side.
    # A stream would otherwise have a thread that polls, and hundreds of those starve the test.
    quiet = {"channel_options": [(grpc.experimental.ChannelOptions.SingleThreadedUnaryStream, 1)]}
    strangers = [Caller(registry.address, **quiet) for _ in range(200)]
    players = [
        Player(season, f"p{n}", stranger.Register(name=f"p{n}").token)
        for n, stranger in enumerate(strangers)
    ]
    followers = [stranger.WatchEvents(follow=True) for stranger in strangers]
    practice = []
    for player in players:
        player.check_in()
        player.ListStandings()
        practice.append(match_service.caller(player.token).Practice())
        practice[-1].send(setup={})
    seats = season.seat(*players)
    viewers = [Caller(match_service.address, **quiet) for _ in players]
    watchers = [viewer.Watch(season=season.id, match=1) for viewer in viewers]
    for stream in (*followers, *practice, *watchers):
        next(stream)
    for _ in range(2):
        for seat in seats:
            seat.answer()
    assert len(season.await_scored().seats) == 200
    assert all(list(watcher)[-1].HasField("result") for watcher in watchers)
    for stream in (*practice, *(seat.stream for seat in seats)):
        stream.close()


def test_an_address_keeps_only_so_many_idle_connections(registry):
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    host, port = registry.address.split(":")
    with contextlib.ExitStack() as stack:

        def connect(source):
            connection = socket.create_connection((host, int(port)), PATIENCE, (source, 0))
            stack.enter_context(connection).sendall(HTTP2_GREETING)
            return connection

        # The server's own address has no such limit.
        own, other = ([connect(source) for _ in range(1100)] for source in (host, "127.0.0.2"))
        wait_until(lambda: count_closed(other) >= 100)
        assert (count_closed(own), count_closed(other)) == (0, 100)


def count_closed(connections):
    hang_ups = select.poll()
    for connection in connections:
        hang_ups.register(connection, select.POLLRDHUP)
    return len(hang_ups.poll(0))


def test_a_silent_caller_is_dropped_while_a_quiet_stream_is_kept_alive(registry, practice_service):
    season = registry.create_season()
    quiet = registry.anyone.WatchEvents(season=season.id, follow=True)
    silent = practice_service.anyone.Practice()
    with refused("silent_stream"):
        next(silent)
    silent.close()
    assert any(not reply.events for reply in quiet)


def test_a_100_mb_message_is_refused(registry):
    for size in (20_000, 100 * MEGABYTE):
        with pytest.raises(grpc.RpcError) as caught:
            registry.anyone.Register(name="x" * size)
        assert caught.value.code() == EXHAUSTED
    registry.anyone.Heartbeat()


def test_practice_and_store_ticks_take_larger_messages_than_their_roles_do(
    registry, practice_service
):
    stream = practice_service.anyone.Practice()
    stream.send(setup={"settings": {"map": "x" * MEGABYTE}})
    with refused("message_too_large") as caught:
        next(stream)
    assert f"may have {512 << 10} bytes" in caught.value.details()

    host = registry.caller(HOST_TOKEN)
    host.StoreTicks(writes=[{"replay": bytes(5 * MEGABYTE)}])
    with refused("message_too_large"):
        host.ClaimMatches(host_id="x" * 5 * MEGABYTE)


class EndlessCall:
    """An HTTP/2 request whose one message stops short of the size it claims."""

    DATA, HEADERS, RESET, SETTINGS, PING, GOAWAY, WINDOW_UPDATE = 0, 1, 3, 4, 6, 7, 8

    def __init__(self, connection, claimed):
        self._connection, self._incoming = connection, connection.makefile("rb")
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._windows = {0: 65535, 1: 65535}
        self.sent = 0
        headers = {
            ":method": "POST",
            ":scheme": "http",
            ":authority": "test",
            ":path": "/darkforest.v1.RegistryService/Register",
            "content-type": "application/grpc",
            "te": "trailers",
        }
        connection.sendall(HTTP2_GREETING)
        block = "".join(f"\0{chr(len(k))}{k}{chr(len(v))}{v}" for k, v in headers.items())
        self._send(self.HEADERS, 4, 1, block.encode())
        self.send_data(struct.pack(">BI", 0, claimed))

    def send_data(self, data):
        """Raises ConnectionError once the server has ended the call."""
        while min(self._windows.values()) < len(data):
            self._receive()
        self._send(self.DATA, 0, 1, data)
        self._windows = {stream: window - len(data) for stream, window in self._windows.items()}
        self.sent += len(data)

    def _send(self, kind, flags, stream, payload):
        head = len(payload).to_bytes(3, "big") + struct.pack(">BBI", kind, flags, stream)
        self._connection.sendall(head + payload)

    def _receive(self):
        head = self._incoming.read(9)
        if not head or head[3] in (self.HEADERS, self.RESET, self.GOAWAY):
            raise ConnectionError
        kind, flags, stream = struct.unpack(">BBI", head[3:])
        payload = self._incoming.read(int.from_bytes(head[:3], "big"))
        if kind == self.WINDOW_UPDATE:
            self._windows[stream] += int.from_bytes(payload, "big")
        elif kind in (self.SETTINGS, self.PING) and not flags:
            self._send(kind, 1, 0, payload if kind == self.PING else b"")


def hoard(service, connections, claimed):
    """Sends endless messages by turns until one is cut off. Returns how much was sent."""
    host, port = service.address.split(":")
    with contextlib.ExitStack() as stack:
        sockets = [
            socket.create_connection((host, int(port)), PATIENCE) for _ in range(connections)
        ]
        calls = [EndlessCall(stack.enter_context(each), claimed) for each in sockets]
        with contextlib.suppress(ConnectionError):
            while calls[0].sent * connections < 800 * MEGABYTE:
                for call in calls:
                    call.send_data(bytes(16384))
        return sum(call.sent for call in calls)


def test_messages_that_never_end_are_cut_off_and_nobody_else_is(registry):
    season = registry.create_season()
    bystanders = [registry.caller(None).WatchEvents(follow=True) for _ in range(10)]
    for bystander in bystanders:
        next(bystander)
    # Newer gRPC refuses the first by itself, but not the others, whose size is allowed.
    for connections, megabytes in [(1, 1000), (100, 60), (20, 60)]:
        assert hoard(registry, connections, megabytes * MEGABYTE) < 512 * MEGABYTE
    registry.process.wait_for("cut off connections")
    season.register("alice")
    for bystander in bystanders:
        assert any(e.HasField("registered") for reply in bystander for e in reply.events)


def test_replies_that_are_never_read_are_cut_off_and_nobody_else_is(registry):
    season = registry.create_season(matches={"map": "\n".join(["G" * 500] * 500)})
    bystander = registry.anyone.WatchEvents(follow=True, after_event=1)
    channel = grpc.insecure_channel(registry.address, CHANNEL_OPTIONS + SMALL_WINDOW)
    # Called as a stream, its reply is not read unasked. Each has the map's 250 KB.
    get_season = channel.unary_stream("/darkforest.v1.RegistryService/GetSeason")
    unread = [get_season(b"", timeout=PATIENCE) for _ in range(700)]
    registry.process.wait_for("cut off connections")
    assert grpc.StatusCode.UNAVAILABLE in (call.code() for call in unread)
    season.register("alice")
    assert any(e.HasField("registered") for reply in bystander for e in reply.events)


def test_reflection_is_limited_like_any_call(registry):
    channel = grpc.insecure_channel(registry.address, CHANNEL_OPTIONS)
    reflect = channel.stream_stream("/grpc.reflection.v1.ServerReflection/ServerReflectionInfo")
    with refused("message_too_large"):
        list(reflect(iter([bytes(20_000)])))
