import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from keste.extraction.anchors import find_anchors
from keste.extraction.chunks import find_chunks
from keste.extraction.clusters import MOST_CLUSTERS, find_clusters
from keste.extraction.themes import ThemeFinder
from keste.types.fact import Entity
from tests.builders import document, quote


def on_topics(topics):
    return np.eye(20, dtype=np.float32)[topics]


def test_chunks_end_where_the_topic_does():
    assert find_chunks(on_topics([0] * 4 + [1] * 3)) == [range(4), range(4, 7)]


def test_the_literal_rule_drops_short_chunks_and_the_default_keeps_them():
    vectors = on_topics([0, 0, 0, 1, 2])
    assert find_chunks(vectors, literal=True) == [range(3)]
    assert find_chunks(vectors) == [range(5)]


@given(st.lists(st.integers(0, 2), min_size=1, max_size=70) | st.lists(st.just(0), min_size=1, max_size=70))
def test_chunks_hold_every_sentence_once(topics):
    chunks = find_chunks(on_topics(topics))
    assert [at for chunk in chunks for at in chunk] == list(range(len(topics)))
    assert all(min(3, len(topics)) <= len(chunk) <= 15 for chunk in chunks)


def test_the_elbow_joins_distant_chunks_of_one_topic():
    vectors = on_topics([0, 1, 2, 0, 1, 2]) + np.random.default_rng(0).normal(0, 0.01, (6, 20))
    assert find_clusters(vectors, [range(at, at + 1) for at in range(6)]) == [[0, 3], [1, 4], [2, 5]]


def test_with_no_elbow_the_cap_holds():
    clusters = find_clusters(on_topics(list(range(14))), [range(at, at + 1) for at in range(14)])
    assert len(clusters) == MOST_CLUSTERS
    assert sorted(at for cluster in clusters for at in cluster) == list(range(14))


def test_any_one_cue_makes_an_anchor():
    doc = document("Мұнда 5 мектеп бар. Бұл жақсы. Кеше жиын өтті. Ол Таразға барды. Таразда 2 көпір бар.")
    places = [Entity(**vars(quote(doc.text, name)), kind="place") for name in ("Таразға", "Таразда")]
    assert [sentence.index for sentence in find_anchors(doc, places)] == [0, 2, 3, 4]
    assert [sentence.index for sentence in find_anchors(doc, places, literal=True)] == [4]


def test_real_embeddings_part_football_from_banking():
    football = "Футбол командасы 3 гол соқты. Футболшылар 2 матч жеңді. Стадионға 900 футбол жанкүйері келді. "
    banking = "Банк мөлшерлемені 2 пайызға көтерді. Банктегі депозит 5 млрд теңге болды. Банк 70 несие берді."
    sentences = document(football + banking).sentences
    assert ThemeFinder().find_themes([sentences[:2], sentences, []]) == [
        [sentences[:2]],
        [sentences[:3], sentences[3:]],
        [],
    ]
