"""Who gets in: registration, every bad token, roles, courses and visits."""

import base64
import json
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from hashlib import sha256

import pytest
from joserfc import jwt
from joserfc.jwk import KeySet, OctKey
from lti.mock_lms import INSTRUCTOR, LEARNER, LTI, ROLE, fields_of, rsa_key
from support import ROOT
from werkzeug.test import Client

import exgen
from exgen.errors import InputError
from exgen.lms.lti import launches
from exgen.lms.lti.network import origin_of
from exgen.lms.lti.tool import opened_tool, set_up
from exgen.records.key import load_key
from exgen.records.lti_store import Platform, opened_lti
from exgen.web.lti import entrance
from exgen.web.sites import open_site


def test_only_an_admitted_lms_can_register_and_only_once(unregistered):
    campus, lms = unregistered, unregistered.lms
    query, own = lms.registration_query(), campus.invitation(lms.url)
    other = campus.invitation(campus.url)
    for address, cause in [
        ("/lti/register/guess" + query, "unknown"),
        (other + query, "was not admitted"),
        (own, "paste it"),
    ]:
        reply = campus.client.get(address)
        assert (reply.status_code, cause in reply.text) == (403, True)
    assert lms.calls == 0
    assert "No LMS is registered" in campus.command("status").output
    assert campus.client.get(own + query).status_code == 200
    assert campus.client.get(own + query).status_code == 403
    assert lms.calls == 1


def test_a_notice_is_sent_as_a_page(unregistered):
    """As plain text it shows its source, and the LMS's registration window never closes."""
    campus, lms = unregistered, unregistered.lms
    replies = [
        campus.client.get(campus.invitation(lms.url) + lms.registration_query()),
        campus.post({}),
        campus.client.get("/lti/in/ended/"),
    ]
    assert [(reply.mimetype, "<h1>" in reply.text) for reply in replies] == [
        ("text/html", True)
    ] * 3


def test_an_admitted_lms_cannot_register_as_another(unregistered):
    campus, lms = unregistered, unregistered.lms
    address = campus.invitation(lms.url) + lms.registration_query()
    lms.url = campus.url
    assert "was not admitted" in campus.client.get(address).text
    assert lms.tool is None


def test_an_lms_entered_by_hand(unregistered):
    campus, lms = unregistered, unregistered.lms
    shown = re.findall(r"http\S+/lti/\w+", campus.command("status").output)
    lms.tool = {"redirect_uris": shown[1:2], "jwks_uri": shown[2]}
    urls = [f"--{name}-url={lms.url}/{name}" for name in ("auth", "token", "keys")]
    campus.command("add", "--issuer", lms.url, "--client-id", "client", *urls)
    campus.pick()
    assert campus.launch("grace").status_code == 303
    # It named no deployment, so one is let in only where something was picked.
    assert campus.launch("grace", **{LTI + "deployment_id": "2"}).status_code == 403
    address = campus.launch("grace").location
    campus.command("remove", 1)
    assert campus.client.get(address).status_code == 403
    assert campus.client.post("/lti/login", data=lms.login_fields({})).status_code == 401


def test_no_bad_token_lets_anybody_in(campus, monkeypatch):
    now, good = int(time.time()), campus.lms.claims("eve", link=0)

    def refusal(fields, origin=None):
        reply = campus.post(fields, origin)
        assert reply.status_code in (401, 403) and reply.location is None
        return reply.text

    for change, cause in [
        ({"exp": now - 120}, "expired"),
        ({"exp": None}, "exp"),
        ({"iat": now + 600}, "future"),
        ({"iss": campus.url}, "iss"),
        ({"aud": "another"}, "another tool"),
        ({"aud": ["client", "another"]}, "another tool"),
        ({"azp": "another"}, "another tool"),
        ({"nonce": "own"}, "nonce"),
        ({"nonce": None}, "nonce"),
        ({"sub": None}, "sub"),
        ({LTI + "deployment_id": "2"}, "deployment"),
        ({LTI + "context": {"id": "biology"}}, "Nothing was picked"),
        ({LTI + "context": None}, "context"),
        ({LTI + "custom": {"exgen_item": "quiz-other"}}, "Nothing was picked"),
        ({LTI + "version": "1.1"}, "version"),
        ({LTI + "message_type": "LtiOther"}, "message_type"),
        ({LTI + "resource_link": None}, "what to open"),
        ({LTI + "roles": []}, "role"),
        ({LTI + "roles": [f"{ROLE}#Mentor"]}, "role"),
        ({LTI + "roles": [ROLE.replace("membership", "institution/person#Instructor")]}, "role"),
    ]:
        assert cause in refusal(campus.token_for(good | change)), change
    assert "signature" in refusal(campus.token_for(good, key=rsa_key("tool")))
    shared = OctKey.import_key(json.dumps(campus.lms.keys()))
    assert "algorithm" in refusal(campus.token_for(good, key=shared, algorithm="HS256"))
    fields = campus.token_for(good)
    unsigned = base64.urlsafe_b64encode(b'{"alg":"none","kid":"lms"}').decode().rstrip("=")
    for token in (f"{unsigned}.{fields['id_token'].split('.')[1]}.", "", "a.b.c", "é"):
        assert "not valid" in refusal(fields | {"id_token": token})
    assert "did not start here" in refusal(fields | {"state": "x" + fields["state"]})
    assert "nonce" in refusal(fields | {"state": campus.token_for(good)["state"]})
    for origin in (campus.url, "null"):
        assert "not from a page of the admitted LMS" in refusal(fields, origin)
    with monkeypatch.context() as patch:
        patch.setattr(launches, "_LOGIN_SECONDS", -1)
        assert "too old" in refusal(fields)
    assert len(load_key(campus.build).sheets) == 2

    assert campus.post(fields).status_code == 303
    assert "used before" in refusal(fields)
    campus.restart()
    assert "used before" in refusal(fields)


