"""The environment of the embedded Airflow."""

import base64
import os
import secrets
import sys
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from tempfile import NamedTemporaryFile

from keste.settings import Settings

HOST = "127.0.0.1"
USER = "admin"
_SECRET_BYTES = {"password": 12, "fernet": 32, "api": 32, "jwt": 64}


def airflow_home(settings: Settings) -> Path:
    home = settings.made_home() / "airflow"
    (home / "logs").mkdir(parents=True, exist_ok=True)
    return home


def secret(settings: Settings, name: str) -> str:
    """Made once and kept. Left to itself, each of Airflow's processes would make up its own."""
    path = airflow_home(settings) / f"{name}.secret"
    if not path.exists():
        with NamedTemporaryFile(dir=path.parent) as new, suppress(FileExistsError):
            new.write(base64.urlsafe_b64encode(secrets.token_bytes(_SECRET_BYTES[name])))
            new.flush()
            os.link(new.name, path)  # Of two commands that start together, one wins.
    return path.read_text()


def airflow_environment(settings: Settings, port: int = 8080) -> dict[str, str]:
    """Other `AIRFLOW__` variables pass through, but none can point these commands at somebody's own Airflow."""
    home = airflow_home(settings)
    defaults = {
        "AIRFLOW__CORE__PARALLELISM": "3",
        "AIRFLOW__CORE__DEFAULT_TIMEZONE": "Asia/Almaty",
        "AIRFLOW__CORE__DAGBAG_IMPORT_TIMEOUT": "120",
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": f"{USER}:admin",
        "AIRFLOW__DAG_PROCESSOR__PARSING_PROCESSES": "1",
        "AIRFLOW__DAG_PROCESSOR__MIN_FILE_PROCESS_INTERVAL": "600",
        "AIRFLOW__API__INSTANCE_NAME": "Keste",
    }
    fixed = {
        "KESTE_HOME": str(settings.home),
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")]),
        "AIRFLOW_HOME": str(home),
        "AIRFLOW_CONFIG": str(home / "airflow.cfg"),
        "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": f"sqlite:///{home / 'airflow.db'}",
        "AIRFLOW__CORE__DAGS_FOLDER": str(files("keste_dags")),
        "AIRFLOW__CORE__EXECUTOR": "LocalExecutor",
        "AIRFLOW__CORE__LOAD_EXAMPLES": "False",
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS": "False",
        "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_PASSWORDS_FILE": str(home / "passwords.json"),
        "AIRFLOW__CORE__EXECUTION_API_SERVER_URL": f"http://{HOST}:{port}/execution/",
        "AIRFLOW__CORE__FERNET_KEY": secret(settings, "fernet"),
        "AIRFLOW__API_AUTH__JWT_SECRET": secret(settings, "jwt"),
        "AIRFLOW__API__SECRET_KEY": secret(settings, "api"),
        "AIRFLOW__API__HOST": HOST,
        "AIRFLOW__API__PORT": str(port),
        "AIRFLOW__LOGGING__BASE_LOG_FOLDER": str(home / "logs"),
    }
    return defaults | dict(os.environ) | fixed
