"""The pages' tokens. They come from one private file, and so stay the same from show to show."""

import hmac
import os
import secrets
from pathlib import Path

from fifthcard.core.files import replacing
from fifthcard.settings import data_folder

_SECRET_BYTES = 32


def private_folder() -> Path:
    folder = data_folder() / "private"
    folder.mkdir(0o700, parents=True, exist_ok=True)
    return folder


def write_private(path: Path, content: bytes) -> None:
    with (
        replacing(path) as unfinished,
        open(unfinished, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file,
    ):
        file.write(content)


def renew() -> None:
    """Lock out every phone and page that has had an address."""
    for path in (private_folder() / "secret", *private_folder().glob("*.pem")):
        path.unlink(missing_ok=True)


def token_for(page: str) -> str:
    """No page's token tells anything of another's."""
    path = private_folder() / "secret"
    if not path.is_file() or path.stat().st_size != _SECRET_BYTES:
        write_private(path, secrets.token_bytes(_SECRET_BYTES))
    return hmac.new(path.read_bytes(), page.encode(), "sha256").hexdigest()[:32]
