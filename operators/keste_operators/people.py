"""The steps that wait for a person. They hold no worker meanwhile, and with no question they do not wait."""

import logging
import os
from typing import Any

from airflow.providers.standard.operators.hitl import ApprovalOperator, HITLOperator
from airflow.sdk import Context

log = logging.getLogger("keste")

UNATTENDED = "KESTE_UNATTENDED"  # `keste run` sets it where there is no UI to answer in.


class _WhereAsked(HITLOperator):
    def execute(self, context: Context) -> None:
        if self.body:
            log.info("%s It waits under Required Actions in the Airflow UI.", self.subject)
            super().execute(context)


class PromotionApproval(_WhereAsked, ApprovalOperator):
    def __init__(self, *, body: Any, **options: Any) -> None:
        super().__init__(subject="Promote the new model?", body=body, **options)


class AuditOperator(_WhereAsked):
    def __init__(self, *, body: Any, **options: Any) -> None:
        choices = ["The audit is done", "Go on without it"]
        super().__init__(subject="Is the audit done?", options=choices, body=body, **options)


def wants_audit(context: Context) -> bool:
    if context["params"]["audit"] and os.environ.get(UNATTENDED):
        log.warning("Going on without the audit, which is answered in the UI and so needs `keste up`.")
        return False
    return bool(context["params"]["audit"])
