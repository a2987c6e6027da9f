"""The quality gates' results."""

from collections.abc import Iterable
from datetime import UTC, datetime

from sqlalchemy import Connection

from keste.store.schema import checks
from keste.types.check import Check


def save_checks(connection: Connection, run_id: str, gate: str, results: Iterable[Check]) -> None:
    run = {"run_id": run_id, "gate": gate, "checked_at": datetime.now(UTC)}
    if rows := [run | {"rule": c.rule, "checked": c.checked, "failed": len(c.failed_rows)} for c in results]:
        connection.execute(checks.insert(), rows)
