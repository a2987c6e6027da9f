"""An article's label as it goes into a dataset: the teacher's, with the reviewers' decisions over it."""

from collections.abc import Sequence

from keste.extraction.document import Document
from keste.labeling.corrections import corrected, standing_decisions, with_facts
from keste.labeling.t3 import Integrated
from keste.types.article import Article, LabelledArticle
from keste.types.example import Example, Origin
from keste.types.fact import Span
from keste.types.review import Review, is_complete
from keste.types.table import Extraction


def labelled_example(
    article: Article, teacher: str, integrated: Integrated, label: Extraction, reviews: Sequence[Review]
) -> Example:
    """A figure that is still in dispute, or that a reviewer was unsure of, is taught neither way."""
    document, decisions = Document(article), standing_decisions(reviews)

    def is_decided(place: Span) -> bool:
        return any(decision.place.overlaps(place) for decision in decisions)

    doubted = [dispute.place for dispute in integrated.disputes if not is_decided(dispute.place)]
    doubted += [decision.place for decision in decisions if decision.action == "unsure"]
    reviewed = corrected(document, label, reviews)
    settled = with_facts(document, reviewed, (f for f in reviewed.facts if not any(map(f.place.overlaps, doubted))))
    unscored = (
        Span(s.text, s.start, s.end) for s in (*doubted, *(s for s in integrated.unscored if not is_decided(s)))
    )
    origin = Origin(
        teacher,
        tuple(sorted({review.author for review in reviews})),
        tuple((each.place.start, each.place.end) for each in decisions if each.action != "unsure"),
        is_reviewed=is_complete(reviews),
    )
    labelled = LabelledArticle(**vars(article), facts=settled.facts, unscored=tuple(unscored))
    return Example(labelled, layouts=settled.tables, origin=origin)
