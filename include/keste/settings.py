"""Keste's settings, from its environment variables."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class JudgeSettings:
    """An OpenAI-compatible server."""

    url: str
    model: str
    api_key: str = field(default="", repr=False)


@dataclass(frozen=True)
class Settings:
    home: Path
    database_url: str = field(repr=False)  # It may hold a password.
    object_store_url: str
    contact: str | None = None
    sources_file: Path | None = None
    judge: JudgeSettings | None = None

    @classmethod
    def from_environment(cls) -> Self:
        home = Path(os.environ.get("KESTE_HOME") or "~/.keste").expanduser().absolute()
        sources = Path(os.environ.get("KESTE_SOURCES") or home / "sources.toml").expanduser()
        judge = [os.environ.get(f"KESTE_JUDGE_{name}", "") for name in ("URL", "MODEL", "API_KEY")]
        return cls(
            home,
            os.environ.get("KESTE_DATABASE_URL") or f"sqlite:///{home / 'keste.db'}",
            os.environ.get("KESTE_OBJECT_STORE_URL") or str(home / "objects"),
            os.environ.get("KESTE_CONTACT", "").strip() or None,
            sources if os.environ.get("KESTE_SOURCES") or sources.exists() else None,
            JudgeSettings(*judge) if judge[0] else None,
        )

    def made_home(self) -> Path:
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return self.home
