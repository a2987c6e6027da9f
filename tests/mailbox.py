"""Just enough of an SMTP server, on loopback, to receive a message."""

import email
import email.policy
import socketserver
import threading
from contextlib import contextmanager


class _Session(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for command in self.rfile:
            if command.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                raw = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.messages.append(email.message_from_bytes(raw, policy=email.policy.default))
            self.wfile.write(b"221 bye\r\n" if command.upper().startswith(b"QUIT") else b"250 ok\r\n")


@contextmanager
def mailbox():
    """Gives the URI of an Airflow Connection, and the list that the messages arrive in."""
    with socketserver.TCPServer(("127.0.0.1", 0), _Session) as server:
        server.messages = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        options = "disable_ssl=true&disable_tls=true&from_email=keste%40example.org"
        yield f"smtp://127.0.0.1:{server.server_address[1]}?{options}", server.messages
        server.shutdown()
