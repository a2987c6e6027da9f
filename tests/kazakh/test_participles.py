import pytest

from keste.kazakh.participles import participle


@pytest.mark.parametrize(
    ("verb", "expected"),
    [
        ("салынды", "салынған"),
        ("бөлінді", "бөлінген"),
        ("өсті", "өскен"),
        ("тапсырылып", "тапсырылған"),
        ("іске қосылады", "іске қосылатын"),
        ("салынбақ", "салынатын"),
        ("жөнделуде", "жөнделіп жатқан"),
        ("салынып жатыр", "салынып жатқан"),
    ],
)
def test_a_verb_keeps_its_tense(verb, expected):
    assert participle(verb) == expected


@pytest.mark.parametrize("word", ["құрады", "тұрады", "қауіпті", "салынбады"])
def test_a_form_in_doubt_is_left_alone(word):
    assert participle(word) is None
