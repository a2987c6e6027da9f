"""Carry a review over to an edited article, as far as the words that it was about are still there."""

from dataclasses import replace
from typing import TypeVar

from keste.extraction.document import Document
from keste.types.article import Article
from keste.types.fact import Span
from keste.types.review import Decision, Review

_Span = TypeVar("_Span", bound=Span)


class Relocation:
    def __init__(self, old_text: str, new_text: str) -> None:
        self._old, self._new_text = Document(Article(old_text)), new_text

    def carried(self, review: Review) -> Review:
        """The new text may hold new facts, so the review is no longer complete."""
        if self._old.article.text == self._new_text:  # Only its title or another detail has changed.
            return review
        decisions = tuple(filter(None, map(self._decision, review.decisions)))
        renamings = (replace(r, places=tuple(filter(None, map(self._moved, r.places)))) for r in review.renamings)
        return replace(review, decisions=decisions, renamings=tuple(renamings), is_complete=None)

    def _decision(self, decision: Decision) -> Decision | None:
        place, fact = self._moved(decision.place), decision.fact
        if not place or not fact:
            return replace(decision, place=place) if place else None
        if not all(map(self._moved, fact.spans())):
            return replace(decision, place=place, fact=None) if decision.action == "reject" else None
        moved = replace(
            fact,
            value=fact.value and self._moved(fact.value),
            subject=tuple(filter(None, map(self._moved, fact.subject))),
            event=fact.event and self._moved(fact.event),
            period=fact.period and self._moved(fact.period),
            scope=fact.scope and self._moved(fact.scope),
        )
        return replace(decision, place=place, fact=moved)

    def _moved(self, span: _Span) -> _Span | None:
        """Its whole sentence must stand in the new text as it was, and once."""
        sentence = self._old.sentence_of(span)
        around = self._old.span(sentence.start, sentence.end)
        shift = self._new_text.find(around.text) - around.start
        moved = replace(span, start=span.start + shift, end=span.end + shift)
        return moved if self._new_text.count(around.text) == 1 and moved.quotes(self._new_text) else None
