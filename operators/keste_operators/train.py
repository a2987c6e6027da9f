"""The steps of `keste_train`."""

from dataclasses import fields
from typing import TYPE_CHECKING

from airflow.sdk import Context

from keste.settings import Settings
from keste_operators.base import KesteOperator, KeysOperator
from keste_operators.evaluate import EvaluationLink, report_name
from keste_operators.forms import training_form

if TYPE_CHECKING:
    from keste.store.store import Store


class CheckOperator(KesteOperator):
    def work(self, store: "Store", context: Context) -> str:
        from keste.workflows.train.check import check
        from keste.workflows.train.plan import Form

        given = training_form(context)
        form = Form(**{field.name: given[field.name] for field in fields(Form) if given.get(field.name)})
        return check(store, report_name(self.dag_id, context["run_id"]), form)


class TrainOperator(KeysOperator):
    def work(self, store: "Store", context: Context) -> str:
        from keste.workflows.train.steps import train

        return train(store, *self.keys)


class EvaluateOperator(KeysOperator):
    def work(self, store: "Store", context: Context) -> str:
        from keste.workflows.train.steps import predict

        return predict(store, *self.keys)


class VerdictOperator(KeysOperator):
    operator_extra_links = (EvaluationLink(),)

    def work(self, store: "Store", context: Context) -> str:
        """Returns the question for a person, where there is one."""
        from keste.workflows.train.steps import report

        plan, model, predicted = self.keys
        obstacle = report(store, plan, model, predicted, Settings.from_environment().judge)
        if obstacle or not training_form(context)["approval"]:
            return ""
        return f"Model `{model}` beats the serving one. This run's **Evaluation** tab has the report."


class PromoteOperator(KeysOperator):
    def work(self, store: "Store", context: Context) -> bool:
        from keste.workflows.train.steps import promote_if_earned

        answer = context["ti"].xcom_pull(task_ids="approval")
        by = answer["responded_by_user"]["name"] if answer else f"the run {context['run_id']}"
        return promote_if_earned(store, self.keys[0], by)
