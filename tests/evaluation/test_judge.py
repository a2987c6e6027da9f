import json
from dataclasses import replace

from keste.types.article import LabelledArticle
from keste.types.example import Example, Prediction
from keste.types.table import Table
from keste.workflows.judging import judge_all
from tests.builders import ROAD
from tests.judge import mock_judge

STATIC, DYNAMIC = Table("static", None, ("Сала",), (("Көлік",),)), Table("dynamic", "Жол", ("Сома",), (("5",),))
EXAMPLES = [Example(LabelledArticle(ROAD * 200 + str(at))) for at in range(4)]
PREDICTIONS = [Prediction("", tables=(STATIC, DYNAMIC))] * 3 + [Prediction("", tables=(STATIC,))]


def test_the_judge_follows_the_paper_and_is_asked_nothing_twice(store, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "for-another-server")
    with mock_judge(lambda markdown: 5 if "Сома" in markdown else 2) as (settings, requests):
        first, again = (judge_all(store, settings, EXAMPLES, PREDICTIONS) for _ in range(2))
    assert first == again
    assert first.values == [{"static": 0.25, "dynamic": 1}] * 3 + [{"static": 0.25, "dynamic": 0}]
    assert len(requests) == 4 * 3
    assert {(each["temperature"], each["response_format"]["type"], each["key"]) for each in requests} == {
        (0.2, "json_schema", "Bearer none")
    }
    questions = [json.loads(each["messages"][1]["content"]) for each in requests]
    assert {question["article"] for question in questions} == {example.article.text for example in EXAMPLES}
    assert {"Сома" in q["candidates"]["A"] for q in questions if len(q["candidates"]) == 2} == {True, False}


def test_a_failing_judge_gives_no_value_and_says_why(store):
    with mock_judge(lambda _: 11) as (settings, _):
        out_of_range = judge_all(store, settings, EXAMPLES, PREDICTIONS)
        missing = judge_all(store, replace(settings, url=settings.url + "/wrong"), EXAMPLES, PREDICTIONS)
    assert (out_of_range.values, out_of_range.has_failed, "JSON schema" in out_of_range.unjudged) == ([], True, True)
    assert missing.unjudged == "the judge answered HTTP 404"
