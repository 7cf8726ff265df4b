"""A stand-in for a registry that lies, shuts down, or whose player changes between two calls."""

from concurrent.futures import ThreadPoolExecutor

import grpc

from darkforest.v1 import registry_service_pb2_grpc as stubs
from harness.calls import CHANNEL_OPTIONS
from harness.waiting import PATIENCE


class Meddler(stubs.RegistryServiceServicer):
    """Passes the calls of a check-in on to a real registry, and keeps each CheckIn's request.

    A test may replace `change_season`, `change_player` and `before_check_in`.
    """

    def __init__(self, registry, address="127.0.0.1:0"):
        self.check_ins = []
        self.asked_for_a_seat = False
        self.change_season = self.change_player = lambda message: None
        self.before_check_in = lambda: None
        channel = grpc.insecure_channel(registry.address, CHANNEL_OPTIONS)
        self._registry = stubs.RegistryServiceStub(channel)
        self.address = address

    def __enter__(self):
        self._server = grpc.server(ThreadPoolExecutor())
        stubs.add_RegistryServiceServicer_to_server(self, self._server)
        self.address = f"127.0.0.1:{self._server.add_insecure_port(self.address)}"
        self._server.start()
        return self

    def __exit__(self, *_):
        self._server.stop(grace=0.1).wait()

    def AwaitSeat(self, _request, context):
        self.asked_for_a_seat = True
        context.abort(grpc.StatusCode.UNAVAILABLE, "shutting_down: this stand-in seats nobody")

    def ListSeasons(self, request, context):
        return self._forward(self._registry.ListSeasons, request, context)

    def GetSeason(self, request, context):
        reply = self._forward(self._registry.GetSeason, request, context)
        self.change_season(reply.season)
        return reply

    def GetPlayer(self, request, context):
        reply = self._forward(self._registry.GetPlayer, request, context)
        self.change_player(reply.player)
        return reply

    def CheckIn(self, request, context):
        self.before_check_in()
        self.check_ins.append(request)
        return self._forward(self._registry.CheckIn, request, context)

    @staticmethod
    def _forward(rpc, request, context):
        token = [pair for pair in context.invocation_metadata() if pair.key == "authorization"]
        try:
            return rpc(request, metadata=token, timeout=PATIENCE, wait_for_ready=True)
        except grpc.RpcError as error:
            return context.abort(error.code(), error.details())