def test_an_lms_may_change_its_key(campus, monkeypatch):
    monkeypatch.setattr(launches, "_KEYS_REST_SECONDS", 0)
    campus.lms.key = rsa_key("tool")
    assert campus.launch("grace").status_code == 303


def test_picking_takes_a_role_and_the_code_once(campus):
    assert campus.lms.links[0]["title"] == "Week <3>"
    assert campus.lms.links[0]["lineItem"]["scoreMaximum"] == 3
    assert campus.launch("eve", LEARNER, None).status_code == 403
    assert campus.pick(user="eve", course="biology", code="wrong").status_code == 403
    assert campus.launch("eve", INSTRUCTOR, course="biology").status_code == 403
    assert campus.pick(course="evening", code="not asked").status_code == 200
    assert campus.launch("grace", course="evening").status_code == 303
    campus.command("init", "--url", campus.url, "--new-code")
    assert campus.pick(course="summer", code="not asked").status_code == 403
    assert campus.pick(course="summer", code=f" {campus.code.upper()} ").status_code == 200


def test_only_staff_reach_the_desk(campus):
    campus.sit("grace", 1)
    for role in (INSTRUCTOR, f"{ROLE}/Instructor#TeachingAssistant"):
        desk = campus.client.get(campus.launch("tom", role).location + "desk/marks")
        assert "Grace" in desk.text and "Set-Cookie" not in desk.headers
        assert campus.lms.url in desk.headers["Content-Security-Policy"]
    for visit in (campus.launch("grace"), campus.launch("eve", INSTRUCTOR, None, course="art")):
        assert campus.client.get(visit.location + "desk/marks").status_code == 404
    for path in ("/desk/marks", "/lti/desk/marks"):
        assert campus.client.get(path).status_code == 404


def test_a_visit_is_framed_by_its_lms_alone_and_ends(campus, monkeypatch):
    address = campus.launch("grace").location
    page = campus.client.get(address)
    assert page.headers["Content-Security-Policy"].endswith(f"ancestors 'self' {campus.lms.url}")
    assert "Set-Cookie" not in page.headers and "Sign out" not in page.text
    campus.restart()
    assert campus.client.get(address).status_code == 200
    assert campus.client.get(address[:-2] + "/").status_code == 403
    front = campus.client.get("/")
    assert "Private code" in front.text
    assert front.headers["Content-Security-Policy"].endswith("frame-ancestors 'none'")
    monkeypatch.setattr(entrance, "VISIT_SECONDS", -1)
    assert "signed out" in campus.client.get(campus.launch("grace").location).text


def test_where_cookies_are_kept_a_copied_address_is_useless(campus):
    own = Client(campus.app)

    def enter(user):
        fields = campus.token_for(campus.lms.claims(user, link=0), own)
        return campus.post(fields, "null", own).location

    address = enter("grace")
    assert own.get(address).status_code == 200
    assert campus.client.get(address).status_code == 403
    assert own.get(enter("next")).status_code == 200
    assert own.get(address).status_code == 403


