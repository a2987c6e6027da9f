"""Immutable objects, named by their content, in a folder or in S3."""

import hashlib
import os
import re
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, urlsplit

from keste.errors import StoreError

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client


_KEY = re.compile(r".+/[0-9a-f]{64}\.[a-z.]+")


@dataclass(frozen=True)
class Listed:
    key: str
    size: int
    written: datetime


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

    def delete_unless_written(self, listed: Listed) -> bool:
        """False if it has been written again since it was listed."""
        with self._failures(f"delete {listed.key}"):
            if is_unchanged := self._written(listed.key) - listed.written < timedelta(seconds=1):
                self._delete(listed.key)
        return is_unchanged

    def replace_all(self, folder: str, data: bytes | None, suffix: str) -> str | None:
        """Make it the folder's one object. With no data the folder is left empty."""
        key = None if data is None else self.put(folder, data, suffix)
        for other in set(self.keys_in(folder)) - {key}:
            self.delete(other)
        return key

    def keys_in(self, folder: str) -> list[str]:
        return [each.key for each in self.listing(folder)]

    def listing(self, folder: str) -> Iterator[Listed]:
        """With the folders inside it. A file that is not named as an object is passed over."""
        with self._failures(f"list {folder}"):
            yield from (each for each in self._list(folder) if _KEY.fullmatch(each.key))

    def create(self) -> None:
        with self._failures("be made"):
            self._create()

    @abstractmethod
    def _create(self) -> None: ...

    @abstractmethod
    def _list(self, folder: str) -> Iterator[Listed]: ...

    @abstractmethod
    def _written(self, key: str) -> datetime: ...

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

    def _create(self) -> None:
        self._root.mkdir(parents=True, exist_ok=True)

    def _list(self, folder: str) -> Iterator[Listed]:
        for path in (self._root / folder).rglob("??/[!.]*"):
            key, status = f"{path.parents[1].relative_to(self._root).as_posix()}/{path.name}", path.stat()
            yield Listed(key, status.st_size, datetime.fromtimestamp(status.st_mtime, UTC))

    def _written(self, key: str) -> datetime:
        return datetime.fromtimestamp(self._path(key).stat().st_mtime, UTC)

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

    def _create(self) -> None:
        if self._bucket not in {bucket["Name"] for bucket in self._client.list_buckets()["Buckets"]}:
            self._client.create_bucket(Bucket=self._bucket)

    def _list(self, folder: str) -> Iterator[Listed]:
        pages = self._client.get_paginator("list_objects_v2").paginate(
            Bucket=self._bucket, Prefix=f"{self._prefix}{folder}/"
        )
        for item in (item for page in pages for item in page.get("Contents", [])):
            yield Listed(item["Key"].removeprefix(self._prefix), item["Size"], item["LastModified"])

    def _written(self, key: str) -> datetime:
        return self._client.head_object(Bucket=self._bucket, Key=self._prefix + key)["LastModified"]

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
