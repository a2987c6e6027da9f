"""The training process. CUDA does not survive a worker's fork, so each run has a process of its own.

It is given a folder, and never sees the store or its secrets. It tells its parent what happens in lines of JSON.
"""

import json
import sys
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from keste.archives import pack
from keste.errors import KesteError
from keste.formats.jsonl import to_json
from keste.training.job import JOB, Job
from keste.training.loop import Watch
from keste.training.presets import SMOKE_EXAMPLES
from keste.training.process import EVENT, Workspace
from keste.types.curves import Curves


def main(workspace: Workspace) -> int:
    numbers = count()

    def saved() -> None:
        archive = workspace.root / f"checkpoint-{next(numbers)}.tar"
        archive.write_bytes(pack(workspace.checkpoints))
        _say(checkpoint=str(archive))

    job = JOB.validate_json(workspace.job.read_bytes())
    trainers = {"linker": _linker, "reader": _reader, "static": _adapter, "dynamic": _adapter}
    train = trainers.get(job.settings.target, _from_pairs)
    try:
        curves = train(job, workspace, Watch(lambda message: _say(progress=message), workspace.checkpoints, saved))
    except KesteError as error:
        _say(error=str(error))
        return 1
    workspace.curves.write_text(to_json(curves))
    return 0


def _linker(job: Job, workspace: Workspace, watch: Watch) -> Curves:
    from keste.extraction.linker.config import LinkerConfig
    from keste.training.linker import LinkerRecipe, retrain_linker, train_linker

    settings, articles = job.settings, [example.article for example in job.training]
    if settings.start:
        return retrain_linker(workspace.start, articles, job.rehearsed, workspace.model, settings.schedule, watch)
    recipe = LinkerRecipe(LinkerConfig(settings.base_model, settings.revision or "main"), adapter=settings.schedule)
    head = replace(recipe.head, epochs=min(recipe.head.epochs, settings.schedule.epochs))
    return train_linker(articles, [], workspace.model, replace(recipe, head=head), watch)


def _adapter(job: Job, workspace: Workspace, watch: Watch) -> Curves:
    from keste.extraction.generative.setup import AdapterCard, Generator
    from keste.training.generative import GenerativeRecipe, train_adapter
    from keste.training.pairs import make_pairs

    settings, regime = job.settings, job.settings.target
    assert regime in ("static", "dynamic")
    assert settings.lora
    base = Generator(settings.base_model, settings.revision)
    training, validation = (make_pairs(each, job.schema, regime) for each in (job.training, job.validation))
    if settings.preset == "smoke":
        training, validation = islice(training, SMOKE_EXAMPLES), islice(validation, 1)
    recipe = GenerativeRecipe(base, settings.schedule, settings.lora, settings.processes)
    curves = train_adapter(training, validation, workspace.model, recipe, watch)
    card = AdapterCard(base_model=base.base_model, revision=base.revision, regime=regime, table_schema=job.schema)
    card.save(workspace.model)
    return curves


def _reader(job: Job, workspace: Workspace, watch: Watch) -> Curves:
    from keste.ask.reader.config import ReaderConfig
    from keste.training.reader import ReaderRecipe, train_reader

    settings = job.settings
    config = ReaderConfig(settings.base_model, settings.revision or "main")
    recipe = ReaderRecipe(config, adapter=settings.schedule, methods=settings.methods)
    recipe = replace(recipe, head=replace(recipe.head, epochs=0)) if settings.start else recipe
    return train_reader(job.questions, workspace.model, recipe, watch, workspace.start if settings.start else None)


def _from_pairs(job: Job, workspace: Workspace, watch: Watch) -> Curves:
    from keste.extraction.generative.setup import Generator, TaskCard
    from keste.training.generative import GenerativeRecipe, train_adapter

    settings = job.settings
    assert settings.lora
    base = Generator(settings.base_model, settings.revision)
    recipe = GenerativeRecipe(base, settings.schedule, settings.lora, settings.processes)
    curves = train_adapter(job.pairs, job.validation_pairs, workspace.model, recipe, watch)
    TaskCard(base_model=base.base_model, revision=base.revision, target=settings.target).save(workspace.model)
    return curves


def _say(**event: str) -> None:
    """If the parent has died, this fails, and so ends the training too."""
    print(EVENT + json.dumps(event), flush=True)


if __name__ == "__main__":
    sys.exit(main(Workspace(Path(sys.argv[1]))))
