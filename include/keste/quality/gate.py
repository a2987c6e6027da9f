"""Run expectations on rows."""

from collections.abc import Mapping, Sequence

import great_expectations as gx
import pandas as pd
from great_expectations.data_context.types.base import (
    DataContextConfig,
    InMemoryStoreBackendDefaults,
    ProgressBarsConfig,
)
from great_expectations.expectations.expectation import Expectation

from keste.errors import QualityError
from keste.types.check import Check


def run_gate(rows: Sequence[Mapping[str, object]], rules: Mapping[str, Expectation]) -> list[Check]:
    """`rules` are expectations on column values, each under the words for breaking it."""
    if not rows:
        return []
    config = DataContextConfig(
        store_backend_defaults=InMemoryStoreBackendDefaults(),
        progress_bars=ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    context = gx.get_context(project_config=config, mode="ephemeral")
    frames = (
        context.data_sources.add_pandas("keste").add_dataframe_asset("rows").add_batch_definition_whole_dataframe("all")
    )
    batch = frames.get_batch({"dataframe": pd.DataFrame(rows)})
    suite = gx.ExpectationSuite("gate", [rule.copy(update={"description": words}) for words, rule in rules.items()])
    checks = {}
    for outcome in batch.validate(suite, result_format="COMPLETE").results:
        words = str(outcome.expectation.description)
        if "unexpected_index_list" not in outcome.result:  # Great Expectations reports its own errors as results.
            raise QualityError(f"the check for '{words}' could not be run: {outcome.exception_info}")
        checks[words] = Check(words, len(rows), tuple(outcome.result["unexpected_index_list"]))
    return [checks[words] for words in rules]
