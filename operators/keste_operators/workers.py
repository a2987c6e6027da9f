"""A task on a queue that no worker serves waits in silence. This one waits before it, and says for what."""

import logging
from datetime import timedelta
from typing import Any

from airflow.sdk import BaseSensorOperator, Context, conf

from keste_operators.base import GPU
from keste_operators.forms import training_form

log = logging.getLogger("keste")


class WorkerSensor(BaseSensorOperator):
    def __init__(self, **options: Any) -> None:
        super().__init__(mode="reschedule", poke_interval=60, timeout=timedelta(days=1), **options)

    def poke(self, context: Context) -> bool:
        if not conf.get("core", "executor").endswith("CeleryExecutor"):
            return True
        form, queue = training_form(context), GPU["queue"]
        is_large = form["target"] in ("static", "dynamic", "answerer")
        needs_gpu = is_large and form["preset"] != "smoke" and not form["base_model"]
        trainers = [queues for queues in _queues_of_workers() if queue in queues]
        # A worker that has the default queue too only stands in for one with a GPU.
        if trainers and not (needs_gpu and any(self.queue in queues for queues in trainers)):
            return True
        log.warning(
            "Waiting for a worker %son the queue `%s`. With Docker Compose, put COMPOSE_PROFILES=gpu and"
            " KESTE_WORKER_QUEUES=default in .env, and run `docker compose up --detach`.",
            "with a GPU, and no other, " * needs_gpu,
            queue,
        )
        return False


def _queues_of_workers() -> list[set[str]]:
    from celery import Celery

    with Celery(broker=conf.get("celery", "broker_url"), set_as_current=False) as application:
        answers = application.control.inspect(timeout=3).active_queues() or {}
    return [{queue["name"] for queue in queues} for queues in answers.values()]
