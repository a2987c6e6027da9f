"""Turn pip's installation report into requirements.txt."""

import json
import sys

packages = (package["metadata"] for package in json.load(sys.stdin)["install"])
# A local label, as in torch's 2.13.0+cpu, would tie the pin to one build.
pins = [
    f"{p['name'].lower().replace('_', '-')}=={p['version'].partition('+')[0]}" for p in packages if p["name"] != "keste"
]
print("# Made from pyproject.toml by `make requirements`.", *sorted(pins), sep="\n")
