"""The command that tries a site."""

import argparse

from keste.cli.common import Commands, add_command
from keste.settings import Settings


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "crawl", crawl)
    parser.add_argument("--check", action="store_true", required=True, help="to crawl for real: keste run keste_crawl")
    parser.add_argument("--source", action="append", default=[], help="default: the enabled ones")


def crawl(options: argparse.Namespace) -> int:
    """with --check, try each route and one article against the real site, and store nothing"""
    from keste.workflows.crawl.check import check_source
    from keste.workflows.crawl.run import choose_sources

    settings, status = Settings.from_environment(), 0
    for source in choose_sources(settings, options.source):
        print(f"{source.name} ({source.home})", flush=True)
        check = check_source(source, settings.contact)
        for name, works, detail in check.findings:
            print(f"  {'ok' if works else 'FAILED':6}  {name}: {''.join(filter(str.isprintable, detail))}")
        print("  It can be crawled." if check.can_crawl else "  It cannot be crawled as it is declared.")
        status |= not check.can_crawl
    return status
