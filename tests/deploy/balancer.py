"""What a Service with several pods does: hands each connection to the next that takes it."""

import contextlib
import itertools
import selectors
import socket
import socketserver
import threading


class Balancer(socketserver.ThreadingTCPServer):
    """Listens on a free port of loopback for the length of a `with` block."""

    daemon_threads = True
    request_queue_size = 1024

    def __init__(self, ports):
        super().__init__(("127.0.0.1", 0), Relay)
        self._ports = ports
        self._turns = itertools.count()
        threading.Thread(target=self.serve_forever).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def connect(self):
        first = next(self._turns) % len(self._ports)
        for port in self._ports[first:] + self._ports[:first]:
            with contextlib.suppress(ConnectionRefusedError):
                return socket.create_connection(("127.0.0.1", port))
        raise ConnectionRefusedError


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        with contextlib.suppress(OSError), self.server.connect() as pod:
            readable = selectors.PollSelector()
            for end, other in ((pod, self.request), (self.request, pod)):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                readable.register(end, selectors.EVENT_READ, other)
            while True:
                for key, _ in readable.select():
                    if not (data := key.fileobj.recv(65536)):
                        return
                    key.data.sendall(data)
