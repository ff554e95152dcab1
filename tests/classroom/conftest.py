import csv

import pytest

import exgen

# One row each at distances 5, 1, 2, 10 and 13, so that every mark can be worked out by eye.
FIXED = """\
kind: knn_classification
title: Fixed
settings: {k: 3}
data:
  rows: [[3, 4], [0, 1], [2, 0], [6, 8], [5, 12]]
  labels: [Red, Blue, Red, Blue, Blue]
  query: [0, 0]
ask: [distances, neighbours, label]
"""
QUIZ = "title: Week 3\nproblems:\n  - fixed.yaml\n  - flat-rents\n"
ROSTER = "id,name,email\n0012345,Ann,ann@example.org\nB7,Bo,bo@example.org\nc9,Cy,\n"


class Class:
    """A built quiz in a scratch folder."""

    def __init__(self, folder, quiz=QUIZ, roster=ROSTER, **options):
        self.folder, self.out = folder, folder / "build" / "results"
        self.write("fixed.yaml", FIXED)
        self.quiz = self.write("quiz.yaml", quiz)
        if roster:
            options["roster"] = self.write("roster.csv", roster)
        self.key = exgen.build(self.quiz, folder / "build", seed=1, formats="md", **options).key
        self.right = self.read(folder / "build" / "instructor" / "answers.csv")

    def write(self, name, content):
        """`content` is text, or rows as mappings."""
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        with path.open("w", encoding="utf-8", newline="") as file:
            if isinstance(content, str):
                file.write(content)
            else:
                writer = csv.DictWriter(file, list({key: 0 for row in content for key in row}))
                writer.writeheader()
                writer.writerows(content)
        return path

    def read(self, name):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def grade(self, responses=None, **options):
        """Without responses, marks the last ones again."""
        if responses is not None:
            is_path = hasattr(responses, "exists")
            self.responses = responses if is_path else self.write("responses.csv", responses)
        self.graded = exgen.grade(
            self.folder / "build", self.responses, **{"feedback": False, **options}
        )
        return {result.student.id: result.score for result in self.graded.results}

    @property
    def statuses(self):
        return [result.status for result in self.graded.results]

    @property
    def open(self):
        return [query for query in self.graded.queries if query.state == "open"]

    def enter(self, row, **cells):
        """Fill in a row of review.csv by its index or, for None, add one."""
        rows = self.read("review.csv")
        if row is None:
            rows.append({"ref": "", **cells})
        else:
            rows[row].update(cells)
        self.write(self.out / "review.csv", rows)


@pytest.fixture
def make_class(tmp_path):
    return lambda *arguments, **options: Class(tmp_path, *arguments, **options)


@pytest.fixture
def group(make_class):
    return make_class()