def test_practice_keeps_progress_without_a_cookie(campus):
    choices = campus.client.get(campus.launch("teacher", INSTRUCTOR, None).location).text
    campus.pick(re.search(r'value="(topic-\w+)"[^>]*> Proximity', choices)[1])
    assert "lineItem" not in campus.lms.links[1]
    address = campus.launch("grace", link=1).location
    before = campus.client.get(address).text
    assert "Proximity" in before and "Evaluation" not in before
    problem = campus.client.get(address + "next/proximity").location
    box = re.search(r'name="(Q1\.[^"]+)"', page := campus.client.get(problem).text)[1]
    checked = campus.client.post(problem, data=fields_of(page) | {box: "1", "do": "check"})
    assert checked.status_code == 200 and "Set-Cookie" not in checked.headers

    assert 'id="share"' not in checked.text
    assert campus.client.get(address + "own/kind/distance").status_code == 404

    def seen_by(user):
        visit = campus.launch(user, link=1).location
        return campus.client.get(visit).text.replace(visit, address)

    assert seen_by("grace") != before == seen_by("other")


def test_practice_leaves_out_copies_of_a_quizs_fixed_data_and_statements(campus, tmp_path):
    def listed():
        topic = "topic-" + sha256(b"evaluation").hexdigest()[:12]
        campus.pick(topic)
        address = campus.launch("grace", link=1).location
        return "three-animals-lecture" in campus.client.get(address + "topic/evaluation").text

    assert listed()
    for name in ("three-animals-lecture", "reading-the-scores"):
        shutil.copy(*ROOT.glob(f"problem_banks/*/{name}.yaml"), tmp_path)
    quiz = tmp_path / "exam.yaml"
    quiz.write_text("problems: [three-animals-lecture.yaml, reading-the-scores.yaml]")
    exgen.build(quiz, tmp_path / "exam", variants=1, formats=["md"])
    campus.restart(tmp_path / "exam")
    assert not listed()
    campus.pick("topic-" + sha256(b"concepts").hexdigest()[:12])
    address = campus.launch("grace", link=3).location
    assert campus.client.get(address + "problem/reading-the-scores/1").status_code == 404
    assert campus.client.get(address + "problem/late-buses-gain").status_code == 303


def test_a_site_without_lti_has_none_of_it(campus):
    address = campus.launch("grace").location
    with open_site([campus.build]) as site:
        client = site.app.test_client()
        for path in ("/lti/keys", "/lti/login", "/lti/launch", address):
            assert client.get(path).status_code == 404
        assert "Private code" in client.get("/", headers={"exgen.sheet": "any"}).text


def test_the_extra_is_named_when_it_is_missing(tmp_path):
    script = "import sys; sys.modules['joserfc'] = None; from exgen.cli import main; main()"
    command = [sys.executable, "-c", script, "lti", "status", str(tmp_path)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, "exgen-knn[lti]" in done.stderr) == (2, True)


def test_addresses_are_https_origins():
    assert origin_of("HTTPS://LMS.example.edu:443/moodle/") == "https://lms.example.edu"
    for bad in (
        "lms.example.edu",
        "http://lms.example.edu",
        "https://a;b",
        "https://a@b",
        "https://[",
    ):
        with pytest.raises(InputError, match="not an HTTPS address"):
            origin_of(bad)


def test_the_key_is_private_and_outlives_a_new_address(tmp_path):
    set_up(tmp_path / "lti", "https://old.example.edu")
    with opened_tool(tmp_path / "lti") as tool:
        keys = KeySet.import_key_set(tool.public_keys())
    set_up(tmp_path / "lti", "https://new.example.edu/")
    names = dict.fromkeys(("issuer", "client_id", "auth_url", "token_url", "keys_url"), "x")
    with opened_tool(tmp_path / "lti") as tool:
        assert tool.address("keys") == "https://new.example.edu/lti/keys"
        assert (
            jwt.decode(tool.sign(Platform(**names, addresses=()), "a", {}), keys).claims["aud"]
            == "a"
        )
        assert not any(key.is_private for key in keys)
        assert sys.platform == "win32" or not tool.store.path.stat().st_mode & 0o077


def test_format_1_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / "lti.sqlite3")) as stored:
        stored.executescript((ROOT / "tests" / "lti" / "format-1.sql").read_text(encoding="utf-8"))
    with opened_lti(tmp_path) as store:
        assert store.platforms()[1].deployments == ("1",)
        assert store.is_picked((1, "1", "ml"), "quiz-abc") and store.is_owner("lti-teacher")
        assert store.seat("abc", "lti-ada") == ("1001", "tag", "")
        assert [(cell.user, cell.wanted, cell.sent) for cell in store.grades("abc")] == [
            ("ada", "2 3", "1 3")
        ]
        assert store.visit("secret").sheet == "tag"
