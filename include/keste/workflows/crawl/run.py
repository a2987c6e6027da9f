"""What every step of one source's crawl works with."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from sqlalchemy import Connection

from keste import sample
from keste.crawl.client import Client, open_client
from keste.crawl.contact import user_agent
from keste.crawl.sources import Source, load_sources
from keste.errors import CrawlError, InputError
from keste.settings import Settings
from keste.store.crawls import Level, add_note, book_turn, save_requests
from keste.store.store import Store

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class CrawlRun:
    store: Store
    source: Source
    run_id: str
    contact: str | None = None

    def note(self, level: Level, message: str) -> None:
        log.warning("%s: %s.", self.source.name, message)
        with self.store.database.writing() as connection:
            add_note(connection, self.run_id, self.source.name, level, message)

    @asynccontextmanager
    async def client(self) -> AsyncIterator[Client]:
        """A client whose requests all reach the ledger, and whose CrawlError stops the source's crawl."""
        async with open_client(self.source, self.contact, self._pace) as client:
            try:
                yield client
            except CrawlError as error:
                self.note("stop", str(error))
            finally:
                with self.store.database.writing() as connection:
                    self.save_requests(connection, client)

    def save_requests(self, connection: Connection, client: Client) -> None:
        save_requests(connection, self.run_id, self.source.name, client.requests)
        client.requests.clear()

    def _pace(self, host: str, not_before: float, gap: float) -> float:
        with self.store.database.writing() as connection:
            return book_turn(connection, host, not_before, gap)


def choose_sources(settings: Settings, names: list[str], *, may_use_demo: bool = False) -> list[Source]:
    """The named sources, or else the enabled ones. Raises InputError before any site is asked for anything."""
    declared = load_sources(settings.sources_file)
    if not names and may_use_demo and not settings.contact and not settings.sources_file:
        log.info("KESTE_CONTACT is not set, so this run crawls the demo newspaper.")
        names = [sample.SOURCE]
    names = list(dict.fromkeys(name.strip().lower() for name in names)) or [
        s.name for s in declared.values() if s.enabled
    ]
    if unknown := [name for name in names if name not in declared]:
        raise InputError(f"there is no source {unknown[0]!r}; choose from: {', '.join(declared)}")
    if not names:
        raise InputError("every source is switched off: name one, or set `enabled = true` in its declaration")
    for name in names:
        user_agent(declared[name], settings.contact)
    return [declared[name] for name in names]
