"""Certificates, for wss://."""

import ssl
from pathlib import Path

from bleedout.server.config import Config
from bleedout.server.errors import UserError


def server_tls(config: Config) -> ssl.SSLContext | None:
    certificate, key = config.certificate, config.key
    if certificate is None and key is None:
        return None
    if certificate is None or key is None:
        missing = "key" if key is None else "certificate"
        raise UserError(f"wss:// needs both a certificate and a key, and the {missing} isn't set.")
    # OpenSSL wouldn't say which of the two it couldn't open.
    for file in (certificate, key):
        file.open("rb").close()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        # With no password given, OpenSSL would wait for one to be typed.
        context.load_cert_chain(certificate, key, password="")
    except ssl.SSLError as error:
        if error.reason == "KEY_VALUES_MISMATCH":
            raise UserError(f"{key} isn't the key of the certificate {certificate}.") from None
        raise UserError(
            f"{certificate} must be a PEM certificate, and {key} its PEM key, with no password."
        ) from None
    return context


def trusting(certificate: Path) -> ssl.SSLContext:
    """Trusts only that file. It names the public host, but we connect by a local address."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    context.load_verify_locations(certificate)
    return context
