"""Each of the paper's methods alone, at a small fixed budget: the small encoder, and about 2,000 questions."""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks.questions import development, scores
from keste.ask.reader.config import SMALL_ENCODER, ReaderConfig
from keste.ask.reader.reader import EncoderReader
from keste.extraction.pretrained import pinned_revision
from keste.training.loop import Watch
from keste.training.presets import METHODS, Schedule
from keste.training.reader import ReaderRecipe, train_reader
from keste.training.written_questions import held_out_questions, training_questions

config = ReaderConfig(SMALL_ENCODER, pinned_revision(SMALL_ENCODER), heads=1)
for method in sys.argv[1:] or ("none", *METHODS["reader"]):
    with tempfile.TemporaryDirectory() as folder:
        start, recipe = time.perf_counter(), ReaderRecipe(config, adapter=Schedule(1e-3, 3, 3), methods=(method,))
        train_reader(training_questions(2001), Path(folder), recipe, Watch(lambda _: None))
        seconds, reader = time.perf_counter() - start, EncoderReader(Path(folder))
        print(f"{method}, {seconds:.0f} s\n  held out: {scores(reader, held_out_questions())}")
        print(f"  development: {scores(reader, development())}", flush=True)
