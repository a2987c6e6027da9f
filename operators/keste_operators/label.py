"""The steps of `keste_label`."""

from datetime import date
from typing import TYPE_CHECKING, Any

from airflow.sdk import Context
from airflow.sdk.exceptions import AirflowSkipException

from keste_operators.assets import DATASETS
from keste_operators.base import KesteOperator, KeysOperator
from keste_operators.evaluate import ui_path
from keste_operators.forms import TRAINING_FIELDS
from keste_operators.people import wants_audit

if TYPE_CHECKING:
    from keste.store.store import Store


class SampleOperator(KesteOperator):
    def work(self, store: "Store", context: Context) -> str:
        from keste.workflows.datasets import named_dataset
        from keste.workflows.label.sample import Draw, sample_articles

        form = context["params"]
        if form["train"] and form["benchmark"]:
            named_dataset(store, form["benchmark"])  # A wrong name should not wait until after the audit.
        since, until = (form[name] and date.fromisoformat(form[name]) for name in ("since", "until"))
        return sample_articles(
            store, Draw(form["size"], form["teacher"], form["least_sure"], form["source"], since, until)
        )


class PlanShardsOperator(KeysOperator):
    def work(self, store: "Store", context: Context) -> list[dict[str, list[str]]]:
        from keste.workflows.label.t3 import plan_shards

        (batch,) = self.keys
        return [{"keys": [batch, *shard]} for shard in plan_shards(store, batch, context["params"]["shard_size"])]


class StepOperator(KeysOperator):
    """One step of T3, which the task is named after, for one shard."""

    def work(self, store: "Store", context: Context) -> None:
        from keste.workflows.label import t3

        steps = {step.__name__: step for step in (t3.extract_tuples, t3.integrate_tuples, t3.lay_out_tables)}
        batch, first, last = self.keys
        steps[self.task_id](store, batch, (first, last))


class ChooseAuditOperator(KeysOperator):
    def work(self, store: "Store", context: Context) -> str:
        """Returns the request to the auditors, where there is one."""
        from keste.workflows.label.sample import choose_audit

        (batch,), page = self.keys, ui_path("/plugin/keste-review")
        count = choose_audit(store, batch, context["params"]["audit_size"]) if wants_audit(context) else 0
        return bool(count) * (
            f"Two people are each to rate {count} articles of the batch `{batch}` under [Review]({page})."
            " Corrections that are made until you answer go into the dataset too."
        )


class FreezeOperator(KeysOperator):
    def work(self, store: "Store", context: Context) -> str:
        from keste.workflows.label.freeze import freeze

        return freeze(store, self.keys[0], context["run_id"])


class AnnounceOperator(KeysOperator):
    """Its outlet starts `keste_train`, so it skips itself unless the form asks for that."""

    def work(self, store: "Store", context: Context) -> None:
        if not context["params"]["train"]:
            raise AirflowSkipException("the form asks for no training")
        fields: dict[str, Any] = {name: context["params"][name] for name in TRAINING_FIELDS}
        context["outlet_events"][DATASETS].extra = fields | {"dataset": self.keys[0]}
