"""Free the space that old raw pages and orphaned objects take."""

import logging
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from keste.batching import batched
from keste.store.references import CLEARED_FOLDERS, expire_pages, forget_objects, needed_objects
from keste.store.store import Store

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cleaned:
    pages: int
    objects: int
    bytes: int


def clean(store: Store, keep_pages: timedelta | None, grace: timedelta, *, is_trial: bool = False) -> Cleaned:
    """An object younger than the `grace` may belong to a run that has not ended, so it stays."""
    now = datetime.now(UTC)
    with store.database.writing() as connection:
        pages = expire_pages(connection, now - keep_pages) if keep_pages else 0
        if is_trial:
            needed = needed_objects(connection)
            connection.rollback()
    if not is_trial:
        with store.database.snapshot() as connection:
            needed = needed_objects(connection)
    # Whoever names an old object again writes it again first, which makes it young.
    listed = (each for folder in CLEARED_FOLDERS for each in store.objects.listing(folder))
    orphans = (each for each in listed if each.key not in needed and each.written < now - grace)
    count = size = 0
    for batch in batched(orphans, 500):
        count, size = count + len(batch), size + sum(each.size for each in batch)
        if not is_trial:
            gone = [each.key for each in batch if store.objects.delete_unless_written(each)]
            with store.database.writing() as connection:
                forget_objects(connection, gone)
            log.info("Deleted %d objects.", count)
    return Cleaned(pages, count, size)
