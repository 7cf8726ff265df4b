"""A TLS front for PostgreSQL, such as a pooler or a managed service has."""

import contextlib
import select
import socket
import socketserver
import ssl
import threading

# The most that a TLS record holds. PostgreSQL itself sends half as much.
RECORD = 16384


class PostgresFront(socketserver.ThreadingTCPServer):
    """Ends each long reply with a full record. `heard` is all that clients sent inside TLS."""

    daemon_threads = True

    def __init__(self, postgres, authority):
        super().__init__(("127.0.0.1", 0), None)
        self.port = self.server_address[1]
        self.heard = bytearray()
        self.full_records = 0
        self._postgres = postgres
        self._tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self._tls.load_cert_chain(authority.cert, authority.key)
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def finish_request(self, request, _):
        with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as server:
            request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            request.recv(8)  # The client asks for TLS.
            request.sendall(b"S")
            server.connect(str(self._postgres.socket))
            with self._tls.wrap_socket(request, server_side=True) as client:
                while self._relay(client, server):
                    pass

    def _relay(self, client, server):
        if client in select.select([client, server], [], [])[0]:
            sent = client.recv(RECORD)
            self.heard += sent
            server.sendall(sent)
            return sent
        reply = b""
        while select.select([server], [], [], 0.005)[0] and (more := server.recv(1 << 20)):
            reply += more
        full_records, odd_bytes = divmod(len(reply), RECORD)
        self.full_records += full_records
        client.sendall(reply[:odd_bytes])
        client.sendall(reply[odd_bytes:])
        return reply
