"""A step on its way from a player, the camera or a game to the rules."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import JsonValue
from pydantic_core import core_schema


class StepData(Mapping[str, JsonValue]):
    """A step's keys exactly as they were sent, which is how the journal keeps them.

    It cannot be changed. Only a game knows what keys each step takes, so `Game.rule` checks them
    into that step's own class.
    """

    def __init__(self, keys: Mapping[str, Any] = {}, /, **more: Any) -> None:
        self._keys: dict[str, JsonValue] = {**keys, **more}

    @property
    def do(self) -> str:
        """What kind of step it is, such as "move"."""
        return str(self.get("do"))

    @property
    def model(self) -> str | None:
        """The model that takes the step, if it names one."""
        return model if isinstance(model := self.get("model"), str) else None

    def __getitem__(self, key: str) -> JsonValue:
        return self._keys[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    def __or__(self, more: Mapping[str, JsonValue]) -> "StepData":
        return StepData(self, **more)

    def __repr__(self) -> str:
        return f"StepData({self._keys})"

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        keys = core_schema.dict_schema(core_schema.str_schema())
        as_dict = core_schema.plain_serializer_function_ser_schema(dict, return_schema=keys)
        return core_schema.no_info_after_validator_function(cls, keys, serialization=as_dict)
