"""The classes that content is made of."""

from dataclasses import dataclass
from typing import TypeVar, dataclass_transform

_Class = TypeVar("_Class")


@dataclass_transform(frozen_default=True)
def value_class(cls: type[_Class]) -> type[_Class]:
    """A dataclass that only the type checker holds frozen. A sheet has thousands of them, and one
    that is frozen at run time takes four times as long to make."""
    return dataclass(slots=True, unsafe_hash=True)(cls)
