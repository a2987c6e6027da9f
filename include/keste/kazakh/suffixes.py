"""Patterns for the endings of nouns and numerals. They ignore vowel harmony, as typists do."""

GENITIVE = "[ндт][ыі]ң"
DATIVE = "[ғгқк][ае]"
ABLATIVE = "[ндт][ае]н"
LOCATIVE = "[дт][ае](?:ғы|гі)?"
LIKE = "[дт][ае]й"

_CASE = f"{GENITIVE}|{DATIVE}|{ABLATIVE}|{LIKE}|{LOCATIVE}|[ндт][ыі]|[мбп]ен"
POSSESSED = f"с?[ыі](?:н(?:{LIKE}|{LOCATIVE}|[ае]н|[ыі]ң|[ае])?|мен)?"

INFLECTION = f"(?:{_CASE}|{POSSESSED})"
# Units also make adjectives: `5 пайыздық`, `екі айлық`.
ENDING = f"(?:[лдт][ыі][қк]|с[ыі]з|[лдт][ае]п|(?:[лдт][ае]р)?{INFLECTION})"
WORD_END = r"(?![^\W\d_])"
