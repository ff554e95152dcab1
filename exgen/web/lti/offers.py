"""What an LMS can link to: each served build, and each topic of practice."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from hashlib import sha256
from pathlib import Path

from flask import Flask, request

from exgen.classroom.gate import graded_into
from exgen.exact import Rational
from exgen.lms.lti.standing import QUIZ, TOPIC
from exgen.practice.library import Library, topic_title
from exgen.practice.own_numbers import is_in_words
from exgen.records.lti_store import LtiStore
from exgen.records.returned import default_results
from exgen.spec import Problem, Quiz
from exgen.web.desk.marking import Desk
from exgen.web.desk.site import desk_app
from exgen.web.lti.seating import Seating
from exgen.web.practice.site import practice_app
from exgen.web.practice.worker import Worker
from exgen.web.quiz.builds import Build
from exgen.web.worksheet import ENGINE

VISIT = "exgen.lti.visit"
"""Where a request's environment holds its visit."""


class QuizOffer:
    def __init__(self, build: Build, app: Flask, store: LtiStore) -> None:
        self.build, self.app, self.identity = build, app, build.key.identity
        self.item, self.seating = QUIZ + self.identity, Seating(store, build)
        self.desks: dict[Path, tuple[Desk, Flask]] = {}

    def results(self) -> list[Path]:
        """The folders that the class has been graded into, or else the default one."""
        return graded_into(self.build.folder, self.identity) or [default_results(self.build.folder)]

    def desk(self) -> tuple[Desk, Flask]:
        with ENGINE:
            if (results := self.results()[0]) not in self.desks:
                desk = Desk(self.build.folder, results)
                self.desks[results] = desk, desk_app(desk, lambda: request.environ[VISIT].name)
            return self.desks[results]

    @property
    def title(self) -> str:
        return self.build.quiz.title

    @property
    def marks(self) -> Rational:
        with ENGINE:
            return sum(v.setup.marks for v in self.build.sheets[0].variants(self.build.quiz))


class TopicOffer:
    marks = 0

    def __init__(self, library: Library, topic: str, worker: Worker | None) -> None:
        self._library, self._worker = Library(library.topics[topic]), worker
        # An LMS keeps its parameters as lines of text, and a topic may be any folder's name.
        self.item = TOPIC + sha256(topic.encode(errors="replace")).hexdigest()[:12]
        self.title = library.language.plain(topic_title(topic))

    @cached_property
    def app(self) -> Flask:
        return practice_app(self._library, self._worker)


def _without_their_answers(library: Library, quizzes: Sequence[Quiz]) -> Library:
    """Fixed data and statements have the very answers that students are to hand in. A quiz may
    hold an edited copy of the bank's, so all such problems of that kind are left out."""

    def is_shared(problem: Problem) -> bool:
        return problem.data is not None or is_in_words(problem)

    kinds = {p.kind_name for quiz in quizzes for p in quiz.problems if is_shared(p)}
    exercises = library.exercises.values()
    return Library(e for e in exercises if e.kind not in kinds or not is_shared(e.problem))


class Offers:
    def __init__(self, builds: Mapping[Build, Flask], library: Library, store: LtiStore) -> None:
        self._library, self.language = library, library.language
        self._worker = Worker(self.language)
        self.quizzes = {o.item: o for o in (QuizOffer(b, app, store) for b, app in builds.items())}
        self._topics: tuple[list[Quiz] | None, dict[str, TopicOffer]] = None, {}

    @property
    def topics(self) -> dict[str, TopicOffer]:
        """Practice must not do an assessed quiz for the student, even one that was built again."""
        assessed = [o.build.quiz for o in self.quizzes.values() if not o.build.is_practice]
        if assessed != self._topics[0]:
            with ENGINE:
                library = _without_their_answers(self._library, assessed)
            worker = None if assessed else self._worker
            offers = (TopicOffer(library, topic, worker) for topic in library.topics)
            self._topics = assessed, {offer.item: offer for offer in offers}
        return self._topics[1]

    def find(self, item: str) -> QuizOffer | TopicOffer | None:
        return self.quizzes.get(item) or self.topics.get(item)

    def close(self) -> None:
        self._worker.close()
        for offer in self.quizzes.values():
            for desk, _ in offer.desks.values():
                desk.close()
