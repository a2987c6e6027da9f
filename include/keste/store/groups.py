"""Groups of near-duplicate articles. Each member keeps its own facts."""

from collections.abc import Mapping

from sqlalchemy import Connection, delete, select, update

from keste.corpus.duplicates import SIMILAR, bands_of, signature_of, similarity
from keste.store.database import insert
from keste.store.schema import bands, signatures


def group_articles(connection: Connection, texts: Mapping[str, str]) -> None:
    """Put each new or changed article, by key, in the group of those that it resembles, or in one of its own."""
    if not texts:
        return
    hashes = {key: signature_of(text) for key, text in texts.items()}
    own_bands = {key: bands_of(signature) for key, signature in hashes.items()}
    connection.execute(delete(bands).where(bands.c.article_key.in_(texts)))
    wanted = [band for each in own_bands.values() for band in each]
    holders = dict(connection.execute(select(bands.c.band, bands.c.article_key).where(bands.c.band.in_(wanted))).all())
    known = connection.execute(
        select(signatures).where(signatures.c.article_key.in_({*holders.values(), *texts}))
    ).all()
    groups = {row.article_key: row.group for row in known}  # An edited article stays in its group.
    hashes = {row.article_key: row.signature for row in known} | hashes
    for key in texts:
        met = {holders.setdefault(band, key) for band in own_bands[key]} - {key}
        alike = sorted({groups[other] for other in met if similarity(hashes[key], hashes[other]) >= SIMILAR})
        group = groups.setdefault(key, alike[0] if alike else key)
        if joined := set(alike) - {group}:
            connection.execute(update(signatures).where(signatures.c.group.in_(joined)).values(group=group))
            groups = {member: group if old in joined else old for member, old in groups.items()}
    connection.execute(delete(signatures).where(signatures.c.article_key.in_(texts)))
    connection.execute(
        signatures.insert(), [{"article_key": k, "group": groups[k], "signature": hashes[k]} for k in texts]
    )
    if new := [{"band": band, "article_key": key} for band, key in sorted(holders.items()) if key in texts]:
        connection.execute(insert(connection, bands).on_conflict_do_nothing(), new)
