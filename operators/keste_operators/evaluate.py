"""The steps of `keste_evaluate`."""

from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

from airflow.sdk import BaseOperator, BaseOperatorLink, Context, conf

from keste.settings import Settings
from keste_operators.base import KesteOperator, KeysOperator

if TYPE_CHECKING:
    from airflow.sdk.types import TaskInstanceKey

    from keste.store.store import Store

EVALUATION_TAB = "keste-evaluation"


def ui_path(path: str) -> str:
    """A path in the Airflow UI, which may be served under a prefix."""
    return urlsplit(conf.get("api", "base_url", fallback="") or "").path.rstrip("/") + path


def report_name(dag_id: str, run_id: str) -> str:
    """Two DAGs may have runs of one name."""
    return run_id if dag_id == "keste_evaluate" else f"{dag_id}/{run_id}"


class EvaluationLink(BaseOperatorLink):
    @property
    def name(self) -> str:
        return "Evaluation report"

    def get_link(self, operator: BaseOperator, *, ti_key: "TaskInstanceKey") -> str:
        return ui_path(f"/dags/{ti_key.dag_id}/runs/{quote(ti_key.run_id, safe='')}/plugin/{EVALUATION_TAB}")


class PredictOperator(KesteOperator):
    def work(self, store: "Store", context: Context) -> str:
        from keste.workflows.evaluations import steps_for

        form = context["params"]
        options = {"engine": form["engine"], "with_ablations": form["ablations"]}
        steps = steps_for(store, form["benchmark"])
        return steps.predict(store, context["run_id"], form["benchmark"], form["candidate"], **options)


class ScoreOperator(KeysOperator):
    def work(self, store: "Store", context: Context) -> str:
        from keste.workflows.evaluations import steps_after

        return steps_after(store, self.keys[0]).score(store, self.keys[0])


class JudgeOperator(KeysOperator):
    def work(self, store: "Store", context: Context) -> str:
        from keste.workflows.evaluations import steps_after

        return steps_after(store, self.keys[0]).judge(store, self.keys[0], Settings.from_environment().judge)


class ReportOperator(KeysOperator):
    operator_extra_links = (EvaluationLink(),)

    def work(self, store: "Store", context: Context) -> None:
        from keste.workflows.evaluations import steps_after

        steps_after(store, self.keys[0]).report(store, *self.keys)
