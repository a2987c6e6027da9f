"""Short ways to write down articles and facts."""

from datetime import date

from keste.extraction.document import Document
from keste.extraction.recipe import Recipe
from keste.types.article import Article
from keste.types.fact import Fact, Period, Span, Value
from keste.types.table import Table
from keste.workflows import tabulate

PUBLISHED = date(2024, 9, 18)
ROAD = "Биыл Атырау облысында жол жөндеуге 2,5 млрд теңге бөлінді."


def document(text, published=PUBLISHED):
    return Document(Article(text, "a1", published=published))


def quote(text, words, near=0):
    """The occurrence of `words` that is nearest to a position."""
    starts = [at for at in range(len(text)) if text.startswith(words, at)]
    start = min(starts, key=lambda at: abs(at - near))
    return Span(words, start, start + len(words))


def fact(doc, figure, subject, event=None, period=None, scope=None, iso=None, **closed):
    """A fact on the document's figure of that number. The subject's pieces are joined by ` + `."""
    text, found = doc.article.text, doc.figures[figure]
    place = doc.span(found.start, found.end)
    value = Value(
        **vars(place),
        number=float(found.number),
        high=found.high and float(found.high),
        bound=found.bound,
        unit=found.unit,
    )

    def near(words):
        return words and quote(text, words, place.start)

    subjects = tuple(map(near, subject.split(" + ")))
    return Fact(value, subjects, near(event), period and Period(**vars(near(period)), iso=iso), near(scope), **closed)


def tabulate_all(store, shard_size=250, recipe=None):
    """What `keste_tabulate` does, without Airflow."""
    for shard in tabulate.preprocess(store, recipe or Recipe(), "run", shard_size):
        tabulate.extract_shard(store, recipe or Recipe(), shard)
    return tabulate.publish(store, tabulate.check_drafts(store, "run"))


def table(*lines, title=None):
    """Each line is a row with `|` between its cells, and the first is the header."""
    columns, *rows = (tuple(cell.strip() for cell in line.split("|")) for line in lines)
    return Table("dynamic", title, columns, tuple(rows))


SCHOOLS = table(
    "Өңір | Мектеп саны | Құны | Мердігер",
    "Атырау облысы | 4 | 2,1 млрд теңге | «Нұр Құрылыс» ЖШС",
    "Ақтөбе облысы | 12 | 900 млн теңге | «Ертіс» АҚ",
    "Қостанай облысы | 7 | 1,5 млрд теңге | «Нұр Құрылыс» ЖШС",
    title="Салынған мектептер",
)
