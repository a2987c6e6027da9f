"""Keste's settings, from its environment variables."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from keste.errors import InputError

DATABASE_FILE, OBJECTS_FOLDER = "keste.db", "objects"


@dataclass(frozen=True)
class ServerSettings:
    """An OpenAI-compatible server."""

    url: str
    model: str
    api_key: str = field(default="", repr=False)
    concurrency: int = 8


@dataclass(frozen=True)
class Settings:
    home: Path
    database_url: str = field(repr=False)  # It may hold a password.
    object_store_url: str
    contact: str | None = None
    sources_file: Path | None = None
    judge: ServerSettings | None = None
    engine: str = "extractive"
    schema_file: Path | None = None
    generator_model: str | None = None
    generator_server: ServerSettings | None = None

    @classmethod
    def from_environment(cls) -> Self:
        home = Path(os.environ.get("KESTE_HOME") or "~/.keste").expanduser().absolute()
        sources = Path(os.environ.get("KESTE_SOURCES") or home / "sources.toml").expanduser()
        schema = os.environ.get("KESTE_SCHEMA")
        return cls(
            home,
            os.environ.get("KESTE_DATABASE_URL") or f"sqlite:///{home / DATABASE_FILE}",
            os.environ.get("KESTE_OBJECT_STORE_URL") or str(home / OBJECTS_FOLDER),
            os.environ.get("KESTE_CONTACT", "").strip() or None,
            sources if os.environ.get("KESTE_SOURCES") or sources.exists() else None,
            _server("KESTE_JUDGE"),
            os.environ.get("KESTE_ENGINE", "").strip().lower() or "extractive",
            Path(schema).expanduser() if schema else None,
            os.environ.get("KESTE_GENERATOR_MODEL") or None,
            _server("KESTE_GENERATOR"),
        )

    def made_home(self) -> Path:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.home

    @property
    def has_database(self) -> bool:
        """False until something has been stored, so that a command on files need not make one."""
        return not self.database_url.startswith("sqlite:///") or Path(self.database_url[len("sqlite:///") :]).exists()


def whole_number(variable: str, default: int) -> int:
    text = os.environ.get(variable, "").strip() or str(default)
    if not text.isdecimal() or not int(text):
        raise InputError(f"{variable} must be a whole number from 1 up, and not {text!r}")
    return int(text)


def _server(variables: str) -> ServerSettings | None:
    url, model, key = (os.environ.get(f"{variables}_{name}", "") for name in ("URL", "MODEL", "API_KEY"))
    return ServerSettings(url, model, key, whole_number(f"{variables}_CONCURRENCY", 8)) if url else None
