"""Issuing a quiz to a class: the roster, the key, and the files that `build` writes."""

from exgen.issuing.key import Key, Sheet, load_key
from exgen.issuing.roster import Student

__all__ = ["Key", "Sheet", "Student", "load_key"]
