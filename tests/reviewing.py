"""What the review page and `keste_label` do, without Airflow."""

from keste.labeling.edits import Edit
from keste.store.articles import named_keys
from keste.workflows.label import t3
from keste.workflows.label.sample import Draw, sample_articles
from keste.workflows.review import open_desk, save_edits, state_of
from tests.builders import quote


def desk_of(store, name, batch=None):
    with store.database.reading() as connection:
        return open_desk(store, connection, named_keys(connection, name)[0], batch)


def edit(store, name, action, figure=None, words=None, author="first", batch=None, **more):
    """`figure` and `words` are quotations from the article."""
    desk = desk_of(store, name, batch)
    place, selection = (each and quote(desk.stored.article.text, each) for each in (figure, words))
    fields = {"at": place.start if place else 0, "selection": selection, "figure": place} | more
    save_edits(store, desk.stored.key, batch, state_of(desk), author, [Edit(action, **fields)])


def label_all(store, **draw):
    batch = sample_articles(store, Draw(**draw))
    shards = t3.plan_shards(store, batch, 10)
    for step in (t3.extract_tuples, t3.integrate_tuples, t3.lay_out_tables):
        for shard in shards:
            step(store, batch, shard)
    return batch
