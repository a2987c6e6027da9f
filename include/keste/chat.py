"""A client for an OpenAI-compatible server."""

import re

import openai

from keste.errors import InputError
from keste.settings import ServerSettings


def open_client(settings: ServerSettings, variables: str, seconds: float) -> openai.OpenAI:
    """It retries with backoff. `variables` is how the names of the settings start."""
    if not settings.model:
        raise InputError(f"{variables}_URL is set, so {variables}_MODEL must be too")
    if not re.fullmatch(r"https?://(?:[\w.-]+|\[[\w:]+\])(?::\d{1,5})?(?:/[!-~]*)?", settings.url):
        raise InputError(f"{variables}_URL must be an address such as http://localhost:8000/v1")
    # With no key of its own the client would send OPENAI_API_KEY, to whatever server this is.
    return openai.OpenAI(base_url=settings.url, api_key=settings.api_key or "none", max_retries=4, timeout=seconds)
