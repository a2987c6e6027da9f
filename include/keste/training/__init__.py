"""Training the models."""

from pathlib import Path

# Model-written and model-labelled articles on the subjects that the real training articles are short of.
WRITTEN_ARTICLES = sorted((Path(__file__).parent / "written").glob("*.jsonl"))
