"""Commands that look after a store or a deployment."""

import argparse
from datetime import timedelta
from pathlib import Path

from keste.cli.common import Commands, add_command, count


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "backup", backup)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a new folder, or an earlier backup")

    parser = add_command(commands, "restore", restore)
    parser.add_argument("folder", type=Path, metavar="FOLDER", help="a backup, or the KESTE_HOME of an embedded store")

    parser = add_command(commands, "clean", clean)
    parser.add_argument(
        "--keep-pages", type=_days, metavar="DAYS", help="how long to keep raw pages; default: for ever"
    )
    parser.add_argument("--grace", type=_days, default=timedelta(30), metavar="DAYS", help="for orphans; default: 30")
    parser.add_argument("--dry-run", action="store_true", help="only say what would go")

    add_command(commands, "secrets", secrets)


def backup(options: argparse.Namespace) -> int:
    """copy the whole store to a folder, while it is in use"""
    from keste.store.store import open_store
    from keste.workflows.backup import back_up

    with open_store() as store:
        print(f"Backed up to {options.folder}, with {back_up(store, options.folder)} new objects.")
    return 0


def restore(options: argparse.Namespace) -> int:
    """fill an empty store from a backup, or from an embedded store"""
    from keste.store.store import open_store
    from keste.workflows import backup as workflow

    with open_store() as store:
        print(f"Restored from {options.folder}, with {workflow.restore(store, options.folder)} objects.")
    return 0


def clean(options: argparse.Namespace) -> int:
    """delete the objects that nothing needs, and old raw pages"""
    from keste.store.store import open_store
    from keste.workflows import cleaning

    with open_store() as store:
        done = cleaning.clean(store, options.keep_pages, options.grace, is_trial=options.dry_run)
    verb = "Would delete" if options.dry_run else "Deleted"
    print(f"{verb} {done.objects} objects, of {done.bytes / 2**20:.1f} MiB. Raw pages past their time: {done.pages}.")
    return 0


def secrets(_: argparse.Namespace) -> int:
    """write new secrets for docker-compose.yaml to .env"""
    from keste.launch.secrets import write_secrets

    write_secrets(Path(".env"))
    print("The secrets are in .env. KESTE_PASSWORDS there has the logins of admin, editor and viewer.")
    return 0


def _days(text: str) -> timedelta:
    return timedelta(min(count(text), 36_500))
