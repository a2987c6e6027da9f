"""Who hears of a failed task."""

import os
from pkgutil import resolve_name

from airflow.sdk import Context

_SUBJECT = "Keste: {{ ti.dag_id }} failed at {{ ti.task_id }}"
_BODY = "<pre style='white-space: pre-wrap'>{{ exception | e }}</pre><p>Run {{ run_id | e }}</p>"


def alert(context: Context) -> None:
    """Mail KESTE_ALERT_EMAIL, and call any Airflow notifier that KESTE_NOTIFIER names as `module:attribute`.

    Both are looked up only now, so that a wrong setting cannot stop the DAGs from loading.
    """
    try:
        if addresses := os.environ.get("KESTE_ALERT_EMAIL"):
            from airflow.providers.smtp.notifications.smtp import SmtpNotifier

            SmtpNotifier(to=addresses, subject=_SUBJECT, html_content=_BODY)(context)
    finally:
        if name := os.environ.get("KESTE_NOTIFIER"):
            resolve_name(name)(context)
