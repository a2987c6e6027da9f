"""Write the labels with their text into a folder: `python -m benchmarks.labels FOLDER`."""

import json
import sys
from pathlib import Path

from benchmarks.labels import labelled

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)
for name in ("articles", "held-out", "sentences"):
    lines = (json.dumps(article, ensure_ascii=False) + "\n" for article in labelled(name))
    (folder / f"{name}.jsonl").write_text("".join(lines), encoding="utf-8")
