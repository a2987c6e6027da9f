"""Open the store from Airflow Connections or, where there are none, from Keste's environment variables."""

from contextlib import AbstractContextManager
from dataclasses import replace
from typing import TYPE_CHECKING

from airflow.sdk import Connection
from airflow.sdk.exceptions import AirflowNotFoundException

from keste.settings import Settings

if TYPE_CHECKING:
    from keste.store.store import Store

DATABASE = "keste_database"
OBJECT_STORE = "keste_object_store"


def connected_store() -> AbstractContextManager["Store"]:
    from sqlalchemy import URL

    from keste.store.store import open_store

    settings, s3_options = Settings.from_environment(), {}
    if database := _connection(DATABASE):
        options = {name: str(value) for name, value in database.extra_dejson.items() if name.startswith("ssl")}
        url = URL.create(
            "postgresql", database.login, database.password, database.host, database.port, database.schema, options
        )
        settings = replace(settings, database_url=url.render_as_string(hide_password=False))
    if objects := _connection(OBJECT_STORE):
        extra = objects.extra_dejson
        settings = replace(settings, object_store_url=extra.get("url", settings.object_store_url))
        s3_options = {name: extra.get(name) for name in ("endpoint_url", "region_name")}
        s3_options |= {"aws_access_key_id": objects.login or None, "aws_secret_access_key": objects.password or None}
    return open_store(settings, **s3_options)


def _connection(name: str) -> Connection | None:
    try:
        connection: Connection = Connection.get(name)
    except AirflowNotFoundException:
        return None
    return connection
