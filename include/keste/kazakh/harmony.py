"""Vowel harmony."""

_BACK, _FRONT = "аоұыяю", "әеөүіэ"
VOWELS = _BACK + _FRONT
VOICELESS = "пфкқтсшщхцчбвгд"
_FRONTED = str.maketrans("аықғ", "еікг")


def in_harmony(word: str, ending: str) -> str:
    """The word with the ending, which is given in its back form."""
    last = next((letter for letter in reversed(word.lower()) if letter in VOWELS), "и")
    return word + (ending if last in _BACK else ending.translate(_FRONTED))
