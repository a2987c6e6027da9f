"""One name for each place, so that facts compare across articles."""

import re
from itertools import dropwhile

from keste.kazakh import lexicon
from keste.kazakh.forms import dictionary_form, stem
from keste.kazakh.terms import words_of

_PLACES = lexicon.load("places")
_RANKS = {"облыс": "облысы", "аудан": "ауданы", "қала": "қаласы", "ауыл": "ауылы"}
_SHORT_RANKS = {"обл": "облысы", "ауд": "ауданы", "қ": "қаласы"}
_RANK_OF_STEM = {stem(word): rank for root, rank in _RANKS.items() for word in (root, rank)} | _SHORT_RANKS
_Key = tuple[str, ...]


def _key(name: str) -> _Key:
    return tuple(stem(part) for word in words_of(dictionary_form(name)) for part in word.split("-") if part.isalpha())


def _index(kind: str, *, with_own_name: bool = True) -> dict[_Key, str]:
    return {_key(each): name for name, others in _PLACES[kind].items() for each in [name] * with_own_name + others}


_REGIONS, _CITIES = _index("regions"), _index("cities")
_ALONE = (
    _index("countries")
    | _CITIES
    | {key: f"{name} облысы" for key, name in _index("short_regions", with_own_name=False).items()}
)
PLACE_STEMS = frozenset(key[0] for key in (*_ALONE, *_REGIONS) if len(key) == 1)


def place_name(phrase: str) -> str | None:
    """`Атырау облысында` and `Атырау обл.` are `Атырау облысы`, and `Нұр-Сұлтан қаласы` is `Астана`.

    Of a region and its district, it is the district. None for an organisation, a list of places, or one that is not
    known and has no word of rank.
    """
    words = words_of(re.sub(r"\.?(?: (?:бойынша|аумағы\w*|көлемі\w*))?$", "", phrase))
    ranks = [_RANK_OF_STEM.get(stem(word)) if word.islower() else None for word in words]
    if not (rank := ranks[-1] if len(words) > 1 else None):
        return _ALONE.get(_key(" ".join(words))) if all(word[0].isalpha() for word in words) else None
    start = max((at + 1 for at, earlier in enumerate(ranks[:-1]) if earlier), default=0)
    own = list(dropwhile(lambda word: not word[0].isupper(), words[start:-1]))
    name = " ".join(own) if all(word[0].isupper() for word in own) else ""
    if rank == "қаласы" and name:
        return _CITIES.get(_key(name), name)
    return f"{_REGIONS.get(_key(name), name) if rank == 'облысы' else name} {rank}" if name else None
