"""flan-t5-small on TaTA's English development tables, with blueprints and without, through `keste_train`'s steps."""

import os
import sys
import tempfile

from benchmarks.tata import tata
from keste.evaluation.text import report_lines
from keste.store.evaluations import find_evaluations
from keste.store.store import open_store
from keste.workflows.reports import load_report
from keste.workflows.table_tasks.datasets import register_items
from keste.workflows.table_tasks.tasks import DESCRIPTIONS
from keste.workflows.train import steps
from keste.workflows.train.check import check
from keste.workflows.train.plan import Form

with tempfile.TemporaryDirectory() as home:
    os.environ["KESTE_HOME"] = home
    with open_store() as store:
        register_items(store, "tata-test", DESCRIPTIONS, tata("test", "en"), "benchmark")
        register_items(store, "tata-dev", DESCRIPTIONS, tata("dev", "en"), "training")
        for method in sys.argv[1:] or ("none", "blueprints"):
            form = Form("describer", "tata-dev", "tata-test", base_model="google/flan-t5-small", methods=[method])
            model = steps.train(store, plan := check(store, method, form))
            steps.report(store, plan, model, steps.predict(store, plan, model), None)
            with store.database.reading() as connection:
                made = load_report(store, find_evaluations(connection, 1)[0])
            print(
                method, *report_lines(made), *(each.lines[0].predicted for each in made.analysis.worst[:5]), sep="\n  "
            )
