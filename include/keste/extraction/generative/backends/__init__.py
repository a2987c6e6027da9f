"""Where a language model runs: in this process, or behind an OpenAI-compatible server."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True)
class Request:
    """`grammar` is a regular expression for the whole answer. `about` names the text that the prompt quotes."""

    messages: tuple[tuple[str, str], ...]
    samples: int = 1
    temperature: float = 0.0
    max_tokens: int = 256
    grammar: str | None = None
    about: str | None = field(default=None, compare=False)

    @property
    def chat(self) -> list[dict[str, str]]:
        return [{"role": role, "content": content} for role, content in self.messages]


@dataclass(frozen=True)
class Completion:
    """An answer `is_cut` where it ran out of tokens, or its prompt did not fit the model."""

    text: str
    is_cut: bool = False


NO_ROOM = Completion("", is_cut=True)


class Backend(Protocol):
    def complete(self, requests: Sequence[Request]) -> Iterator[tuple[Request, list[Completion]]]:
        """Each request with its samples, as soon as it is done."""
