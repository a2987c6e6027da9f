"""How well each word of a question matches each word of a table."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from keste.ask.reader.layers import FAST, SLOW, Paced
from keste.ask.words import MATCHES

KINDS = 3  # of match, which it finds for itself
_SPACES, _SPACE = 2, 64


class Matcher(nn.Module):
    """By spelling, by the encoder's vectors, and in spaces of its own, where `died` can come to match `өлім`."""

    def __init__(self, size: int, spelt_size: int) -> None:
        super().__init__()
        self.emphasis = nn.Parameter(torch.ones(size))
        self.shared, self.asking = (Paced(spelt_size, _SPACES * _SPACE, SLOW) for _ in range(2))
        for weights in (self.shared.bias, *self.asking.parameters()):  # At first a word matches itself.
            nn.init.zeros_(weights)
        self.kinds = nn.Sequential(Paced(MATCHES + 3 + _SPACES, 16, FAST), nn.GELU(), Paced(16, KINDS, FAST))

    def forward(self, vectors: tuple[Tensor, Tensor], spelt: tuple[Tensor, Tensor], spellings: Tensor) -> Tensor:
        """Each pair has the questions' words first. The result is by their word, the table's word, and kind."""
        cosines = _cosines(*((each * self.emphasis)[:, None] for each in vectors))
        asked, words = self.shared(spelt[0]) + self.asking(spelt[0]), self.shared(spelt[1])
        signs = [
            cosines - 1.5,
            cosines - cosines.amax(1, keepdim=True),
            cosines - cosines.mean(1, keepdim=True),
            _cosines(asked.view(-1, _SPACES, _SPACE), words.view(-1, _SPACES, _SPACE)),
            3.0 * spellings.to(cosines),
        ]
        return torch.sigmoid(self.kinds(torch.cat(signs, -1)))


def _cosines(asked: Tensor, words: Tensor) -> Tensor:
    """In each space, stretched to about the size of the other inputs."""
    return 4 * torch.einsum("asd,wsd->aws", functional.normalize(asked, dim=-1), functional.normalize(words, dim=-1))
