"""Remember costly answers, so that a rerun pays for nothing twice."""

from sqlalchemy import select

from keste.store.database import Database, insert
from keste.store.schema import cache


class StoredCache:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, key: str) -> str | None:
        with self._database.reading() as connection:
            value: str | None = connection.scalar(select(cache.c.value).filter_by(key=key))
        return value

    def put(self, key: str, answer: str, about: str | None = None) -> None:
        with self._database.writing() as connection:
            connection.execute(
                insert(connection, cache).values(key=key, value=answer, about=about).on_conflict_do_nothing()
            )
