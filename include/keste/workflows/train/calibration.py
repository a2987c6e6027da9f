"""Fit a linker's confidence to how often it is right on articles that it has not learned from."""

import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from sklearn.linear_model import LogisticRegression

from keste.batching import batched
from keste.evaluation.matching import pair_up
from keste.evaluation.statements import of_facts
from keste.extraction.document import Document
from keste.extraction.linker.linker import Linker
from keste.extraction.links import linked_fact
from keste.types.article import LabelledArticle

log = logging.getLogger(__name__)

_FEWEST_OF_EACH = 20  # right facts, and wrong ones


def calibrate(folder: Path, held_out: Sequence[LabelledArticle]) -> None:
    outcomes = list(_outcomes(Linker(folder), held_out)) if held_out else []
    right = sum(is_right for _, is_right in outcomes)
    if min(right, len(outcomes) - right) < _FEWEST_OF_EACH:
        log.info("Too few held-out facts to calibrate the confidence on, so its scale stays as it was.")
        return
    fitted = LogisticRegression().fit(*zip(*outcomes, strict=True))
    config = json.loads((folder / "linker.json").read_text())
    config["calibration"] = [round(float(weight), 4) for weight in (*fitted.intercept_, *fitted.coef_[0])]
    (folder / "linker.json").write_text(json.dumps(config, indent=2) + "\n")
    log.info("Calibrated the confidence on %d facts, of which %d were right.", len(outcomes), right)


def _outcomes(linker: Linker, articles: Sequence[LabelledArticle]) -> Iterator[tuple[tuple[float, ...], bool]]:
    for batch in batched(articles, 20):
        documents = list(map(Document, batch))
        for article, document, linked in zip(batch, documents, linker.link(documents), strict=True):
            links = {linked_fact(document, link): link for link in linked.links}
            gold, predicted = (of_facts(facts, article.published) for facts in (article.facts, links))
            for pair in pair_up(gold, predicted, article.unscored):
                assert pair.predicted.fact
                yield links[pair.predicted.fact].certainties, pair.right["fact"]
