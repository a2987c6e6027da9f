"""A back end behind a cache, so that a rerun pays for nothing twice. The model loads only for what is new."""

import logging
import time
from collections.abc import Sequence
from functools import cached_property

from pydantic import TypeAdapter

from keste.caching import Cache, digest
from keste.extraction.generative.backends import NO_ROOM, Backend, Completion, Request
from keste.extraction.generative.setup import Generator
from keste.settings import ServerSettings

log = logging.getLogger(__name__)

_COMPLETIONS = TypeAdapter(list[Completion])
_QUIET_SECONDS = 30


class CachedBackend:
    def __init__(self, generator: Generator, server: ServerSettings | None, cache: Cache | None) -> None:
        self._generator, self._server, self._cache = generator, server, cache

    def answer(self, requests: Sequence[Request]) -> list[list[Completion]]:
        known = {request: _COMPLETIONS.validate_json(kept) for request in requests if (kept := self._kept(request))}
        new, told = [request for request in dict.fromkeys(requests) if request not in known], time.monotonic()
        for done, (request, completions) in enumerate(self._backend.complete(new) if new else (), 1):
            known[request] = completions
            if self._cache and completions[0] != NO_ROOM:  # A larger context may be set up for the next run.
                self._cache.put(self._key(request), _COMPLETIONS.dump_json(completions).decode(), request.about)
            if time.monotonic() - told > _QUIET_SECONDS:
                log.info("The model has answered %d of %d passages.", done, len(new))
                told = time.monotonic()
        return [known[request] for request in requests]

    def has(self, request: Request) -> bool:
        return self._kept(request) is not None

    def _kept(self, request: Request) -> str | None:
        return self._cache.get(self._key(request)) if self._cache else None

    def _key(self, request: Request) -> str:
        asked = (request.messages, request.samples, request.temperature, request.max_tokens, request.grammar)
        return digest(self._identity, *asked)

    @cached_property
    def _identity(self) -> object:
        return self._generator.identity(), self._server and (self._server.url, self._server.model)

    @cached_property
    def _backend(self) -> Backend:
        if self._server:
            from keste.extraction.generative.backends.server import ServerBackend

            return ServerBackend(self._server, self._generator.served_as)
        from keste.extraction.generative.backends.local import LocalBackend

        return LocalBackend.load(self._generator)
