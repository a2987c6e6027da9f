"""### Crawl the news every night

Set `KESTE_CONTACT`, try `keste crawl --check`, then unpause this DAG. Trigger it with dates for a backfill. A rerun is
always safe, and takes up where the last run stopped. Good articles are stored and tabulated even when the run fails.

| If this fails | It means | Do this |
|---|---|---|
| `choose_sources` | `KESTE_CONTACT` is not set, or a source is misdeclared. | Mend what the log names. |
| `verdict`: not answering | The site or the network is down. | Nothing, if it passes: the next run catches up. |
| `verdict`: challenge page | The site's protection stops the crawler. | Ask its owner to let the User-Agent through. |
| `verdict`: no route covers | Articles from that stretch may be missing. | `keste crawl --check` shows which routes broke. |
| `verdict`: markup has changed | Pages fit no known layout. | Add a layout to the source. Stored pages are parsed again. |
| any other task | The store cannot be reached, or the task was killed. | Mend the cause and run again. |
"""

from airflow.sdk import DAG, CronTriggerTimetable, Param

from keste_operators.assets import ARTICLES
from keste_operators.base import DEFAULT_ARGS
from keste_operators.crawl import (
    AnnounceOperator,
    ChooseSourcesOperator,
    DiscoverOperator,
    FetchOperator,
    GateOperator,
    ParseOperator,
    PlanShardsOperator,
    VerdictOperator,
)

with DAG(
    "keste_crawl",
    description="Crawl the news every night",
    doc_md=__doc__,
    schedule=CronTriggerTimetable("30 2 * * *", timezone="Asia/Almaty"),
    catchup=False,
    is_paused_upon_creation=True,
    max_active_runs=1,
    default_args=DEFAULT_ARGS,
    tags={"keste"},
    params={
        "sources": Param(
            [],
            type=["array", "null"],
            items={"type": "string"},
            title="Sources",
            description="One a line. Empty means the enabled ones, or the demo newspaper (demo) until KESTE_CONTACT is set.",
        ),
        "start": Param(None, type=["string", "null"], format="date", title="Backfill: first day"),
        "end": Param(None, type=["string", "null"], format="date", title="Backfill: last day"),
        "shard_size": Param(2000, type="integer", minimum=1, title="Pages in one task"),
    },
) as dag:
    sources = ChooseSourcesOperator(task_id="choose_sources").output
    discover = DiscoverOperator.partial(task_id="discover").expand(source=sources)
    plan = PlanShardsOperator(task_id="plan_shards", sources=sources)
    fetch = FetchOperator.partial(task_id="fetch", max_active_tis_per_dag=2).expand_kwargs(plan.output)
    parse = ParseOperator.partial(task_id="parse").expand_kwargs(plan.output)
    # A night with nothing to fetch must be judged too.
    quality_gate = GateOperator.partial(task_id="quality_gate", trigger_rule="none_failed").expand(source=sources)
    discover >> plan
    fetch >> parse >> quality_gate
    quality_gate >> AnnounceOperator(task_id="announce", sources=sources, outlets=[ARTICLES])
    quality_gate >> VerdictOperator(task_id="verdict", sources=sources)
