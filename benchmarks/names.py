"""The shipped linker's F1 on persons, organisations and places, by exact span and kind."""

from benchmarks import shared_file
from keste.batching import batched
from keste.extraction.document import Document
from keste.extraction.linker.config import BUNDLED
from keste.extraction.linker.linker import Linker
from keste.training.iob import read_iob
from keste.types.fact import ENTITY_KINDS


def main():
    linker, labelled, found = Linker(BUNDLED), set(), set()
    for batch in batched(enumerate(read_iob(shared_file("kaznerd/dev.iob2"))), 40):
        for (at, text), linked in zip(
            batch, linker.link([Document(text) for _, text in batch], whole=True), strict=True
        ):
            labelled |= {(at, name) for name in text.entities}
            found |= {(at, name) for name in linked.entities}
    for kinds in (*([kind] for kind in ENTITY_KINDS), ENTITY_KINDS):
        right, given = ({each for each in names if each[1].kind in kinds} for names in (labelled, found))
        print(f"{', '.join(kinds)}: F1 {2 * len(right & given) / (len(right) + len(given)):.3f} on {len(right)} names")


if __name__ == "__main__":
    main()
