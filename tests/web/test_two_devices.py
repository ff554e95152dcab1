"""Two devices, a network that loses and delays, deadlines, extensions, closing and reopening.

The model knows nothing of revisions. It keeps the order in which texts were typed and what each
device has been shown, and reads the site's status as a student would.
"""

import json
from itertools import count
from random import Random

import pytest
from web.serving import hidden_fields

import exgen
from exgen.classroom.collecting.site_answers import read_site
from exgen.records.key import store_path
from exgen.records.merging import Revision, Sent, merge
from exgen.records.site_store import opened, sheet_tag
from exgen.records.windows import GRACE_SECONDS, Allowance
from exgen.web.sites import open_site

BOXES = ["Q1.distances.1", "Q1.distances.2", "Q1.label"]


def filled(answers):
    return {box: text for box, text in answers.items() if text}


class Device:
    """A page as saving.js keeps it or, with no name, as a browser without JavaScript does."""

    def __init__(self, app, sheet, name):
        self.client, self.name = app.test_client(), name
        self.client.post("/sign-in", data={"code": sheet.private_code})
        self.form = hidden_fields(self.client.get("/").text)
        self.serial, self.edited = 0, set()
        self.take_up(json.loads(self.form["seen"]), [])

    def take_up(self, seen, kept):
        self.edited = set(kept)
        self.seen = seen | {box: self.seen[box] for box in kept}
        self.texts = {box: self.texts[box] if box in kept else seen[box][1] for box in BOXES}

    def request(self, do):
        self.serial += 1
        unknown = {box: [self.seen[box][0], None] for box in self.edited if self.name}
        sent = {"seen": json.dumps(self.seen | unknown), "page": self.name, "serial": self.serial}
        return {**self.form, **self.texts, **sent, "do": do}


class Clock:
    now = 1e9

    def __call__(self):
        return self.now


