"""Score a file of predictions against a file of labels."""

import logging
from pathlib import Path

from keste.errors import InputError
from keste.evaluation.report import Summary
from keste.evaluation.summary import Judged, score_system, summarise
from keste.extraction.generative.schema import NEWS, Schema
from keste.formats.examples import read_examples, read_predictions
from keste.settings import Settings
from keste.types.example import Example, Prediction

log = logging.getLogger(__name__)


def evaluate_files(
    gold: str | Path, predicted: str | Path, settings: Settings, schema: Schema = NEWS
) -> tuple[Summary, Judged]:
    """The store is opened only to keep a judge's answers."""
    examples = read_examples(gold, schema)
    predictions, judged = _in_order(examples, read_predictions(predicted)), Judged()
    if settings.judge:
        from keste.store.store import open_store
        from keste.workflows.judging import judge_all

        with open_store(settings) as store:
            judged = judge_all(store, settings.judge, examples, predictions)
    return summarise(score_system(examples, predictions), judged), judged


def _in_order(examples: list[Example], predictions: list[Prediction]) -> list[Prediction]:
    """By id or, where the predictions have none, by position. A record with no prediction is an empty answer."""
    if not any(prediction.id for prediction in predictions):
        if len(predictions) != len(examples):
            raise InputError(
                f"the predictions have no ids, and there are {len(predictions)} for {len(examples)} labels"
            )
        return predictions
    by_id = {prediction.id: prediction for prediction in predictions}
    missing = [example.article.id for example in examples if example.article.id not in by_id]
    if len(missing) == len(examples):
        raise InputError("no prediction has the id of a labelled article, so the two files cannot be paired")
    if missing:
        log.warning(
            "%d labelled articles have no prediction, and count as empty answers. The first is %s.",
            len(missing),
            missing[0],
        )
    if unlabelled := len(by_id) + len(missing) - len(examples):
        log.warning("%d predictions have no labelled article, and are not scored.", unlabelled)
    return [by_id.get(example.article.id, Prediction(example.article.id)) for example in examples]
