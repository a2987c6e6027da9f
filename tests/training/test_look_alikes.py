import re

from keste.training.look_alikes import look_alike_questions


def test_a_generated_question_names_its_row_and_no_other_in_full():
    questions = [each for each in look_alike_questions(20) if each.lang == "kk"]
    assert {each.program.operation for each in questions} == {"cell", "none"}
    for question in questions:
        names = [row[0].split()[0].strip("«»") for row in question.table.rows]
        named = [at for at, name in enumerate(names) if re.match(f"{name}(|да|дегі|ның|та|ге) ", question.question)]
        assert named == [row for row, _ in question.program.cells]
