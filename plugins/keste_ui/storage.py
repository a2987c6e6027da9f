"""The store, opened once for the API server's life."""

from contextlib import ExitStack
from functools import cache
from typing import Annotated

from fastapi import Depends
from pydantic import StringConstraints

from keste.store.store import Store
from keste_operators.connections import connected_store

_OPEN = ExitStack()


@cache
def opened_store() -> Store:
    return _OPEN.enter_context(connected_store())


OpenStore = Annotated[Store, Depends(opened_store)]
Name = Annotated[str, StringConstraints(pattern=r"^[^\x00]{0,300}$")]  # Of anything that is looked up in it.
