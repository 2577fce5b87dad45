"""The token that Argo CD must send."""

import hmac
from pathlib import Path

from moorage.controller.errors import UserError


def read_token(path: Path) -> bytes:
    try:
        token = path.read_bytes().strip()
    except OSError as error:
        raise UserError(f"--token-file: cannot read {path}: {error.strerror}.") from None
    if len(token.splitlines()) != 1:
        raise UserError(f"--token-file: {path} must hold a token on one line.")
    return token


def is_authorized(header: str, path: Path) -> bool:
    """The file is read each time, so that a rotated Secret needs no restart."""
    return hmac.compare_digest(header.encode(errors="surrogateescape"), b"Bearer " + read_token(path))
