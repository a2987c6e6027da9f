"""Back a store up to a folder, and restore one from it. The folder is itself an embedded store."""

import logging
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from keste.batching import batched
from keste.errors import InputError, StoreError
from keste.settings import DATABASE_FILE, OBJECTS_FOLDER
from keste.store.copying import check_empty, copy_rows
from keste.store.database import Database
from keste.store.objects import FolderStore, ObjectStore
from keste.store.references import CLEARED_FOLDERS, needed_objects
from keste.store.store import Store

log = logging.getLogger(__name__)

_MARKER = "keste-backup"
_THREADS = 8


def back_up(store: Store, folder: Path) -> int:
    """Returns how many objects were new. The last backup there stays good until this one is whole."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if any(folder.iterdir()) and not (folder / _MARKER).exists():
        raise InputError(f"{folder} is neither empty nor an earlier backup")
    (folder / _MARKER).touch()
    with TemporaryDirectory(dir=folder, prefix=".") as partial:
        with closing(Database(f"sqlite:///{partial}/{DATABASE_FILE}")) as copy:
            with store.database.snapshot() as source, copy.writing() as target:
                copy_rows(source, target)
            # An object is written before its row, so a listing made now has all that the rows name.
            added = _copy_objects(store.objects, objects := FolderStore(folder / OBJECTS_FOLDER), copy)
        Path(partial, DATABASE_FILE).replace(folder / DATABASE_FILE)
    for key in _own_keys(objects) - _own_keys(store.objects) - _needed(folder):
        objects.delete(key)
    return added


def restore(store: Store, folder: Path) -> int:
    """Returns how many objects were copied. If it is cut short, the store stays empty and it can be run again."""
    if not (folder / DATABASE_FILE).is_file():
        raise InputError(f"{folder} is no backup and no embedded store: it has no {DATABASE_FILE}")
    with store.database.reading() as connection:
        check_empty(connection)
    with TemporaryDirectory() as scratch:  # Opening it may migrate it, and the original must stay as it is.
        with closing(sqlite3.connect(folder / DATABASE_FILE)) as old, closing(sqlite3.connect(f"{scratch}/db")) as new:
            try:
                old.backup(new)
            except sqlite3.DatabaseError as error:
                raise InputError(f"{folder / DATABASE_FILE} cannot be read: {error}") from error
        with closing(Database(f"sqlite:///{scratch}/db")) as copy:
            added = _copy_objects(FolderStore(folder / OBJECTS_FOLDER), store.objects, copy)
            with copy.reading() as source, store.database.writing() as target:
                check_empty(target)
                copy_rows(source, target)
    return added


def _copy_objects(source: ObjectStore, target: ObjectStore, database: Database) -> int:
    there, wanted = _own_keys(target), _own_keys(source)
    with database.reading() as connection:
        if lost := needed_objects(connection) - wanted - there:
            raise StoreError(f"{len(lost)} objects that the database names are missing, such as {min(lost)}")

    def copy(key: str) -> None:
        folder, _, name = key.rpartition("/")
        target.put(folder, source.get(key), name[name.index(".") :])

    missing, done = sorted(wanted - there), 0
    with ThreadPoolExecutor(_THREADS) as pool:
        for keys in batched(missing, 5000):
            done += len(list(pool.map(copy, keys)))
            log.info("Copied %d of %d objects.", done, len(missing))
    return done


def _own_keys(objects: ObjectStore) -> set[str]:
    return {key for folder in (*CLEARED_FOLDERS, "corpus", "digests") for key in objects.keys_in(folder)}


def _needed(folder: Path) -> set[str]:
    with closing(Database(f"sqlite:///{folder / DATABASE_FILE}")) as database, database.reading() as connection:
        return needed_objects(connection)
