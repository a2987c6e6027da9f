"""The analyst's pages, in a real Airflow and a real Chromium."""

import json
import re

import httpx
import openpyxl
import pytest
from playwright.sync_api import expect

from keste import sample
from keste.formats.jsonl import to_json
from keste.training.written_questions import held_out_questions
from tests.builders import ROAD
from tests.programs import ROOT

SCRIPT = "<script>parent.document.title='run'</script>"
ROUTES = [
    re.sub(r"{extension}", "csv", path).replace("{key}", "0")
    for file in (ROOT / "plugins/keste_ui/pages").glob("*.py")
    for path in re.findall(r'@router\.\w+\("(.+?)"', file.read_text("utf-8"))
]


@pytest.fixture(scope="module")
def evaluated(airflow, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    text = f"{SCRIPT} 📈\r\nТаразда мектептерге 300 компьютер берілді. {ROAD}"
    article = {
        "id": "marked-up",
        "title": SCRIPT,
        "text": text,
        "published": "2024-05-06",
        "url": f"{airflow.url}/api/v2/version",
    }
    (folder / "article.json").write_text(json.dumps(article))
    (folder / "few.jsonl").write_text("\n".join(sample.PATH.read_text("utf-8").splitlines()[:4]), "utf-8")
    (folder / "asked.jsonl").write_text("\n".join(map(to_json, held_out_questions()[:6])), "utf-8")
    for command in (
        ["datasets", "import", folder / "asked.jsonl"],
        ["ingest", folder / "article.json"],
        ["run", "keste_tabulate"],
        ["datasets", "import", folder / "few.jsonl"],
        ["run", "keste_evaluate", "--conf", '{"benchmark": "few", "ablations": false}'],
    ):
        assert airflow.keste(*command).returncode == 0
    return airflow


def test_every_route_needs_a_login(airflow):
    assert len(ROUTES) >= 6
    assert {httpx.get(f"{airflow.url}/keste{route}", timeout=60).status_code for route in ROUTES} == {401}
    assert {httpx.get(f"{airflow.url}/keste/{route}").status_code for route in ("docs", "openapi.json")} == {404}


def test_every_page_answers_and_loads_nothing_from_elsewhere(airflow):
    with airflow.client() as client:
        for route in ROUTES:
            answer = client.get(f"/keste{route}")
            assert answer.status_code == (404 if route.endswith("/0") else 200)
            assert route.endswith("csv") or "default-src 'none'" in answer.headers["Content-Security-Policy"]
        assert "cannot be read" in client.get("/keste/facts?since=never").text


def test_the_task_links_to_the_report_and_logs_its_summary(evaluated):
    (run,) = evaluated.runs("keste_evaluate")
    task = f"/api/v2/dags/keste_evaluate/dagRuns/{run['dag_run_id']}/taskInstances/report"
    with evaluated.client() as client:
        assert (
            client.get(f"{task}/links").json()["extra_links"]["Evaluation report"].endswith("/plugin/keste-evaluation")
        )
        assert "First evaluation" in client.get(f"{task}/logs/1").text


def test_an_analyst_goes_from_a_run_to_a_cells_source(evaluated, page):
    page.emulate_media(color_scheme="dark")
    evaluated.log_in(page, f"/dags/keste_evaluate/runs/{evaluated.runs('keste_evaluate')[0]['dag_run_id']}")
    page.get_by_role("link", name="Evaluation", exact=True).click()
    frame = page.frame_locator("iframe")
    expect(frame.locator(".verdict strong")).to_have_text("First evaluation")
    expect(frame.locator("#measures")).to_contain_text("not measured: no judge is set")
    expect(frame.locator("html")).to_have_class("dark")
    with page.expect_download() as report:
        frame.get_by_text("Download the report").click()
    assert "First evaluation" in report.value.path().read_text("utf-8")

    frame.get_by_role("link", name="Facts", exact=True).click()
    frame.locator("[name=search]").fill("компьютерлердің")
    frame.get_by_role("button", name="Search").click()
    expect(frame.locator("#facts tbody tr")).to_have_count(1)
    with page.expect_download() as export:
        frame.get_by_role("link", name="Excel").click()
    with export.value.path().open("rb") as file:
        assert dict(zip(*openpyxl.load_workbook(file).active.values, strict=True))["number"] == 300

    frame.locator("#facts a").click()
    expect(frame.locator("h2")).to_have_text(SCRIPT)
    frame.locator("td", has_text="2,5 млрд теңге").first.hover()
    expect(frame.locator(".text .lit")).to_have_text("2,5 млрд теңге")
    expect(frame.locator(".text")).to_contain_text(SCRIPT)
    assert page.title() != "run"
    with page.context.expect_page() as original:
        frame.get_by_role("link", name="Original").click()
    original.value.wait_for_url("**/version")

    frame.locator("tr", has_text="2,5 млрд теңге").first.get_by_role("link", name="Edit").click()
    expect(frame.locator("#rows .current")).to_contain_text("2,5 млрд теңге")
    page.keyboard.press("/")
    expect(frame.locator(".text")).to_be_focused()
    for key in ["ArrowLeft", "Shift+Control+ArrowLeft", "s"]:
        page.keyboard.press(key)
    expect(frame.locator("#rows .current td").nth(2)).to_have_text("Жөндеу")
    assert page.title() != "run"


def test_an_analyst_reads_the_digest_and_a_summary_and_asks(evaluated, page):
    evaluated.log_in(page, "/plugin/keste-digest")
    frame = page.frame_locator("iframe")
    frame.locator("[name=day]").fill("2024-05-06")
    frame.get_by_role("button", name="Show").click()
    frame.locator("li", has_text="2,5 млрд теңге").get_by_role("link").click()

    frame.locator(".summary span", has_text="2,5 млрд теңге").first.hover()
    expect(frame.locator("td.lit")).to_have_text("2,5 млрд теңге")
    for about in ("this article's tables", "all the facts"):
        frame.get_by_label(f"Ask {about}").fill("Сколько компьютеров получили школы Тараза?")
        frame.get_by_role("button", name="Ask").click()
        expect(frame.locator("#answer strong")).to_contain_text("300")
        expect(frame.locator("#answer")).to_contain_text("Таразда мектептерге 300 компьютер берілді.")
        frame.get_by_role("link", name="Facts", exact=True).click()
    assert page.title() != "run"


def test_a_report_on_questions(evaluated):
    assert evaluated.keste("run", "keste_evaluate", "--conf", '{"benchmark": "asked"}').returncode == 0
    with evaluated.client() as client:
        run = evaluated.runs("keste_evaluate")[-1]["dag_run_id"]
        assert "By type of question" in client.get("/keste/evaluation", params={"run": run}).text
        assert "Exact match" in client.get("/keste/evaluations").text


def test_only_an_editor_changes_things_and_only_from_our_pages(evaluated):
    def status(client, route, **headers):
        return client.post(
            f"/keste{route}", json={"seen": "", "edits": [{"action": "done"}]}, headers=headers
        ).status_code

    with (
        evaluated.client("viewer") as viewer,
        evaluated.client("editor") as editor,
        httpx.Client(base_url=evaluated.url) as nobody,
    ):
        review = re.search(r"/articles(/\w+)", viewer.get("/keste/facts").text).expand(r"/review\1")
        assert "need permission" in viewer.get(f"/keste{review}").text
        for route in (review, "/rate"):
            assert [status(client, route, **{"X-Keste": "1"}) for client in (nobody, viewer)] == [401, 403]
            assert (
                status(editor, route)
                == status(editor, route, **{"X-Keste": "1", "Sec-Fetch-Site": "cross-site"})
                == 403
            )
        assert status(editor, review, **{"X-Keste": "1"}) == 409
