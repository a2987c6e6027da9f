"""### How good are the tables, and has that changed?

Open the run's **Evaluation** tab for the report. `keste datasets import FILE` registers a benchmark of your own.
Predictions and the judge's answers are kept, so a rerun pays for nothing twice.

| If this fails | It means | Do this |
|---|---|---|
| `predict` | The benchmark is not registered, or a model cannot be loaded. | Mend what the log names. |
| `report` | The judge failed. The report is there, without Journalistic Value. | Check `KESTE_JUDGE_URL`, and run again. |
| any other task | The store cannot be reached. | Mend the cause and run again. |
"""

from airflow.sdk import DAG, Param

from keste_operators.base import DEFAULT_ARGS
from keste_operators.evaluate import JudgeOperator, PredictOperator, ReportOperator, ScoreOperator

with DAG(
    "keste_evaluate",
    description="How good are the tables, and has that changed?",
    doc_md=__doc__,
    schedule=None,
    is_paused_upon_creation=False,
    max_active_runs=1,
    default_args=DEFAULT_ARGS,
    tags={"keste"},
    params={
        "benchmark": Param(
            "sample",
            type="string",
            title="Benchmark",
            description="A registered dataset, `sample` or `sample-questions`.",
        ),
        "candidate": Param(
            None,
            type=["string", "null"],
            title="Candidate",
            description="The id of a registered model, or a folder on the worker, to compare with the serving model.",
        ),
        "engine": Param(
            None,
            type=["string", "null"],
            enum=[None, "extractive", "generative"],
            title="Engine",
            description="Empty means the one that tabulates. For questions, `generative` is the decoder reader.",
        ),
        "ablations": Param(
            True, type="boolean", title="Ablations", description="Five or six more passes over the benchmark."
        ),
    },
) as dag:
    predicted = PredictOperator(task_id="predict").output
    score = ScoreOperator(task_id="score", keys=[predicted])
    judge = JudgeOperator(task_id="judge", keys=[predicted])
    score >> judge
    ReportOperator(task_id="report", keys=[predicted, score.output, judge.output])
