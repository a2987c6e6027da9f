"""Connect to SQLite or PostgreSQL, and keep the schema up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, Table, create_engine, event, func, make_url, select, text
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError

from keste.errors import StoreError

_MIGRATION_LOCK = 0x6B65737465
_LOCK_WAIT_SECONDS = 120


class Database:
    def __init__(self, url: str) -> None:
        self._engine = _create_engine(url)
        self._migrate()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with _failures(self._engine), self._engine.connect() as connection:
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """A transaction: all of it is stored, or none."""
        with _failures(self._engine), self._engine.begin() as connection:
            if connection.dialect.name == "sqlite":
                # A transaction that reads first and writes later would fail, not wait, if another wrote between.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """All that is read through it is of one moment."""
        with self.reading() as connection:
            is_sqlite = connection.dialect.name == "sqlite"
            connection.exec_driver_sql("BEGIN" if is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(Path(__file__).parent / "migrations").replace("%", "%%"))
        known = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
        with self.reading() as connection:
            context = MigrationContext.configure(connection, opts={"version_table": "keste_schema_version"})
            current = context.get_current_revision()
        if current not in (None, *known):
            raise StoreError(f"the database has schema {current}, from a newer Keste than this one: upgrade Keste")
        if current != known[0]:
            with self.writing() as connection:
                if connection.dialect.name == "postgresql":
                    connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
                config.attributes["connection"] = connection
                command.upgrade(config, "head")


def insert(connection: Connection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An insert that takes `on_conflict_…`, which both databases spell alike."""
    return sqlite.insert(table) if connection.dialect.name == "sqlite" else postgresql.insert(table)


def create_database(address: str) -> None:
    """Make the PostgreSQL database that the address names, if its server has none of that name."""
    engine = _create_engine(address)
    server, name = create_engine(engine.url.set(database="postgres"), isolation_level="AUTOCOMMIT"), engine.url.database
    with _failures(server), server.connect() as connection:
        if not connection.scalar(text("SELECT 1 FROM pg_database WHERE datname = :name"), {"name": name}):
            connection.exec_driver_sql(f"CREATE DATABASE {server.dialect.identifier_preparer.quote(name or '')}")
    server.dispose()


@contextmanager
def _failures(engine: Engine) -> Iterator[None]:
    try:
        yield
    except DBAPIError as error:
        # A URL prints with its password hidden.
        raise StoreError(f"the database {engine.url} failed: {str(error.orig).strip()}") from error


def _create_engine(address: str) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise StoreError("the database URL cannot be read: use postgresql://USER:PASSWORD@HOST/NAME") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return create_engine(url.set(drivername="postgresql+psycopg2"), pool_pre_ping=True, hide_parameters=True)
    if url.get_backend_name() != "sqlite" or not url.database:
        raise StoreError("the database must be postgresql://… or sqlite:///FILE")
    engine = create_engine(url, connect_args={"timeout": _LOCK_WAIT_SECONDS}, hide_parameters=True)
    event.listen(engine, "connect", _set_up_sqlite)
    return engine


def _set_up_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.isolation_level = None  # `writing` begins its own transactions.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA journal_mode = WAL")
