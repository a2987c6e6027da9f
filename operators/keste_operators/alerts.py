"""Who hears of a failed task."""

import os
from pkgutil import resolve_name
from typing import Any


def notifiers() -> list[Any]:
    """An e-mail to KESTE_ALERT_EMAIL, and any Airflow notifier that KESTE_NOTIFIER names as `module:attribute`."""
    found = [resolve_name(name)] if (name := os.environ.get("KESTE_NOTIFIER")) else []
    if addresses := os.environ.get("KESTE_ALERT_EMAIL"):
        from airflow.providers.smtp.notifications.smtp import SmtpNotifier

        body = "<pre style='white-space: pre-wrap'>{{ exception | e }}</pre><p>Run {{ run_id | e }}</p>"
        found.append(
            SmtpNotifier(to=addresses, subject="Keste: {{ ti.dag_id }} failed at {{ ti.task_id }}", html_content=body)
        )
    return found
