"""### Label stored articles, and freeze them as a dataset

Text-Tuple-Table in three steps, each of which can be inspected under **Browse → Review**. The log of `sample` says how
many answers a language model will be asked for. Corrections that reviewers have made go over the teacher's labels.
A new run with the same form takes up the same batch, and freezes it again with any new corrections.

| If this fails | It means | Do this |
|---|---|---|
| `sample` | No article fits the form, or a teacher is not set up. | Mend what the log names. |
| `extract_tuples` | The teacher cannot be loaded or reached, or another model has been promoted. | Mend the cause and run again. Finished articles are kept. |
| `audit` waits | It is meant to. | Answer it under Required Actions. |
| `freeze` | The gate found a leak between the splits or into a benchmark. Nothing was frozen. | Run again. If it stays, it is a fault in Keste. |
| any other task | The store cannot be reached. | Mend the cause and run again. |
"""

from airflow.sdk import DAG, Param

from keste_operators.assets import DATASETS
from keste_operators.base import DEFAULT_ARGS, extract_slots
from keste_operators.forms import TRAINING_FIELDS
from keste_operators.label import (
    AnnounceOperator,
    ChooseAuditOperator,
    FreezeOperator,
    PlanShardsOperator,
    SampleOperator,
    StepOperator,
)
from keste_operators.people import AuditOperator

with DAG(
    "keste_label",
    description="Label stored articles, and freeze them as a dataset",
    doc_md=__doc__,
    schedule=None,
    is_paused_upon_creation=False,
    max_active_runs=1,
    default_args=DEFAULT_ARGS,
    tags={"keste"},
    params={
        "size": Param(
            2000,
            type="integer",
            minimum=0,
            title="Articles to draw",
            description="Corrected ones always come in as well.",
        ),
        "teacher": Param(
            "extractive",
            enum=["extractive", "generative", "both"],
            title="Teacher",
            description="With both, their disagreements go to review.",
        ),
        "least_sure": Param(False, type="boolean", title="Prefer the articles that the linker is least sure of"),
        "source": Param(None, type=["string", "null"], title="Source", description="Empty means all of your own."),
        "since": Param(None, type=["string", "null"], format="date", title="Published from"),
        "until": Param(None, type=["string", "null"], format="date", title="Published to"),
        "audit": Param(True, type="boolean", title="Wait for an audit"),
        "audit_size": Param(
            100, type="integer", minimum=1, title="Articles to audit", description="At most a tenth of the labels."
        ),
        "shard_size": Param(250, type="integer", minimum=1, title="Articles in one task"),
        "train": Param(
            False, type="boolean", title="Start keste_train on the dataset", description="With the fields below."
        ),
        **TRAINING_FIELDS,
    },
) as dag:
    batch = SampleOperator(task_id="sample").output
    shards = PlanShardsOperator(task_id="plan_shards", keys=[batch]).output
    tuples, groups, tables = (
        StepOperator.partial(task_id=step, max_active_tis_per_dag=extract_slots()).expand_kwargs(shards)
        for step in ("extract_tuples", "integrate_tuples", "lay_out_tables")
    )
    # A batch that is labelled already has no shards, and must still be frozen.
    choose_audit = ChooseAuditOperator(task_id="choose_audit", keys=[batch], trigger_rule="none_failed")
    freeze = FreezeOperator(task_id="freeze", keys=[batch])
    tuples >> groups >> tables >> choose_audit
    AuditOperator(task_id="audit", body=choose_audit.output) >> freeze
    AnnounceOperator(task_id="announce", keys=[freeze.output], outlets=[DATASETS])
