"""Any OpenAI-compatible server. vLLM is the one for production."""

import logging
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

import openai
from openai.types.chat import ChatCompletion

from keste.chat import open_client
from keste.errors import ModelError
from keste.extraction.generative.backends import NO_ROOM, Completion, Request
from keste.settings import ServerSettings

log = logging.getLogger(__name__)

_TOO_LONG = re.compile(r"context[ _](?:length|size|window)|max_model_len|too long", re.IGNORECASE)
_PROBE = Request((("user", "Биыл 5 мектеп салынды."),), max_tokens=24)
_SEED = 42


class ServerBackend:
    def __init__(self, settings: ServerSettings, adapter: str | None = None) -> None:
        self._client, self._settings = open_client(settings, "KESTE_GENERATOR", seconds=900), settings
        self._model = adapter or settings.model
        # Qwen thinks unless it is told not to, and then loops on extraction.
        self._options: dict[str, Any] = {"chat_template_kwargs": {"enable_thinking": False}}
        if adapter:
            self._check_adapter(adapter)

    def complete(self, requests: Sequence[Request]) -> Iterator[tuple[Request, list[Completion]]]:
        """After a failure no new request starts, but the answers that are on their way are still given."""
        failure = None
        with ThreadPoolExecutor(self._settings.concurrency) as pool:
            asked = {pool.submit(self._samples, request): request for request in requests}
            try:
                for future in as_completed(asked):
                    if not future.cancelled() and not future.exception():
                        yield asked[future], future.result()
                    elif not failure:
                        failure = future.exception()
                        for other in asked:
                            other.cancel()
            finally:
                pool.shutdown(cancel_futures=True)
        if failure:
            raise failure

    def _samples(self, request: Request) -> list[Completion]:
        """vLLM gives all the samples in one call. Some servers give one, whatever they are asked for."""
        found: list[Completion] = []
        while len(found) < request.samples:
            if not (answer := self._ask(request, self._model, n=request.samples - len(found), seed=_SEED + len(found))):
                return [NO_ROOM] * request.samples
            found += [Completion(each.message.content or "", each.finish_reason == "length") for each in answer.choices]
        return found[: request.samples]

    def _ask(self, request: Request, model: str, **options: Any) -> ChatCompletion | None:
        """None where the prompt is too long for the model."""
        extra = self._options | ({"structured_outputs": {"regex": request.grammar}} if request.grammar else {})
        options |= {"messages": request.chat, "temperature": request.temperature, "max_tokens": request.max_tokens}
        try:
            answer = self._client.chat.completions.create(model=model, extra_body=extra, **options)
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            if _TOO_LONG.search(error.response.text):
                log.warning(
                    "The server's context cannot hold a passage with an answer of %d tokens.", request.max_tokens
                )
                return None
            if "chat_template_kwargs" in extra and "chat_template_kwargs" in error.response.text:
                self._options = {}
                return self._ask(request, model, **options)
            if request.grammar and "structured_outputs" in error.response.text:
                raise ModelError("this server cannot hold answers to a grammar: set `grammar = false`") from None
            raise self._refusal(error, model) from None
        except openai.APIStatusError as error:
            raise self._refusal(error, model) from None
        except (openai.OpenAIError, ValueError) as error:
            raise ModelError(f"the generator's server cannot be reached or understood: {error}") from None
        if not isinstance(answer, ChatCompletion) or not answer.choices or not all(c.message for c in answer.choices):
            raise ModelError("the generator's server gave no chat completion: does KESTE_GENERATOR_URL end in /v1?")
        return answer

    def _refusal(self, error: openai.APIStatusError, model: str) -> ModelError:
        # The text of a refused login may quote the key, whole or in part.
        detail = "check KESTE_GENERATOR_API_KEY" if error.status_code in (401, 403) else error.response.text
        hidden = (detail.replace(self._settings.api_key, "***") if self._settings.api_key else detail)[:300]
        return ModelError(f"the generator's server answered HTTP {error.status_code} for the model {model}: {hidden}")

    def _check_adapter(self, adapter: str) -> None:
        """vLLM can load an adapter and then ignore it (vllm issue 48019)."""
        answers = (self._ask(_PROBE, model, logprobs=True) for model in (adapter, self._settings.model))
        adapted, base = (
            answer and (answer.choices[0].message.content, answer.choices[0].logprobs) for answer in answers
        )
        if adapted == base:
            raise ModelError(
                f"the server answers for {adapter} exactly as for {self._settings.model}: it ignores the adapter."
                " Serve the folder that `keste models export --vllm` writes"
            )
