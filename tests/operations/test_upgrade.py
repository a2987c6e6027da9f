from dataclasses import replace
from datetime import date

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, select

from keste.store import migrations, schema
from keste.store.facts import FactFilter
from keste.store.store import open_store
from keste.types.article import Article
from keste.workflows.export import stored_facts
from keste.workflows.ingest import ingest
from tests.builders import PUBLISHED, ROAD, tabulate_all


def test_facts_of_an_earlier_schema_are_found_after_the_migrations(any_store):
    ingest(any_store, [Article(ROAD, published=PUBLISHED), Article(ROAD.replace("2,5", "3"))])
    tabulate_all(any_store)
    searches = FactFilter(), FactFilter(search="жол", since=PUBLISHED), FactFilter(until=date(2024, 9, 17))

    def found(store):
        return [[replace(fact.record, confidence=None) for fact in stored_facts(store, each)] for each in searches]

    before, config, old = found(any_store), Config(), MetaData()
    config.set_main_option("script_location", migrations.__path__[0])
    with any_store.database.writing() as connection:
        tables = (schema.articles, schema.facts, schema.fact_terms)
        rows = {table.name: connection.execute(select(table)).mappings().all() for table in tables}
        schema.metadata.drop_all(connection)
        connection.exec_driver_sql("DELETE FROM keste_schema_version")
        config.attributes["connection"] = connection
        command.upgrade(config, "5")
        old.reflect(connection)
        for name, own in rows.items():
            columns = old.tables[name].c.keys()
            connection.execute(old.tables[name].insert(), [{column: row[column] for column in columns} for row in own])

    with open_store() as upgraded:
        assert found(upgraded) == before
    assert list(map(len, before)) == [2, 1, 0]
