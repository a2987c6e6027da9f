"""A schema: the static table's columns, the language, the prompts, and how the model is sampled."""

import re
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, model_validator

from keste.errors import InputError
from keste.extraction.schema import COLUMN_MEANINGS, OTHER_HEADERS, SECTOR_NAMES, STATIC_COLUMNS

_PROMPTS = tomllib.loads((files(__package__) / "prompts.toml").read_text(encoding="utf-8"))
_KAZAKH = re.compile(r"kk(?:[-_]\w+)*|kz|kaz(?:akh)?|қазақ(?:ша)?")
_Words = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[^|\r\n]+$", max_length=80)]


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Column(_Part):
    """A column with `values` takes one of them, which is inferred. Any other quotes the text."""

    name: _Words
    values: tuple[_Words, ...] = ()
    aliases: tuple[_Words, ...] = ()
    meaning: str = ""

    def term(self, cell: str) -> str | None:
        return next((value for value in self.values if folded(value) == folded(cell)), None)


class Prompts(_Part):
    static: str
    dynamic: str
    reasoning: str
    nothing: _Words
    published: _Words


class Sampling(_Part):
    samples: int = Field(default=5, ge=1, le=32)
    temperature: float = Field(default=0.7, ge=0, le=2)
    max_tokens: int = Field(default=2048, ge=1)
    passage_characters: int = Field(default=2000, ge=100)
    grammar: bool = False


_PAPERS_COLUMNS = tuple(
    Column(
        name=name,
        values=tuple(SECTOR_NAMES.values()) if role == "sector" else (),
        meaning=COLUMN_MEANINGS.get(role, ""),
        aliases=OTHER_HEADERS.get(role, ()),
    )
    for role, name in STATIC_COLUMNS.items()
)


class Schema(_Part):
    name: str = Field(pattern=r"^[\w.-]{1,40}$")
    language: str = "kk"
    columns: tuple[Column, ...] = Field(_PAPERS_COLUMNS, min_length=1, max_length=40)
    single_row: bool = False
    prompts: Prompts
    sampling: Sampling = Sampling()

    @model_validator(mode="before")
    @classmethod
    def _with_default_prompts(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(own := given.get("prompts", {}), dict):
            language = str(given.get("language", "kk")).strip().lower()
            language = "kk" if _KAZAKH.fullmatch(language) else language
            return given | {"language": language, "prompts": _PROMPTS.get(language, _PROMPTS["other"]) | own}
        return given

    @model_validator(mode="after")
    def _has_usable_columns(self) -> Self:
        if len({folded(name) for name in self.headers}) < len(self.columns):
            raise ValueError("two columns have the same name")
        if all(column.values for column in self.columns):
            raise ValueError("at least one column must quote the text, or no row could be verified")
        if not self.is_kazakh and "columns" not in self.model_fields_set:
            raise ValueError("a schema in another language needs [[columns]] of its own")
        return self

    @property
    def is_kazakh(self) -> bool:
        return self.language == "kk"

    @property
    def headers(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def has_papers_columns(self) -> bool:
        return self.is_kazakh and self.headers == NEWS.headers

    def place_of(self, header: str) -> int | None:
        """The column that goes by this header."""
        names = ([column.name, *column.aliases] for column in self.columns)
        return next((at for at, known in enumerate(names) if folded(header) in map(folded, known)), None)

    def sampled(self, **changes: object) -> Self:
        return self.model_copy(update={"sampling": self.sampling.model_copy(update=changes)})


def folded(text: str) -> str:
    return " ".join(text.casefold().split())


NEWS = Schema.model_validate({"name": "news"})


def load_schema(path: str | Path | None) -> Schema:
    """A TOML file, which is named after itself unless it says otherwise. With none, the paper's schema."""
    if not path:
        return NEWS
    try:
        given = tomllib.loads(Path(path).read_text(encoding="utf-8-sig"))
        schema = Schema.model_validate({"name": re.sub(r"[^\w.-]+", "-", Path(path).stem)} | given)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise InputError(f"{path}: {place and f'{place}: '}{first['msg'].removeprefix('Value error, ')}") from error
    except ValueError as error:
        raise InputError(f"{path}: not TOML in UTF-8: {error}") from error
    if schema.name == NEWS.name and not schema.has_papers_columns:
        raise InputError(f"{path}: `{NEWS.name}` is the name of the paper's schema: give this one another `name`")
    return schema
