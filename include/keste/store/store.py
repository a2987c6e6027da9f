"""Both halves of the store, opened together."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from keste.errors import StoreError
from keste.settings import Settings
from keste.store.database import Database, create_database
from keste.store.objects import ObjectStore, open_objects


@dataclass(frozen=True)
class Store:
    """An object is written first and recorded after, so a killed task leaves nothing half visible."""

    database: Database
    objects: ObjectStore


def connect(settings: Settings, **s3_options: Any) -> Store:
    if settings.database_url.startswith("sqlite"):
        try:
            settings.made_home()
        except OSError as error:
            raise StoreError(f"KESTE_HOME {settings.home} cannot be made: {error.strerror}") from error
    return Store(Database(settings.database_url), open_objects(settings.object_store_url, **s3_options))


def create_store(settings: Settings) -> None:
    """Make its database, its tables and its bucket, where they are not there yet."""
    if not settings.database_url.startswith("sqlite"):
        create_database(settings.database_url)
    with open_store(settings) as store:
        store.objects.create()


@contextmanager
def open_store(settings: Settings | None = None, **s3_options: Any) -> Iterator[Store]:
    store = connect(settings or Settings.from_environment(), **s3_options)
    try:
        yield store
    finally:
        store.database.close()
