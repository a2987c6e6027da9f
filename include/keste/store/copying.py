"""Copy one database's rows to another, of either kind."""

import logging

from sqlalchemy import Connection, exists, func, select

from keste.errors import StoreError
from keste.store.schema import checks, metadata, requests

log = logging.getLogger(__name__)

_ROWS_AT_ONCE = 2000


def check_empty(connection: Connection) -> None:
    for table in metadata.sorted_tables:
        if connection.scalar(select(exists(table.select()))):
            raise StoreError(f"the store already holds {table.name}, and is unchanged: restore into an empty one")


def copy_rows(source: Connection, target: Connection) -> None:
    for table in metadata.sorted_tables:
        count = 0
        for rows in source.execute(table.select().execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
            target.execute(table.insert(), list(map(dict, rows)))
            count += len(rows)
            if not count % (100 * _ROWS_AT_ONCE):
                log.info("Copied %d rows of %s.", count, table.name)
    if target.dialect.name == "postgresql":  # Its counters do not move for rows that bring their own numbers.
        for table in (checks, requests):
            sequence = func.pg_get_serial_sequence(table.name, "number")
            target.execute(select(func.setval(sequence, func.coalesce(func.max(table.c.number), 1))))
