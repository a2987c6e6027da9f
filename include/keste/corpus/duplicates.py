"""MinHash signatures, for telling that two articles are nearly the same text.

Signatures are stored. A change to any constant here needs a migration that makes them again.
"""

import re
import zlib
from hashlib import blake2b

import numpy as np
from datasketch import MinHash

SIMILAR = 0.6  # The share of three-word runs that two near-duplicates have in common.
_BANDS, _BAND_SIZE = 20, 4  # A pair at 0.6 meets in some band 94% of the time, and one at 0.8 all but always.
_EMPTY = MinHash(_BANDS * _BAND_SIZE, seed=1, hashfunc=zlib.crc32, scheme="affine32")


def signature_of(text: str) -> bytes:
    """Digits count as words, so two reports on one pattern differ by their figures."""
    words = re.findall(r"\w+", text.lower())
    hashed = _EMPTY.copy()
    hashed.update_batch([" ".join(words[at : at + 3]).encode() for at in range(max(1, len(words) - 2))])
    return bytes(hashed.hashvalues.astype("<u4").tobytes())


def bands_of(signature: bytes) -> list[int]:
    """Numbers of which near-duplicates share at least one, so that no article is compared with all the others."""
    size = len(signature) // _BANDS
    digests = (
        blake2b(bytes([at]) + signature[at * size : (at + 1) * size], digest_size=8).digest() for at in range(_BANDS)
    )
    return [int.from_bytes(digest, signed=True) for digest in digests]


def similarity(one: bytes, other: bytes) -> float:
    return float((np.frombuffer(one, "<u4") == np.frombuffer(other, "<u4")).mean())
