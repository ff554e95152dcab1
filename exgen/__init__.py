"""Exercise generator and auto-grader for nearest-neighbour learning."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from exgen.api import build as build
    from exgen.api import check as check
    from exgen.api import demo as demo
    from exgen.api import export as export
    from exgen.api import grade as grade
    from exgen.api import scan as scan
    from exgen.api import solve as solve
    from exgen.authoring.linting import lint as lint
    from exgen.authoring.schema import spec_schema as spec_schema
    from exgen.authoring.starter import new_spec as new_spec
    from exgen.bank import list_bank as list_bank
    from exgen.classroom.term_report import term as term
    from exgen.errors import InputError as InputError
    from exgen.errors import InputWarning as InputWarning
    from exgen.lms.gradebook.job import gradebook as gradebook
    from exgen.marking import Marks as Marks
    from exgen.parallel import Runner as Runner
    from exgen.records.print_files import layout as layout
    from exgen.spec import load_problem as load_problem
    from exgen.spec import load_quiz as load_quiz
    from exgen.variants import Variant as Variant
    from exgen.web.desk.secret_link import desk as desk
    from exgen.web.preview.site import preview as preview
    from exgen.web.quiz.extending import extend as extend
    from exgen.web.quiz.releasing import release as release
    from exgen.web.sites import serve as serve

# Imported on first use, so that `exgen --help` starts at once.
_EXPORTS = {
    "api": "build check demo export grade scan solve",
    "authoring.linting": "lint",
    "authoring.schema": "spec_schema",
    "authoring.starter": "new_spec",
    "bank": "list_bank",
    "classroom.term_report": "term",
    "errors": "InputError InputWarning",
    "lms.gradebook.job": "gradebook",
    "marking": "Marks",
    "parallel": "Runner",
    "records.print_files": "layout",
    "spec": "load_problem load_quiz",
    "variants": "Variant",
    "web.desk.secret_link": "desk",
    "web.preview.site": "preview",
    "web.quiz.extending": "extend",
    "web.quiz.releasing": "release",
    "web.sites": "serve",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'exgen' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"exgen.{_MODULES[name]}"), name)
    return value
