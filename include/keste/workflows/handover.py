"""What one step leaves for the next. XCom carries only its key."""

from typing import TypeVar

from pydantic import TypeAdapter

from keste.store.store import Store

_Value = TypeVar("_Value")


def put(store: Store, value: _Value, kind: type[_Value], folder: str = "steps") -> str:
    return store.objects.put(folder, TypeAdapter(kind).dump_json(value), ".json")


def get(store: Store, key: str, kind: type[_Value]) -> _Value:
    return TypeAdapter(kind).validate_json(store.objects.get(key))
