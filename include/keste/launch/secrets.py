"""The secrets of a deployment with Docker Compose."""

import base64
import os
import secrets
from pathlib import Path

from keste.errors import InputError

_USERS = ("admin", "editor", "viewer")
_TOKENS = ("POSTGRES_PASSWORD", "REDIS_PASSWORD", "S3_SECRET_KEY", "API_SECRET_KEY", "KESTE_GENERATOR_API_KEY")


def write_secrets(path: Path) -> None:
    """Only its owner can read the file. One that is there stays, since stored data is locked with its keys."""
    values = {name: secrets.token_hex(24) for name in _TOKENS} | {
        "JWT_SECRET": secrets.token_hex(48),
        "FERNET_KEY": base64.urlsafe_b64encode(secrets.token_bytes(32)).decode(),
        "KESTE_PASSWORDS": ",".join(f"{user}:{secrets.token_hex(10)}" for user in _USERS),
    }
    try:
        descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    except FileExistsError:
        raise InputError(f"{path} is there already, and has been left as it is") from None
    with os.fdopen(descriptor, "w") as file:
        file.writelines(f"{name}={value}\n" for name, value in values.items())
