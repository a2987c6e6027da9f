"""A tiny random Qwen3.5, and a stand-in for a server that says what a test tells it to."""

import asyncio
from contextlib import contextmanager

import pytest
from aiohttp import web

from keste.settings import ServerSettings
from keste.training.presets import SMOKE_MODEL
from tests.site import Site

_TINY = {
    "num_hidden_layers": 4, "hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2,
    "num_key_value_heads": 1, "head_dim": 16, "linear_num_key_heads": 2, "linear_num_value_heads": 4,
    "linear_key_head_dim": 8, "linear_value_head_dim": 8, "initializer_range": 0.3,
}  # fmt: skip


@pytest.fixture(scope="session")
def tiny_qwen(tmp_path_factory):
    """Three layers of Gated DeltaNet and one of full attention, saved with a vision tower, as the real one is."""
    import torch
    from transformers import AutoTokenizer, Qwen3_5Config, Qwen3_5ForConditionalGeneration

    folder, tokenizer = tmp_path_factory.mktemp("qwen"), AutoTokenizer.from_pretrained(SMOKE_MODEL)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    text = _TINY | {"vocab_size": len(tokenizer), "eos_token_id": tokenizer.eos_token_id}
    vision = {"depth": 1, "hidden_size": 8, "intermediate_size": 8, "num_heads": 2, "out_hidden_size": 32}
    Qwen3_5ForConditionalGeneration(Qwen3_5Config(text_config=text, vision_config=vision)).save_pretrained(folder)
    return str(folder)


@contextmanager
def mock_generator(write, monkeypatch=None):
    """`write` takes a request, and gives a text, a list of them, or a response. `…` ends a text that was cut off.

    Yields the settings and the requests, each with how many were under way when it came.
    """
    requests, under_way = [], []

    async def complete(request):
        under_way.append(request)
        requests.append(asked := await request.json() | {"under way": len(under_way)})
        await asyncio.sleep(0.01)
        under_way.remove(request)
        if isinstance(said := write(asked), web.Response):
            return said
        choices = [
            {"message": {"content": text.rstrip("…")}, "finish_reason": "length" if text.endswith("…") else "stop"}
            for text in ([said] * asked.get("n", 1) if isinstance(said, str) else said)
        ]
        return web.json_response({"choices": choices})

    with Site().serving() as server:
        server.overrides["/v1/chat/completions"] = complete
        if monkeypatch:
            monkeypatch.setenv("KESTE_GENERATOR_URL", f"{server.url}/v1")
            monkeypatch.setenv("KESTE_GENERATOR_MODEL", "writer")
        yield ServerSettings(f"{server.url}/v1", "writer", "secret-key", concurrency=3), requests
