"""What the model is asked, and the form of its answer. Training and inference both come here."""

import re
from collections.abc import Iterator, Sequence

from keste.extraction.generative.passages import Passage
from keste.extraction.generative.schema import Column, Schema
from keste.extraction.tables.markdown import escape, table_lines
from keste.types.table import Regime, Table

Messages = tuple[tuple[str, str], ...]  # Each is a role and its text.

_CONTROL_TOKEN = re.compile(r"<(?=[|/A-Za-z])")
_QUOTED_AROUND = 40  # characters


def messages(schema: Schema, regime: Regime, passage: Passage, *, reasons: bool = True) -> Messages:
    """As in the paper, only the dynamic regime has the reasoning prompt."""
    prompts = schema.prompts
    parts = {
        "header": next(iter(table_lines(schema.headers, []))),
        "vocabularies": "\n".join(f"{c.name}: {told}." for c in schema.columns if (told := _described(c))),
        "nothing": prompts.nothing,
    }
    template = prompts.static if regime == "static" else f"{prompts.dynamic}\n{prompts.reasoning * reasons}"
    system = re.sub(rf"{{({'|'.join(parts)})}}", lambda name: parts[name[1]], template).strip()
    published = passage.document.article.published
    # An article that holds `<|im_end|>` must not end its own turn.
    text = _CONTROL_TOKEN.sub("‹", passage.text)
    return ("system", system), ("user", f"{prompts.published}: {published}\n{text}" if published else text)


def right_answer(schema: Schema, regime: Regime, passage: Passage, tables: Sequence[Table]) -> str:
    """What the model should say, given the passage's tables with their sources."""
    if not tables:
        return schema.prompts.nothing
    if regime == "static":
        return "\n".join(line for table in tables for line in list(table_lines(table.columns, table.rows))[2:])
    written = ("\n".join([f"### {escape(t.title or t.columns[0])}", *table_lines(t.columns, t.rows)]) for t in tables)
    return "\n\n".join(["\n".join(_reasoning(passage, tables)), *written] if schema.prompts.reasoning else written)


def grammar(schema: Schema, regime: Regime) -> str:
    """A regular expression for the answers that can be read."""
    if regime == "static":
        row = _row([_cell(column) for column in schema.columns])
        tables = row if schema.single_row else rf"{row}(\n{row})*"
    else:
        # Each row must be as wide as its header, which a regular expression can only say width by width.
        bodies = (
            rf"{_row([_QUOTATION] * width)}\n{_row(['---'] * width)}(\n{_row([_QUOTATION] * width)})+"
            for width in range(2, 9)
        )
        tables = rf"(([^|\n]*\n)+({'|'.join(bodies)}))+"
    return f"({_literal(schema.prompts.nothing)}|{tables})"


_QUOTATION = r"[^|\n]{1,200}"


def _described(column: Column) -> str:
    return "; ".join(filter(None, [column.meaning, ", ".join(column.values)]))


def _row(cells: Sequence[str]) -> str:
    return r"\| " + r" \| ".join(cells) + r" \|"


def _cell(column: Column) -> str:
    return f"({'|'.join(_literal(escape(value)) for value in (*column.values, '-'))})" if column.values else _QUOTATION


def _literal(text: str) -> str:
    """`re.escape` also escapes spaces, which other engines refuse."""
    return re.sub(r"[\\.+*?()|\[\]{}^$]", r"\\\g<0>", text)


def _reasoning(passage: Passage, tables: Sequence[Table]) -> Iterator[str]:
    document = passage.document
    yield escape(tables[0].title or tables[0].columns[0])
    starts = sorted({start for table in tables for row in table.sources for cell in row for start, _ in cell[:1]})
    for figure in dict.fromkeys(filter(None, map(document.figure_at, starts))):
        sentence = document.sentence_at(figure.start)
        start, end = max(sentence.start, figure.start - _QUOTED_AROUND), min(sentence.end, figure.end + _QUOTED_AROUND)
        words = document.text[start:end].split()[start > sentence.start : -(end < sentence.end) or None]
        yield f"- {figure.label}: «{' '.join(words)}»".replace("|", "/")
