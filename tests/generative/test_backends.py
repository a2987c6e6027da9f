import re
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import httpx
import pytest
import torch
from aiohttp import web

from keste.errors import ModelError
from keste.extraction.generative import prompts
from keste.extraction.generative.backends import Completion, Request
from keste.extraction.generative.backends.local import LocalBackend
from keste.extraction.generative.backends.server import ServerBackend
from keste.extraction.generative.schema import load_schema
from keste.extraction.generative.setup import Generator
from keste.settings import ServerSettings
from keste.training.presets import SMOKE_MODEL
from tests.language_models import mock_generator
from tests.programs import ROOT, free_ports, wait_for

TEXTS = ("Name a colour.", "What is the capital of France? Say it in one short sentence, please.", "Count to five.")
GREEDY = [Request((("user", text),), max_tokens=10) for text in TEXTS]


def answers(backend, requests):
    found = dict(backend.complete(requests))
    return [found[request] for request in requests]


@pytest.mark.parametrize("name", ["tiny Qwen3.5", "google/flan-t5-small"])
def test_a_batch_gives_what_generate_gives_one_by_one(name, tiny_qwen):
    backend = LocalBackend.load(Generator(tiny_qwen if " " in name else name))
    for request, (found,) in zip(GREEDY, answers(backend, GREEDY), strict=True):
        prompt = torch.tensor([backend._tokens.prompt(request)])
        (tokens,) = backend._model.generate(prompt, max_new_tokens=10, do_sample=False).tolist()
        assert found.text == backend._tokens.text(tokens[prompt.shape[1] * (" " in name) :])


def test_samples_differ_and_are_the_same_in_any_batch(tiny_qwen):
    backend, requests = (
        LocalBackend.load(Generator(tiny_qwen)),
        [replace(r, samples=5, temperature=0.2) for r in GREEDY],
    )
    together = answers(backend, requests)
    assert len(set(together[0])) > 1
    assert together[0][:2] == answers(backend, [replace(requests[0], samples=2)])[0]


def test_even_a_random_model_keeps_to_the_grammar(tiny_qwen):
    schema = load_schema(ROOT / "benchmarks/schemas/restaurants.toml")
    pattern = prompts.grammar(schema, "static").replace("{1,200}", "{1,9}")
    (found,) = answers(LocalBackend.load(Generator(tiny_qwen)), [Request((("user", "Go"),), 5, 1.0, 200, pattern)])
    assert all(re.fullmatch(pattern, each.text) and not each.is_cut for each in found)


def test_a_prompt_past_the_context_is_cut_and_not_shortened(tiny_qwen):
    backend = LocalBackend.load(Generator(tiny_qwen))
    assert answers(backend, [replace(GREEDY[0], max_tokens=10**6)]) == [[Completion("", is_cut=True)]]


def test_a_real_server_says_what_the_model_says_in_process(tmp_path):
    (port,) = free_ports(1)
    command = [Path(sys.executable).with_name("transformers"), "serve", SMOKE_MODEL, "--dtype", "float32"]
    with subprocess.Popen([*command, "--host", "127.0.0.1", "--port", str(port)]) as process:
        try:
            expected = answers(LocalBackend.load(Generator(SMOKE_MODEL)), GREEDY)
            wait_for(lambda: httpx.get(f"http://127.0.0.1:{port}/health").is_success, httpx.HTTPError)
            backend = ServerBackend(ServerSettings(f"http://127.0.0.1:{port}/v1", SMOKE_MODEL))
            assert answers(backend, GREEDY) == expected
            assert len(answers(backend, [replace(GREEDY[0], samples=3, temperature=0.7)])[0]) == 3
            with pytest.raises(ModelError, match="grammar = false"):
                answers(backend, [replace(GREEDY[0], grammar="a+")])
        finally:
            process.kill()


def test_requests_are_bounded_and_tried_again():
    busy = iter([429, 503])

    def write(_):
        status = next(busy, None)
        return web.Response(status=status, headers={"retry-after-ms": "1"}) if status else "ok"

    with mock_generator(write) as (settings, requests):
        found = answers(ServerBackend(settings), [Request((("user", str(number)),)) for number in range(20)])
    assert (found, len(requests)) == ([[Completion("ok")]] * 20, 22)
    assert max(request["under way"] for request in requests) == settings.concurrency


@pytest.mark.parametrize(
    ("status", "body", "cause"),
    [
        (401, "wrong key secret-key", "check KESTE_GENERATOR_API_KEY"),
        (404, "no model writer for secret-key", "HTTP 404"),
        (500, "down", "HTTP 500"),
        (200, "<html>Welcome</html>", "no chat completion"),
    ],
)
def test_a_failure_names_its_cause_and_loses_no_other_answer(status, body, cause):
    def write(request):
        is_last = request["messages"][0]["content"] == TEXTS[-1]
        return web.Response(status=status, text=body, headers={"retry-after-ms": "1"}) if is_last else "ok"

    done = []
    with mock_generator(write) as (settings, _), pytest.raises(ModelError, match=cause) as error:
        done.extend(ServerBackend(settings).complete(GREEDY))
    assert (len(done), "secret-key" in str(error.value)) == (2, False)


def test_a_prompt_that_the_server_finds_too_long_is_cut():
    with mock_generator(lambda _: web.Response(status=400, text="This model's maximum context length is 9")) as (s, _):
        assert answers(ServerBackend(s), GREEDY[:1]) == [[Completion("", is_cut=True)]]


def test_an_adapter_that_the_server_ignores_is_an_error():
    with mock_generator(lambda _: "the same") as (settings, _), pytest.raises(ModelError, match="ignores the adapter"):
        ServerBackend(settings, "keste-1")
    with mock_generator(lambda request: request["model"]) as (settings, _):
        assert answers(ServerBackend(settings, "keste-1"), GREEDY[:1]) == [[Completion("keste-1")]]
