"""Answer a question on a table, in Kazakh, Russian or English."""

from keste.errors import InputError

LONGEST_QUESTION = 400


def check_question(question: str) -> None:
    if not any(map(str.isalnum, question)):
        raise InputError("the question is empty")
    if len(question) > LONGEST_QUESTION:
        raise InputError(f"the question is over the limit of {LONGEST_QUESTION} characters")
