"""A whole bot on nothing but generated stubs: it plays, reconnects and checks in.

It plays as DARKFOREST_TOKEN, or else joins an open season as a guest. See ../README.md.
"""

import os
import queue
import random
import re
import sys
import threading
import time
from pathlib import Path

import grpc

from darkforest.v1 import game_pb2, match_service_pb2_grpc, registry_service_pb2_grpc
from darkforest.v1.match_service_pb2 import Chain, Join, PlayRequest
from darkforest.v1.registry_service_pb2 import (
    AwaitSeatRequest,
    CheckInRequest,
    GetPlayerRequest,
    RegisterRequest,
)


def choose(view: game_pb2.View) -> str:
    """Your strategy goes here. This one walks towards flags, and never into danger."""
    ahead = view.center[1:]  # The center lane starts with your own cell.
    if ahead[:1] not in "TW0EMV" and ("F" in ahead or random.random() < 0.8):
        return "w"
    return random.choice(["tu", "tr", "td", "tl"])


def connect(address):
    options = [("grpc.max_reconnect_backoff_ms", 1000), ("grpc.keepalive_time_ms", 10_000)]
    options += [("grpc.http2.ping_timeout_ms", 10_000), ("grpc.http2.bdp_probe", 0)]
    # With gRPC's own retries, a stream can hang for good when its server shuts down.
    options.append(("grpc.enable_retries", 0))
    loopback = re.fullmatch(r"(localhost|127(\.\d+){3}|\[::1\]):\d+", address)
    options.append(("grpc.enable_http_proxy", int(not loopback)))
    ca_file = os.environ.get("DARKFOREST_CA_FILE")
    if not ca_file and (loopback or os.environ.get("DARKFOREST_PLAINTEXT") == "1"):
        return grpc.insecure_channel(address, options)
    roots = Path(ca_file).read_bytes() if ca_file else None
    return grpc.secure_channel(address, grpc.ssl_channel_credentials(roots), options)


def play(seat, auth):
    """Returns once the player has died or the match is over."""
    outbox = queue.SimpleQueue()
    outbox.put(PlayRequest(join=Join(season=seat.season, match=seat.match)))
    with connect(seat.address) as channel:
        stub = match_service_pb2_grpc.MatchServiceStub(channel)
        try:
            for message in stub.Play(iter(outbox.get, None), metadata=auth):
                if message.HasField("view"):
                    view = message.view
                    outbox.put(PlayRequest(chain=Chain(tick=view.tick, text=choose(view))))
                elif kind := message.WhichOneof("kind"):
                    print(f"match {seat.match}: {kind}", message.refused.reason, flush=True)
        finally:
            outbox.put(None)


def keep_checking_in(registry, auth):
    while True:
        try:
            reply = registry.GetPlayer(GetPlayerRequest(), metadata=auth, timeout=20)
            me = reply.player
            if not me.active or not me.deadline:
                return
            wait = min(me.grace_opens_at, me.deadline - 1) - reply.now_ms / 1000
            if wait > 0:
                time.sleep(min(wait, 30))
                continue
            # Naming the nonce means that trying again never rolls twice.
            request = CheckInRequest(nonce=me.nonce, entropy=os.urandom(32))
            roll = registry.CheckIn(request, metadata=auth, timeout=20).check_in
            print(f"checked in: outcome {roll.outcome}", flush=True)
        except grpc.RpcError:
            time.sleep(1)


def main():
    channel = connect(os.environ.get("DARKFOREST_REGISTRY", "127.0.0.1:7410"))
    registry = registry_service_pb2_grpc.RegistryServiceStub(channel)
    token = os.environ.get("DARKFOREST_TOKEN")
    if not token:
        season = int(os.environ.get("DARKFOREST_SEASON", "0"))
        guest = RegisterRequest(season=season, name=f"python-{os.urandom(2).hex()}")
        token = registry.Register(guest, timeout=20, wait_for_ready=True).token
        print(f"registered as {guest.name}", flush=True)
    auth = [("authorization", f"Bearer {token}")]
    threading.Thread(target=keep_checking_in, args=(registry, auth), daemon=True).start()

    played = 0
    while True:
        try:
            # A seat that we still hold comes back at once, so this loop also reconnects.
            for news in registry.AwaitSeat(AwaitSeatRequest(after_match=played), metadata=auth):
                if news.HasField("seat"):
                    play(news.seat, auth)
                    played = news.seat.match
        except grpc.RpcError as error:
            # The registry may have been restored, and may use that match's number again.
            played = 0
            print(error.details(), file=sys.stderr)
            if error.details().startswith(("ended:", "not_active:", "replaced:")):
                return
            if error.code() in (grpc.StatusCode.UNAUTHENTICATED, grpc.StatusCode.PERMISSION_DENIED):
                sys.exit(1)
            time.sleep(0.5)


if __name__ == "__main__":
    main()
