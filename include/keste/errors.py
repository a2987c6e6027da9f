"""Errors whose message is meant for the user, and is shown without a traceback."""


class KesteError(Exception):
    """Something that the user can put right."""


class InputError(KesteError):
    """A file or an article cannot be used."""


class ModelError(KesteError):
    """A model cannot be loaded."""


class StoreError(KesteError):
    """The database or the object store cannot be used."""


class QualityError(KesteError):
    """A quality gate stopped the data."""


class CrawlError(KesteError):
    """A site cannot be crawled any further tonight."""


class JudgeError(KesteError):
    """The judge of Journalistic Value gave no usable answer."""


class ConflictError(KesteError):
    """Somebody else's change came first."""
