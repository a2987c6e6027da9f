"""The one-time set-up of a deployment. It is safe to repeat, so it also upgrades one."""

import json
import os
import sys
from pathlib import Path

from airflow.configuration import conf
from sqlalchemy import make_url

from keste.errors import InputError, KesteError
from keste.settings import Settings
from keste.store.store import create_store
from keste_operators.connections import DATABASE, OBJECT_STORE
from keste_operators.embedded import add_pool


def main() -> int:
    from airflow.utils.db import upgradedb

    settings = Settings.from_environment()
    try:
        _write_passwords()
        create_store(settings)
    except KesteError as error:
        print(f"keste: {error}", file=sys.stderr)
        return 1
    upgradedb()
    add_pool()
    _save_connections(settings)
    print("Keste is set up.")
    return 0


def _write_passwords() -> None:
    """For a user with none, Airflow would make one up and write it to its log."""
    given = dict(pair.partition(":")[::2] for pair in os.environ["KESTE_PASSWORDS"].split(","))
    for user in conf.getlist("core", "simple_auth_manager_users"):
        if not given.get(name := user.partition(":")[0]):
            raise InputError(f"KESTE_PASSWORDS has no password for {name}")
    path = Path(conf.get("core", "simple_auth_manager_passwords_file"))
    path.touch(mode=0o600)
    path.write_text(json.dumps(given))


def _save_connections(settings: Settings) -> None:
    """Airflow keeps them encrypted, and masks their passwords in the logs of tasks."""
    from airflow.models.connection import Connection
    from airflow.utils.session import create_session
    from sqlalchemy import delete

    url, variables = make_url(settings.database_url), os.environ
    server = url.host, url.username, url.password, url.database, url.port
    keys = variables["AWS_ACCESS_KEY_ID"], variables["AWS_SECRET_ACCESS_KEY"]
    bucket = {"endpoint_url": variables.get("AWS_ENDPOINT_URL"), "region_name": variables.get("AWS_DEFAULT_REGION")}
    bucket["url"] = settings.object_store_url
    with create_session() as session:
        session.execute(delete(Connection).where(Connection.conn_id.in_([DATABASE, OBJECT_STORE])))
        session.add(Connection(DATABASE, "postgres", None, *server, extra=json.dumps({**url.query})))
        session.add(Connection(OBJECT_STORE, "aws", None, None, *keys, extra=json.dumps(bucket)))


if __name__ == "__main__":
    sys.exit(main())
