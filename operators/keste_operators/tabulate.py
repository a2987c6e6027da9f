"""The steps of `keste_tabulate`."""

from typing import TYPE_CHECKING, Any

from airflow.sdk import Context

from keste_operators.base import KesteOperator

if TYPE_CHECKING:
    from keste.store.store import Store


class PreprocessOperator(KesteOperator):
    def work(self, store: "Store", context: Context) -> list[list[str]]:
        from keste.workflows.serving import serving_recipe
        from keste.workflows.tabulate import preprocess

        form = context["params"]
        shards = preprocess(store, serving_recipe(store), context["run_id"], form["shard_size"], form["most_old"])
        return list(map(list, shards))


class ExtractOperator(KesteOperator):
    def __init__(self, *, shard: list[str], **options: Any) -> None:
        super().__init__(**options)
        self.shard = shard

    def work(self, store: "Store", context: Context) -> dict[str, int]:
        from keste.workflows.serving import serving_recipe
        from keste.workflows.tabulate import extract_shard

        first, last = self.shard
        return extract_shard(store, serving_recipe(store), (first, last))


class CheckFactsOperator(KesteOperator):
    def work(self, store: "Store", context: Context) -> int:
        from keste.workflows.tabulate import check_drafts

        return check_drafts(store, context["run_id"])


class PublishOperator(KesteOperator):
    template_fields = ("held",)

    def __init__(self, *, held: Any, **options: Any) -> None:
        super().__init__(**options)
        self.held = held

    def work(self, store: "Store", context: Context) -> dict[str, int]:
        from keste.workflows.tabulate import publish

        return publish(store, int(self.held or 0))


class DigestOperator(KesteOperator):
    def work(self, store: "Store", context: Context) -> list[str]:
        from keste.workflows.digest import write_digests

        return write_digests(store)
