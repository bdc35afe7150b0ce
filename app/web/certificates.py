"""The self-signed certificate that HTTPS needs, and that phones need before they give a page their camera."""

import ssl
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from fifthcard.core.errors import MediaError
from fifthcard.web.credentials import private_folder, write_private

_DAY = timedelta(days=1)
_LIFETIME = 800 * _DAY  # This, the key's kind and both extensions are what iOS asks for: support.apple.com/103769


def _make(host: str) -> bytes:
    """A key and its certificate, as PEM."""
    key, now = rsa.generate_private_key(65537, 2048), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, f"fifthcard on {host}")])
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number(), now - _DAY, now + _LIFETIME)
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(host))]), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    return key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    ) + certificate.public_bytes(pem)


def _lasts_another_day(path: Path) -> bool:
    return x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc > datetime.now(UTC) + _DAY


def tls_for(host: str) -> ssl.SSLContext:
    """Each address keeps its certificate, since a phone warns of every new one."""
    path, context = private_folder() / f"{host}.pem", ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        if not (path.exists() and _lasts_another_day(path)):
            write_private(path, _make(host))
        context.load_cert_chain(path)
    except ValueError, ssl.SSLError:
        raise MediaError(f"{path} is damaged: run once with --renew") from None
    return context
