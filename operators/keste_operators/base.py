"""What all of Keste's operators do."""

import logging
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from airflow.sdk import BaseOperator, Context
from airflow.sdk.exceptions import AirflowFailException, AirflowSkipException

from keste.errors import InputError, KesteError, QualityError
from keste.settings import whole_number
from keste_operators.alerts import alert
from keste_operators.connections import connected_store

if TYPE_CHECKING:
    from keste.store.store import Store

log = logging.getLogger("keste")

# Every step is safe to repeat.
DEFAULT_ARGS: dict[str, Any] = {
    "owner": "keste",
    "retries": whole_number("KESTE_RETRIES", 2),
    "retry_delay": timedelta(seconds=10),
    "retry_exponential_backoff": 2,
    "on_failure_callback": alert,
}

# The LocalExecutor ignores queues, so a pool of one slot keeps two trainings off one GPU.
GPU: dict[str, Any] = {"queue": "gpu", "pool": "keste_gpu"}


def extract_slots() -> int:
    """One extraction task keeps all the cores of a machine busy."""
    return whole_number("KESTE_EXTRACT_SLOTS", 1)


class KesteOperator(BaseOperator):
    """Opens the store for `work`, and spends no retries on a fault that would only come again."""

    ui_color = "#dbeafe"

    def work(self, store: "Store", context: Context) -> object:
        raise NotImplementedError

    def execute(self, context: Context) -> object:
        try:
            with connected_store() as store:
                return self.work(store, context)
        except (InputError, QualityError) as error:
            log.error("%s failed: %s", self.task_id, error)
            raise AirflowFailException(str(error)) from None
        except AirflowSkipException:
            raise
        except Exception as error:
            log.error("%s failed: %s", self.task_id, error if isinstance(error, KesteError) else repr(error))
            raise


class KeysOperator(KesteOperator):
    """A step that takes the keys of what earlier steps stored."""

    template_fields = ("keys",)

    def __init__(self, *, keys: list[Any], **options: Any) -> None:
        super().__init__(**options)
        self.keys = keys
