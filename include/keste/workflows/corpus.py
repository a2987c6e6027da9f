"""Write the cleaned corpus as Parquet, one file for each day of each crawled source."""

import io

from keste.kazakh.cleaning import clean
from keste.store.corpus_files import COLUMNS, mark_written, outdated_files, rows_of
from keste.store.store import Store


def write_corpus(store: Store, source: str | None = None) -> None:
    """A day's other files are deleted, so that the folder can be read as one data set."""
    import pyarrow
    from pyarrow import parquet

    schema = pyarrow.schema(
        [(name, pyarrow.date32() if name == "published" else pyarrow.string()) for name in (*COLUMNS, "group")]
    )
    with store.database.reading() as connection:
        files = [file for file in outdated_files(connection) if source in (None, file.source)]
    for file in files:
        with store.database.reading() as connection:
            rows = [row | {"text": clean(row["text"]).text} for row in rows_of(connection, file)]
        data = io.BytesIO()
        if rows:
            parquet.write_table(pyarrow.Table.from_pylist(rows, schema), data, compression="zstd")
        store.objects.replace_all(f"corpus/source={file.source}/date={file.day}", data.getvalue() or None, ".parquet")
        with store.database.writing() as connection:
            mark_written(connection, file)
