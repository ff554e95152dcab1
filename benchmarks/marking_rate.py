"""python marking_rate.py MARKER FORM COUNT [CHECKOUT]: answers read and marked a second.

Each marker runs in a process of its own, on the same texts. The key is the square root of 20,
within 0.01. No text comes twice, and every fifth is wrong.
"""

import importlib
import json
import os
import platform
import sys
from collections.abc import Callable
from pathlib import Path
from time import process_time

Marker = Callable[[str], bool]
_WARM_UP = 50


def exgen_marker(_: Path) -> Marker:
    import exgen

    spec = {"kind": "distance", "data": {"a": [1, 1], "b": [3, 5]}, "ask": ["distance"]}
    variant = exgen.solve({**spec, "tolerance": 0.01})
    return lambda text: exgen.check(variant, {"distance": text}).score == 1


def prairielearn_marker(checkout: Path) -> Marker:
    app = next(p for p in (checkout / "apps" / "prairielearn", checkout) if p.is_dir())
    folder = app / "elements" / "pl-number-input"
    sys.path[:0] = [str(app / "python"), str(folder)]
    os.chdir(folder)
    element = importlib.import_module(folder.name)
    tag = f'<{folder.name} answers-name="d" atol="0.01" rtol="0"></{folder.name}>'

    def is_right(text: str) -> bool:
        scores: dict[str, dict[str, float]] = {}
        state = {
            "raw_submitted_answers": {"d": text},
            "submitted_answers": {"d": text},
            "correct_answers": {"d": 20**0.5},
            "partial_scores": scores,
            "format_errors": {},
        }
        element.parse(tag, state)
        element.grade(tag, state)
        return scores["d"]["score"] == 1

    return is_right


def mitx_marker(checkout: Path) -> Marker:
    sys.path.insert(0, str(checkout))
    graders = importlib.import_module("mitxgraders")
    grader = graders.FormulaGrader(answers="sqrt(20)", tolerance=0.01)
    return lambda text: grader(None, text)["ok"] is True


def answer(form: str, number: int, is_right: bool) -> str:
    if form == "decimal":
        return f"{'4.47' if is_right else '4.61'}{number:06}"
    size = number + 2
    return f"2*sqrt({(5 if is_right else 6) * size**2})/{size}"


def main(name: str, form: str, count: str, checkout: str = ".") -> None:
    markers = {"exgen": exgen_marker, "prairielearn": prairielearn_marker, "mitx": mitx_marker}
    marker = markers[name](Path(checkout).resolve())
    expected = [number % 5 > 0 for number in range(_WARM_UP + int(count))]
    texts = [answer(form, number, is_right) for number, is_right in enumerate(expected)]
    verdicts = list(map(marker, texts[:_WARM_UP]))
    start = process_time()
    verdicts += map(marker, texts[_WARM_UP:])
    seconds = process_time() - start
    if verdicts != expected:
        sys.exit(f"{name} gave a wrong verdict")
    print(json.dumps({"rate": int(count) / seconds, "python": platform.python_version()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
