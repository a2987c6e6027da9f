"""Commands on the registry of models."""

import argparse
import getpass
import sys
from pathlib import Path

from keste.cli.common import Commands, add_command


def add_commands(commands: Commands) -> None:
    models = commands.add_parser("models", help="list, promote and roll back trained models")
    actions = models.add_subparsers(required=True, metavar="ACTION")
    add_command(actions, "list", list_models).add_argument("--format", choices=("text", "jsonl"), default="text")
    parser = add_command(actions, "promote", promote)
    parser.add_argument("model", metavar="ID")
    parser.add_argument("--force", action="store_true", help="even if no evaluation has shown it to be better")
    parser = add_command(actions, "rollback", rollback)
    parser.add_argument("slot", nargs="?", metavar="SLOT", help="such as linker or static/news; default: the only one")
    add_command(actions, "import", import_model).add_argument("folder", type=Path, metavar="FOLDER")
    parser = add_command(actions, "export", export_model)
    parser.add_argument("model", metavar="ID")
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new or empty one")
    parser.add_argument("--vllm", action="store_true", help="name the weights as vLLM needs them")


def list_models(options: argparse.Namespace) -> int:
    """list the registered models, the latest first"""
    from keste.formats.jsonl import to_json
    from keste.store.models import find_models, serving_ids
    from keste.store.store import open_store

    with open_store() as store, store.database.reading() as connection:
        found, serving = find_models(connection), serving_ids(connection).values()
    for model in found:
        if options.format == "jsonl":
            print(to_json(vars(model) | {"serving": model.id in serving}))
        else:
            state = "serving" if model.id in serving else model.bar or model.obstacle or "it has earned promotion"
            scores = "".join(
                f"{name} {(model.scores or {})[name]:.3f}  "
                for name in ("coverage", "accuracy", "em", "chrf")
                if name in (model.scores or {})
            )
            print(f"{model.id}  {model.slot}  {model.made_at:%Y-%m-%d}  {model.dataset or 'imported'}  {scores}{state}")
    if not found:
        print("None has been trained. The bundled linker serves.", file=sys.stderr)
    return 0


def promote(options: argparse.Namespace) -> int:
    """make a model the serving one"""
    from keste.store.store import open_store
    from keste.workflows import registry

    with open_store() as store:
        model = registry.promote(store, options.model, getpass.getuser(), force=options.force)
    print(f"{model.id} serves as {model.slot}.")
    return 0


def rollback(options: argparse.Namespace) -> int:
    """undo the last promotion"""
    from keste.store.models import default_of
    from keste.store.store import open_store
    from keste.workflows.registry import roll_back

    with open_store() as store:
        slot, earlier = roll_back(store, options.slot, getpass.getuser())
    print(f"{earlier or default_of(slot).capitalize()} serves as {slot} again.")
    return 0


def import_model(options: argparse.Namespace) -> int:
    """register a model that Keste trained elsewhere"""
    from keste.store.store import open_store
    from keste.workflows import registry

    with open_store() as store:
        model = registry.import_model(store, options.folder)
    print(f"Registered {model.id} as a candidate for {model.slot}.")
    return 0


def export_model(options: argparse.Namespace) -> int:
    """write a model's files to a folder"""
    from keste.store.store import open_store
    from keste.workflows import registry

    with open_store() as store:
        model = registry.export_model(store, options.model, options.folder, for_vllm=options.vllm)
    print(f"Serve it with: --enable-lora --lora-modules keste-{model.id}={options.folder}" if options.vllm else "Done.")
    return 0
