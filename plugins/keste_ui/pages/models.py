"""The registries: models with their curves and promotions, and datasets with their cards."""

from fastapi import APIRouter, Request, Response

from keste.labeling.card import card_lines
from keste.store.datasets import list_datasets
from keste.store.models import LINKER, default_of, find_models, history_of, serving_ids
from keste_ui import charts
from keste_ui.rendering import page
from keste_ui.storage import OpenStore

router = APIRouter()


@router.get("/models")
def models(request: Request, store: OpenStore) -> Response:
    with store.database.reading() as connection:
        found, serving, datasets = find_models(connection), serving_ids(connection), list_datasets(connection)
        histories = {slot: history_of(connection, slot) for slot in sorted({LINKER, *(model.slot for model in found)})}
    return page(
        request,
        "models.html",
        models=found,
        serving=serving,
        default_of=default_of,
        histories=histories,
        curves={model.id: charts.curves(model.curves) for model in found if model.curves and model.curves["training"]},
        datasets=[(dataset, list(card_lines(dataset.card)) if dataset.card else []) for dataset in datasets],
    )
