"""The steps of `keste_crawl`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from airflow.sdk import Context
from airflow.sdk.exceptions import AirflowSkipException

from keste.batching import MOST_SHARDS
from keste.settings import Settings
from keste_operators.base import KesteOperator

if TYPE_CHECKING:
    from keste.store.store import Store
    from keste.workflows.crawl.run import CrawlRun


def _runs(store: "Store", context: Context, names: Sequence[str]) -> list["CrawlRun"]:
    from keste.workflows.crawl.run import CrawlRun, choose_sources

    settings = Settings.from_environment()
    return [
        CrawlRun(store, source, context["run_id"], settings.contact) for source in choose_sources(settings, list(names))
    ]


class ChooseSourcesOperator(KesteOperator):
    def work(self, store: "Store", context: Context) -> list[str]:
        from keste.workflows.crawl.run import choose_sources
        from keste.workflows.crawl.window import Backfill

        form = context["params"]
        Backfill.from_form(form["start"], form["end"])
        # A nightly run that fell back on the demo would look like a good night.
        is_by_hand = context["dag_run"].run_type == "manual"
        return [
            s.name for s in choose_sources(Settings.from_environment(), form["sources"] or [], may_use_demo=is_by_hand)
        ]


class SourceOperator(KesteOperator):
    """A step for one source, or for one shard of its pages."""

    def __init__(self, *, source: str, shard: Sequence[str] = (), **options: Any) -> None:
        super().__init__(**options)
        self.source, self.shard = source, shard

    def work(self, store: "Store", context: Context) -> object:
        return self.crawl(_runs(store, context, [self.source])[0], context)

    def crawl(self, run: "CrawlRun", context: Context) -> object:
        raise NotImplementedError


class DiscoverOperator(SourceOperator):
    def crawl(self, run: "CrawlRun", context: Context) -> int:
        from keste.workflows.crawl.discover import discover_articles
        from keste.workflows.crawl.window import Backfill

        return discover_articles(run, Backfill.from_form(context["params"]["start"], context["params"]["end"]))


class FetchOperator(SourceOperator):
    def crawl(self, run: "CrawlRun", context: Context) -> dict[str, int]:
        from keste.workflows.crawl.fetch import fetch_pages

        return dict(fetch_pages(run, self.shard))


class ParseOperator(SourceOperator):
    def crawl(self, run: "CrawlRun", context: Context) -> dict[str, int]:
        from keste.workflows.crawl.parse import parse_pages

        return dict(parse_pages(run, self.shard))


class GateOperator(SourceOperator):
    def crawl(self, run: "CrawlRun", context: Context) -> int:
        from keste.workflows.crawl.gate import gate_articles

        return gate_articles(run)


class SourcesOperator(KesteOperator):
    """A step for all the run's sources."""

    template_fields = ("sources",)

    def __init__(self, *, sources: Any, **options: Any) -> None:
        super().__init__(**options)
        self.sources = sources


class PlanShardsOperator(SourcesOperator):
    def work(self, store: "Store", context: Context) -> list[dict[str, object]]:
        from keste.workflows.crawl.shards import plan_shards

        runs, size = _runs(store, context, self.sources), context["params"]["shard_size"]
        return [
            {"source": run.source.name, "shard": list(shard)}
            for run in runs
            for shard in plan_shards(run, size, MOST_SHARDS // len(runs))
        ]


class AnnounceOperator(SourcesOperator):
    """Its outlet starts `keste_tabulate`, so it skips itself on a night that stored nothing."""

    def work(self, store: "Store", context: Context) -> int:
        from keste.workflows.crawl.verdict import count_stored

        if stored := count_stored(_runs(store, context, self.sources)):
            return stored
        raise AirflowSkipException("no new or edited article")


class VerdictOperator(SourcesOperator):
    def work(self, store: "Store", context: Context) -> None:
        from keste.workflows.crawl.verdict import pass_verdict

        pass_verdict(_runs(store, context, self.sources))
