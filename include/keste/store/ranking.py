"""The facts that have the most of some words."""

import math
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Connection, select

from keste.store.facts import FactFilter, Match, StoredFact, facts_at, find_matches
from keste.store.schema import fact_terms

_NEWEST_OF_A_TERM, _CANDIDATES = 3000, 400


def best_facts(
    connection: Connection, words: Sequence[Collection[str]], wanted: FactFilter, most: int
) -> list[StoredFact]:
    """Each word is any of several terms. A rare word counts for more, and of equal facts the newer comes first."""
    holders = [
        {match for term in terms for match in find_matches(connection, wanted, _NEWEST_OF_A_TERM, term)}
        for terms in words
    ]
    weights = [math.log(2 + _NEWEST_OF_A_TERM / (1 + len(own))) for own in holders]

    def ranked(matches: Iterable[Match]) -> list[Match]:
        return sorted(matches, key=lambda m: (-sum(w for w, own in zip(weights, holders, strict=True) if m in own), m))

    candidates = ranked(set[Match]().union(*holders))[:_CANDIDATES]
    # An old fact that a rare word found may have a common word too.
    query = select(*fact_terms.c["term", "age", "article_key", "position"])
    for term, *place in connection.execute(
        query.where(fact_terms.c.article_key.in_({m.article_key for m in candidates}))
    ):
        for terms, own in zip(words, holders, strict=True):
            if term in terms:
                own.add(Match(*place))
    return facts_at(connection, ranked(candidates)[:most])
