"""TLS certificates for 127.0.0.1, from an authority made for the test."""

import ssl
import subprocess


class Authority:
    """`flags` give a server its certificate, and `file` is what its clients trust."""

    def __init__(self, folder):
        self._folder = folder
        self.file = folder / "ca.pem"
        self.cert, self.key = folder / "cert.pem", folder / "key.pem"
        self.flags = ["--tls-cert", self.cert, "--tls-key", self.key]
        self._make("-subj", "/CN=authority", "-out", self.file, "-keyout", "ca.key")
        self.issue("first")

    def issue(self, name):
        """Writes a new certificate with this common name, and its key, over the old."""
        self._make(
            *("-subj", f"/CN={name}", "-out", self.cert, "-keyout", self.key),
            *("-CA", self.file, "-CAkey", "ca.key", "-addext", "subjectAltName=IP:127.0.0.1"),
        )

    def context(self):
        return ssl.create_default_context(cafile=self.file)

    def _make(self, *arguments):
        key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
        command = ["openssl", "req", "-x509", "-days", "2", *key, *arguments]
        subprocess.run(command, cwd=self._folder, check=True, capture_output=True)
