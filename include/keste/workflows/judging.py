"""Have a judge rate every record's tables."""

import logging
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from keste.errors import InputError, JudgeError
from keste.evaluation.scoring import gold_statements
from keste.evaluation.summary import Judged
from keste.settings import ServerSettings
from keste.store.cache import StoredCache
from keste.store.store import Store
from keste.types.example import Example, Prediction

log = logging.getLogger(__name__)


def judge_all(
    store: Store, settings: ServerSettings, examples: Sequence[Example], predictions: Sequence[Prediction]
) -> Judged:
    """All records or none: a mean over those that the judge happened to answer would mislead."""
    from keste.evaluation.judge import Judge

    regimes = sorted({table.regime for prediction in predictions for table in prediction.tables})
    if not regimes:
        return Judged(unjudged="there are no tables to judge")

    def rate(example: Example, prediction: Prediction) -> dict[str, float]:
        if not prediction.tables and not gold_statements(example):
            return {}
        return judge.rate(example.article.text, {r: [t for t in prediction.tables if t.regime == r] for r in regimes})

    values = []
    try:
        judge = Judge(settings, StoredCache(store.database))
        with ThreadPoolExecutor(settings.concurrency) as pool:
            for rated in pool.map(rate, examples, predictions):
                values.append(rated)
                if len(values) % 25 == 0:
                    log.info("Judged %d of %d articles.", len(values), len(examples))
    except (InputError, JudgeError) as error:
        return Judged(unjudged=str(error), has_failed=True)
    return Judged(values, None)
