"""Alembic's entry point. `keste.store.database.migrate` hands it a connection."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table="keste_schema_version")
context.run_migrations()
