"""From a crawl to a promotion verdict, under a real scheduler and in a real Chromium."""

import json
import time

import httpx
from playwright.sync_api import expect

from tests.programs import wait_for

SELECT = """(text, words) => {
  const node = [...text.childNodes].map((each) => each.firstChild ?? each).find((each) => each.data.includes(words));
  getSelection().setBaseAndExtent(node, node.data.indexOf(words), node, node.data.indexOf(words) + words.length);
}"""


def wait_for_run(airflow, dag_id, run_type):
    ended = wait_for(
        lambda: [r for r in airflow.runs(dag_id) if r["run_type"] == run_type and r["state"] in ("success", "failed")],
        seconds=300,
    )
    assert ended[0]["state"] == "success"
    return ended[0]["dag_run_id"]


def test_the_loop(airflow, page):
    with airflow.client() as client:
        assert wait_for(lambda: client.get("/api/v2/dags/keste_crawl").raise_for_status(), httpx.HTTPError).json()[
            "is_paused"
        ]
    crawl = airflow.keste("run", "keste_crawl")
    assert (crawl.returncode, "stored 40 new" in crawl.stderr) == (0, True), crawl.stderr
    wait_for_run(airflow, "keste_tabulate", "asset_triggered")
    assert "demo: 40 articles (40 distinct), 40 tabulated" in airflow.keste("status").stdout

    with airflow.client() as client:
        form = {"source": "demo", "size": 12, "train": True, "preset": "smoke"}
        started = client.post("/api/v2/dags/keste_label/dagRuns", json={"logical_date": None, "conf": form})
        audit = f"/api/v2/dags/keste_label/dagRuns/{started.json()['dag_run_id']}/taskInstances/audit"
        wait_for(lambda: client.get(audit).json().get("state") == "awaiting_input", seconds=300)
        asked_at = time.monotonic()
        words = correct_and_audit(airflow, page)
        assert f'"subject": [{{"text": "{words}"' in airflow.keste("export", "--source", "demo").stdout
        time.sleep(max(0, asked_at + 3 - time.monotonic()))  # Airflow fails a task that is answered at once.
        client.patch(f"{audit}/-1/hitlDetails", json={"chosen_options": ["The audit is done"]}).raise_for_status()

    run = wait_for_run(airflow, "keste_train", "asset_triggered")
    (dataset,) = (
        d
        for d in map(json.loads, airflow.keste("datasets", "list", "--format", "jsonl").stdout.splitlines())
        if d["card"]
    )
    assert (dataset["card"]["splits"]["audit"], dataset["card"]["audit"][0]["items"]) == (1, 1)
    assert any(origin.endswith("reviewed in full") for origin in dataset["card"]["origins"])
    model = json.loads(airflow.keste("models", "list", "--format", "jsonl").stdout)
    assert (model["dataset"], model["verdict"], model["serving"]) == (
        dataset["name"],
        "too few articles to tell",
        False,
    )

    page.goto(f"{airflow.url}/dags/keste_train/runs/{run}/plugin/keste-evaluation")
    frame = page.frame_locator("iframe")
    expect(frame.locator(".verdict strong")).to_have_text("Too few articles to tell")
    frame.get_by_role("link", name="Rate tables").click()
    expect(frame.locator("input:focus")).to_have_count(1)
    page.keyboard.type("543345")
    page.keyboard.press("Enter")
    expect(frame.locator("input:checked")).to_have_count(0)
    page.goto(f"{airflow.url}/dags/keste_train/runs/{run}/plugin/keste-evaluation")
    expect(frame.locator("#people")).to_contain_text("Journalistic Value of 0.750")
    frame.get_by_role("link", name="Models").click()
    expect(frame.locator("details")).to_contain_text("it is from a smoke run")
    expect(frame.locator("polyline")).to_have_count(1)


def correct_and_audit(airflow, page):
    """Returns the words that it made a fact's subject."""
    airflow.log_in(page, "/plugin/keste-review")
    frame = page.frame_locator("iframe")
    frame.locator("#queue a").first.click()
    first, second = (frame.locator("#rows tr[data-at]").nth(at) for at in (0, 1))
    expect(first).to_contain_class("current")
    words = frame.locator(".text").inner_text().split()[-1][:-1]
    frame.locator(".text").evaluate(SELECT, words)
    page.keyboard.type("sjr")
    expect(second).to_contain_text("rejected")
    expect(first).to_contain_text("changed")
    frame.locator("[name=header]").first.fill("Жаңа атау")
    page.keyboard.press("Tab")
    expect(frame.locator("#history")).to_contain_text("→ Жаңа атау")
    page.keyboard.type("draw")  # They would be commands if the save had taken the focus away.
    page.keyboard.press("Enter")
    expect(frame.locator("#history")).to_contain_text("→ draw")
    heading = frame.locator("h2").inner_text()
    page.keyboard.press("d")
    expect(frame.locator("h2")).not_to_have_text(heading)

    frame.get_by_role("link", name="Review", exact=True).click()
    frame.get_by_role("link", name="Rate the next one").click()
    item = frame.locator("#rating").get_attribute("data-item")
    address = page.frames[1].url
    expect(frame.locator("input:focus")).to_have_count(1)
    page.keyboard.type("ar")
    page.keyboard.press("Enter")
    expect(frame.locator(".empty")).to_contain_text("Nothing here waits")
    rating = {"item": item, "scores": {"static": {"accepted": 1}, "dynamic": {"accepted": 1}}}
    with airflow.client("editor") as editor:
        editor.post(address, json=rating, headers={"X-Keste": "1"}).raise_for_status()
    return words