class Sitting:
    def __init__(self, app, store, sheet, random):
        self.store, self.sheet, self.random = store, sheet, random
        self.clock = store.times.clock
        self.reopen()
        names = ["laptop", random.choice(["phone", ""])]
        self.devices = [Device(app, sheet, name) for name in names]
        self.numbers, self.delayed = count(1), []
        self.saved, self.submitted = {}, None
        # Who changed each box last, and which other device has been shown that change.
        self.author, self.shown_to = {}, {box: set(self.devices) for box in BOXES}

    def reopen(self):
        self.store.reopen()
        self.due, self.own_due, self.is_shut = self.clock.now + 100, 0, False
        self.store.times.change_dates({"due": self.due})
        self.store.times.allow(sheet_tag(self.sheet), Allowance())

    @property
    def is_closed(self):
        if self.is_shut and self.own_due <= self.is_shut:
            return True
        due = min(self.due, self.is_shut or self.due)
        return self.clock.now >= max(due, self.own_due) + GRACE_SECONDS

    def change_time(self):
        move = self.random.choice(["close", "wait", "wait", "extend"])
        if move == "wait":
            self.clock.now += self.random.choice([50, 99, 100 + GRACE_SECONDS - 1])
        elif move == "extend":
            self.own_due = self.clock.now + 60
            self.store.times.allow(sheet_tag(self.sheet), Allowance(due=self.own_due))
        elif self.is_shut:
            self.reopen()
        else:
            self.store.close()
            self.is_shut = self.clock.now

    def step(self):
        random, device = self.random, self.random.choice(self.devices)
        move = random.choices(["type", "save", "submit", "late", "time"], [8, 8, 1, 2, 2])[0]
        if move == "type":
            box = random.choice(BOXES)
            device.texts[box] = random.choice(["", "7", str(next(self.numbers) + 100)])
            device.edited.add(box)
        elif move == "time":
            self.change_time()
        elif move == "late" and self.delayed:
            self.deliver(*self.delayed.pop(random.randrange(len(self.delayed))))
        elif move in ("save", "submit"):
            message = device, device.request(move), *self.knowledge(device)
            fate = random.choice(["answered"] * 3 + ["lost", "unanswered", "delayed"])
            if fate == "delayed":
                self.delayed.append(message)
            elif fate != "lost":
                reply = self.deliver(*message)
                if fate == "answered":
                    self.hear(device, message[1], reply)

    def deliver(self, device, form, knew, authors):
        reply = device.client.post("/save", data=form).json
        assert reply["closed"] == self.is_closed
        now = {box: reply["seen"][box][1] for box in BOXES}
        for box in BOXES:
            if now[box] == self.saved.get(box, ""):
                continue
            assert not reply["closed"] and now[box] == form[box]
            author, serial = self.author.get(box, (device, 0))
            if author is device:
                assert serial < form["serial"], "an older text overtook a newer"
            else:
                assert box in knew and authors[box] == self.author[box], "erased unseen"
            self.author[box], self.shown_to[box] = (device, form["serial"]), set()
        self.saved = now
        if form["do"] == "submit" and not (reply["closed"] or reply["refusal"]):
            self.submitted = filled({box: form[box] for box in BOXES})
        return reply

    def hear(self, device, form, reply):
        for box in device.edited - set(reply["unsaved"]):
            if device.name:
                assert reply["seen"][box][1] == form[box], "dropped without a word"
        device.take_up(reply["seen"], reply["unsaved"] if reply["closed"] else [])
        for box in set(BOXES) - device.edited:
            self.shown_to[box].add(device)

    def promised(self, device):
        """What the student takes to count, from the status and boxes that they now see."""
        form = device.request("save")
        reply = self.deliver(device, form, *self.knowledge(device))
        self.hear(device, form, reply)
        status = reply["status"]
        if "only if you submit again" in status or "last submission counts" in status:
            return self.submitted
        if "o answers" in status:
            return {}
        assert "These answers count" in status or "handed in" in status
        return filled(self.saved if device.edited else device.texts)

    def knowledge(self, device):
        return {box for box in BOXES if device in self.shown_to[box]}, dict(self.author)


@pytest.mark.parametrize("mode", ["assessed", "practice"])
def test_what_is_marked_is_what_the_student_was_last_told(tmp_path, mode):
    problem = {"kind": "knn_classification", "ask": ["distances", "label"]}
    quiz = {"mode": mode, "problems": [problem]}
    key = exgen.build(quiz, tmp_path, variants=12, seed=5, formats=["md"]).key
    path, outcomes = store_path(tmp_path), set()
    clock = Clock()
    with open_site([tmp_path], clock=clock) as site, opened(path, clock=clock) as store:
        for seed, sheet in enumerate(key.sheets):
            sitting = Sitting(site.app, store, sheet, Random(seed))
            for _ in range(5):
                sitting.reopen()
                for _ in range(25):
                    sitting.step()
                was_closed = sitting.is_closed
                device = sitting.random.choice(sitting.devices)
                if mode == "practice" and was_closed:
                    sitting.reopen()
                promised = sitting.promised(device)
                clock.now += 1000
                if promised or store.submissions():
                    attempts = read_site(path, key).submissions
                    own = [a.answers for a in attempts if a.student.id == sheet.student.id]
                    assert (own[-1] if own else {}) == promised, seed
                outcomes.add((was_closed, promised == filled(sitting.saved)))
    assert len(outcomes) == (4 if mode == "assessed" else 2)


def test_a_page_brings_back_what_a_restored_backup_lacks():
    sent = Sent({"a": "new", "b": "same"}, {"a": (5, "new"), "b": (1, "same")}, "laptop", 9)
    merged = merge({"a": "old", "b": "same"}, {"a": Revision(2), "b": Revision(1)}, sent)
    assert merged.answers == {"a": "new", "b": "same"} and merged.revisions["a"].number == 6
