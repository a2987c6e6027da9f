"""### Retrain a model, and promote it if it is better

The run's **Evaluation** tab compares the new model with the serving one, and **Browse → Models** shows the registry.
A run that ends without a promotion is a success: its last task's log says why. Left as it is, the form retrains the
linker on the bundled sample, which never changes the serving model.

| If this fails | It means | Do this |
|---|---|---|
| `find_worker` waits | No worker listens on the `gpu` queue, or the model needs a GPU and a CPU worker listens there. | Start the worker that its log asks for. |
| `check` waits | The pool `keste_gpu` is missing, or another training holds it. | Add the pool, with one slot. |
| `check` | The data cannot be used, or the model does not fit this worker. Nothing large has been downloaded for it. | Mend what the log names. |
| `train` | The process was killed, or ran out of memory. | Nothing: a retry, or a new run with the same form, resumes from the last checkpoint. |
| `evaluate`, `verdict` | A model cannot be loaded, or the store cannot be reached. | Mend the cause and clear the task. The model is kept. |
| `promote` | Another model was promoted meanwhile. | Run again, to compare with that one. |
"""

from airflow.sdk import DAG, Param

from keste_operators.assets import DATASETS
from keste_operators.base import DEFAULT_ARGS, GPU
from keste_operators.forms import TABLE_FIELDS, TRAINING_FIELDS
from keste_operators.people import PromotionApproval
from keste_operators.train import CheckOperator, EvaluateOperator, PromoteOperator, TrainOperator, VerdictOperator
from keste_operators.workers import WorkerSensor

with DAG(
    "keste_train",
    description="Retrain a model, and promote it if it is better",
    doc_md=__doc__,
    schedule=[DATASETS],
    is_paused_upon_creation=False,
    max_active_runs=1,
    default_args=DEFAULT_ARGS,
    tags={"keste"},
    params={
        "dataset": Param("sample", type="string", title="Dataset", description="`keste datasets list` names them."),
        **TRAINING_FIELDS,
        **TABLE_FIELDS,
    },
) as dag:
    plan = (WorkerSensor(task_id="find_worker") >> CheckOperator(task_id="check", **GPU)).output
    model = TrainOperator(task_id="train", keys=[plan], **GPU).output
    predicted = EvaluateOperator(task_id="evaluate", keys=[plan, model], **GPU).output
    verdict = VerdictOperator(task_id="verdict", keys=[plan, model, predicted])
    PromotionApproval(task_id="approval", body=verdict.output) >> PromoteOperator(task_id="promote", keys=[model])
