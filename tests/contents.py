"""What a store holds for its readers, less the times at which it came."""

from sqlalchemy import select

from keste.store import schema


def contents(store):
    with store.database.reading() as connection:
        rows = {
            table.name: [
                {name: value for name, value in row.items() if name != "stored_at"}
                for row in connection.execute(select(table).order_by(*table.primary_key)).mappings()
            ]
            for table in (schema.articles, schema.facts, schema.fact_terms, schema.drafts)
        }
    return rows | {"tables": [store.objects.get(row["extraction"]) for row in rows["articles"] if row["extraction"]]}
