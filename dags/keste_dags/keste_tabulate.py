"""### Turn stored articles into published facts and tables

Runs when a crawl brings articles. After `keste ingest`, trigger it by hand. A rerun is always safe: each task asks the
database what is not yet done.

| If this fails | It means | Do this |
|---|---|---|
| `preprocess` | The store cannot be reached. | Check the `keste_database` Connection or `KESTE_DATABASE_URL`. |
| `extract` | A model cannot be downloaded, or the object store cannot be written. | Mend what the log names and run again. Finished articles are kept. |
| `quality_gate` | A stored extraction cannot be read. | Check the object store. |
| `publish` | Some articles' facts failed the gate. All others are published. | `keste status` names them. It is a fault in the model or in Keste. |
| `digest` | The object store cannot be written. The facts are published, and the Digest page shows them. | Mend the cause and run again. |

An article that fails its own gate is quarantined with the reason, and does not fail the run.
"""

from airflow.sdk import DAG, Param

from keste_operators.assets import ARTICLES, FACTS
from keste_operators.base import DEFAULT_ARGS, extract_slots
from keste_operators.tabulate import (
    CheckFactsOperator,
    DigestOperator,
    ExtractOperator,
    PreprocessOperator,
    PublishOperator,
)

with DAG(
    "keste_tabulate",
    description="Turn stored articles into published facts and tables",
    doc_md=__doc__,
    schedule=[ARTICLES],
    is_paused_upon_creation=False,
    max_active_runs=1,
    default_args=DEFAULT_ARGS,
    tags={"keste"},
    params={
        "shard_size": Param(250, type="integer", minimum=1, title="Articles in one extraction task"),
        "most_old": Param(
            5000,
            type=["integer", "null"],
            minimum=0,
            title="Old articles to extract again",
            description="After a promotion or an upgrade, the newest first. Empty means all of them.",
        ),
    },
) as dag:
    preprocess = PreprocessOperator(task_id="preprocess")
    extract = ExtractOperator.partial(task_id="extract", max_active_tis_per_dag=extract_slots()).expand(
        shard=preprocess.output
    )
    # With nothing to extract, drafts that a killed run left behind must still go through.
    quality_gate = CheckFactsOperator(task_id="quality_gate", trigger_rule="none_failed")
    extract >> quality_gate
    PublishOperator(task_id="publish", held=quality_gate.output, outlets=[FACTS]) >> DigestOperator(task_id="digest")
