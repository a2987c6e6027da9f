import re
import stat

import pytest

from keste.errors import InputError
from keste.launch.secrets import write_secrets
from tests.compose import read_compose
from tests.programs import ROOT


@pytest.fixture(scope="module")
def env_file(tmp_path_factory):
    write_secrets(path := tmp_path_factory.mktemp("compose") / ".env")
    return path


@pytest.fixture(scope="module")
def services(env_file):
    return read_compose(env_file)["services"]


def test_every_service_keeps_the_policy(services):
    broken = [
        (name, rule)
        for name, service in services.items()
        for rule, is_kept in {
            "pinned": re.search(r":v?\d+\.\d+", service["image"]),
            "no root": service["user"] not in ("0", "root"),
            "checked": "healthcheck" in service or service["restart"] == "no",
            "named volumes": all(volume["type"] == "volume" for volume in service["volumes"]),
        }.items()
        if not is_kept
    ]
    assert broken == []


def test_only_the_ui_is_published_and_on_loopback(services):
    published = [(name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", ())]
    assert published == [("api-server", "127.0.0.1")]


def test_it_does_not_start_without_secrets(tmp_path):
    (tmp_path / "empty").touch()
    with pytest.raises(ValueError, match="run make secrets"):
        read_compose(tmp_path / "empty")


def test_secrets_are_new_private_and_never_replaced(env_file, tmp_path):
    write_secrets(other := tmp_path / ".env")
    assert not set(env_file.read_text().splitlines()) & set(other.read_text().splitlines())
    assert stat.S_IMODE(other.stat().st_mode) == 0o600
    with pytest.raises(InputError, match="there already"):
        write_secrets(other)


def test_no_secret_can_reach_the_image(services):
    first, *others = [line for line in (ROOT / ".dockerignore").read_text().splitlines() if not line.startswith("#")]
    assert first == "*"
    assert not [line for line in others if line.startswith("!") and (ROOT / ".env").match(line[1:])]
    assert not any(service.get("build", {}).get("args") for service in services.values())
