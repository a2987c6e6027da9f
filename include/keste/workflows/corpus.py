"""Write the cleaned corpus as Parquet, one file for each day of each crawled source."""

import io

from keste.kazakh.cleaning import clean
from keste.store.corpus_files import COLUMNS, mark_written, outdated_files, rows_of
from keste.store.store import Store


def write_corpus(store: Store) -> None:
    """A day's earlier file is deleted, so that the folder can be read as one data set."""
    import pyarrow
    from pyarrow import parquet

    schema = pyarrow.schema(
        [(name, pyarrow.date32() if name == "published" else pyarrow.string()) for name in (*COLUMNS, "group")]
    )
    with store.database.reading() as connection:
        files = outdated_files(connection)
    for file in files:
        with store.database.reading() as connection:
            rows = [row | {"text": clean(row["text"]).text} for row in rows_of(connection, file)]
        key = None
        if rows:
            parquet.write_table(pyarrow.Table.from_pylist(rows, schema), data := io.BytesIO(), compression="zstd")
            key = store.objects.put(f"corpus/source={file.source}/date={file.day}", data.getvalue(), ".parquet")
        if file.object and file.object != key:
            store.objects.delete(file.object)
        with store.database.writing() as connection:
            mark_written(connection, file, key)
