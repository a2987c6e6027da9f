"""Immutable objects, named by their content, in a folder or in S3."""

import hashlib
import os
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from keste.errors import StoreError

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client


class ObjectStore(ABC):
    def put(self, folder: str, data: bytes, suffix: str) -> str:
        """Store the data whole or not at all, and return its key."""
        name = hashlib.sha256(data).hexdigest()
        key = f"{folder}/{name}{suffix}"
        with self._failures(f"write {key}"):
            self._write(key, data)
        return key

    def get(self, key: str) -> bytes:
        with self._failures(f"read {key}"):
            data = self._read(key)
        if not key.rpartition("/")[2].startswith(hashlib.sha256(data).hexdigest()):
            raise StoreError(f"the object {key} is damaged: its content does not match its name")
        return data

    def delete(self, key: str) -> None:
        with self._failures(f"delete {key}"):
            self._delete(key)

    def keys_in(self, folder: str) -> list[str]:
        with self._failures(f"list {folder}"):
            return [f"{folder}/{name}" for name in self._names(folder)]

    @abstractmethod
    def _names(self, folder: str) -> list[str]: ...

    @abstractmethod
    def _write(self, key: str, data: bytes) -> None: ...

    @abstractmethod
    def _read(self, key: str) -> bytes: ...

    @abstractmethod
    def _delete(self, key: str) -> None: ...

    def _errors(self) -> tuple[type[Exception], ...]:
        return (OSError,)

    @contextmanager
    def _failures(self, action: str) -> Iterator[None]:
        try:
            yield
        except self._errors() as error:
            raise StoreError(f"the object store cannot {action}: {error}") from error


class FolderStore(ObjectStore):
    def __init__(self, root: Path) -> None:
        self._root = root

    def _path(self, key: str) -> Path:
        folder, _, name = key.rpartition("/")
        return self._root / folder / name[:2] / name  # No directory grows too large to list.

    def _write(self, key: str, data: bytes) -> None:
        path = self._path(key)
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as partial:
            try:
                partial.write(data)
                partial.flush()
                os.fsync(partial.fileno())  # The database is about to say that this object exists.
                Path(partial.name).replace(path)
            finally:
                Path(partial.name).unlink(missing_ok=True)

    def _names(self, folder: str) -> list[str]:
        return [path.name for path in (self._root / folder).glob("??/[!.]*")]

    def _read(self, key: str) -> bytes:
        return self._path(key).read_bytes()

    def _delete(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)


class S3Store(ObjectStore):
    def __init__(self, bucket: str, prefix: str, **client_options: Any) -> None:
        import boto3
        from botocore.config import Config

        self._bucket, self._prefix = bucket, f"{prefix}/" if prefix else ""
        config = Config(retries={"mode": "standard"}, connect_timeout=10)
        self._client: S3Client = boto3.session.Session().client("s3", config=config, **client_options)

    def _write(self, key: str, data: bytes) -> None:
        self._client.put_object(Bucket=self._bucket, Key=self._prefix + key, Body=data)

    def _names(self, folder: str) -> list[str]:
        listing = self._client.get_paginator("list_objects_v2").paginate(
            Bucket=self._bucket, Prefix=f"{self._prefix}{folder}/", Delimiter="/"
        )
        return [item["Key"].rpartition("/")[2] for page in listing for item in page.get("Contents", [])]

    def _read(self, key: str) -> bytes:
        return self._client.get_object(Bucket=self._bucket, Key=self._prefix + key)["Body"].read()

    def _delete(self, key: str) -> None:
        self._client.delete_object(Bucket=self._bucket, Key=self._prefix + key)

    def _errors(self) -> tuple[type[Exception], ...]:
        from botocore.exceptions import BotoCoreError, ClientError

        return BotoCoreError, ClientError


def open_objects(url: str, **s3_options: Any) -> ObjectStore:
    """`s3://bucket/prefix`, `file:///folder` or a folder's path. S3 is otherwise set up by the usual AWS variables."""
    parts = urlsplit(url)
    if parts.scheme == "s3" and parts.netloc and "@" not in parts.netloc:
        return S3Store(parts.netloc, parts.path.strip("/"), **s3_options)
    if parts.scheme in ("", "file"):
        return FolderStore(Path(unquote(parts.path) if parts.scheme else url).expanduser().absolute())
    raise StoreError("the object store must be a folder, or s3://BUCKET/PREFIX with no credentials in it")
