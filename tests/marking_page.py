"""Writes the table of cases into docs/marking.md."""

from pathlib import Path

import yaml

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs" / "marking.md"
CASES = yaml.safe_load((HERE / "marking" / "cases.yaml").read_text(encoding="utf-8"))
VERDICTS = ("correct", "mistake", "wrong", "blank", "unreadable")
START = "<!-- Written by tests/marking_page.py from tests/marking/cases.yaml. -->\n"


def current_page():
    lines = ["| Key | Verdict | Typed |", "|---|---|---|"]
    for case in CASES:
        about = case["about"]
        for verdict in filter(case.get, VERDICTS):
            typed = " · ".join(f"`{text}`" for text in case[verdict])
            lines.append(f"| {about} | {verdict} | {typed} |")
            about = ""
    return PAGE.read_text(encoding="utf-8").split(START)[0] + START + "\n" + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
