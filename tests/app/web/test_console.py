import re
import time

import pytest
from starlette.testclient import TestClient
from talk import CAUSE, QUESTION, wait

from dripstone.web.server import ACTIONS, PAGES, application

HOME = "http://127.0.0.1:8765"
ROOT = "/unguessable"
MARKUP = '<script>alert("x")</script>'


@pytest.fixture
def stranger(on_disk):
    with TestClient(application(on_disk, "secret", ROOT), HOME + ROOT, headers={"origin": HOME}) as client:
        yield client


@pytest.fixture
def browser(stranger):
    assert stranger.get("/?token=secret").url.query == b""
    return stranger


def crawl(browser):
    pages, waiting = {}, ["/"]
    while waiting:
        if (path := waiting.pop()) not in pages:
            response = browser.get(path)
            assert response.status_code == 200, (path, response.text)
            pages[path] = response.text
            links = re.findall(r'(?:href|src)="([^"]*)"', response.text)
            assert all(link.startswith((ROOT, "?")) for link in links)
            links = [link.removeprefix(ROOT) for link in links]
            waiting += [(path.partition("?")[0] * (link[0] == "?") + link).replace("&amp;", "&") for link in links]
    return pages


def test_nothing_opens_without_the_token(stranger):
    assert {stranger.get(path).status_code for path in (*PAGES, "/?token=wrong", "/?token=é", "/static/live.js")} == {
        401
    }
    assert {stranger.post(path).status_code for path in ACTIONS} == {401}


def test_the_token_is_not_sent_to_another_local_server(browser):
    assert "secret" in browser.build_request("GET", "/vault").headers["cookie"]
    assert "cookie" not in browser.build_request("GET", "http://127.0.0.1:9999/").headers


def test_another_host_or_origin_is_refused(browser, on_disk):
    seq, form = on_disk.seq, {"sentence": CAUSE}
    for host in ("example.com", "127.0.0.1.example.com", "localhost:1@example.com"):
        assert browser.get("/?token=secret", headers={"host": host, "origin": f"http://{host}"}).status_code == 403
    for origin in ("http://example.com", "http://127.0.0.1:1", "null"):
        assert browser.post("/teach", data=form, headers={"origin": origin}).status_code == 403
    del browser.headers["origin"]
    assert browser.post("/teach", data=form).status_code == 403
    assert on_disk.seq == seq


def test_every_page_of_an_empty_store_opens(browser):
    assert set(crawl(browser)) >= PAGES.keys() - {"/audit/{id:path}", "/log/live"}


def test_every_link_leads_to_a_page_that_shows_text_as_text(browser, on_disk):
    scope = f'">{MARKUP}&x=/..'
    for text in (f"{QUESTION} {MARKUP}", CAUSE, "The cache needs a restart.", "Why is the VPN slow?", *["ok"] * 6):
        on_disk.chat(text, scope=scope, speaker=MARKUP)
    on_disk.observe("The cache doesn't need a restart. FTP uses encryption.", scope=scope, speaker="eli")
    on_disk.accept(on_disk.propose_all()[0].proposal.id, reviewer=MARKUP, note=MARKUP)
    on_disk.define("zorblax", MARKUP)
    on_disk.teach("Slow queries are not caused by lock contention")
    on_disk.build_course("alert", name=MARKUP)
    on_disk.observe("gone", scope="erased")
    on_disk.erase(scope="erased")
    pages = crawl(browser)
    assert [path for path, page in pages.items() if "<script>" in page] == []
    assert {re.search(r"<title>(\w+)", page)[1] for path, page in pages.items() if "audit" in path} == {
        *("Entry", "Chain", "Proposal", "Candidate", "Event")
    }
    assert "FTP does not use encryption" in pages["/conflicts"] and "&lt;script&gt;" in pages["/"]


def test_a_sentence_that_cannot_be_read_is_kept_and_a_key_term_gets_it_through(browser, on_disk):
    form = {"intent": "procedure", "subject": "java", "state": "install", "connective": "done_by"}
    form["sentence"] = "Run: sudo apt install default-jdk"
    refused = browser.post("/teach", data=form)
    assert refused.status_code == 400 and form["sentence"] in refused.text
    review = browser.post("/teach", data=form | {"object": "apt"}).url.path.replace(f"{ROOT}/audit", "/review")
    assert browser.post(review, data={"decision": "accept", "reviewer": ""}).status_code == 400
    assert browser.post(review, data={"decision": "accept", "reviewer": "Zoë"}).status_code == 200
    assert browser.post(review, data={"decision": "reject", "reviewer": "Zoë"}).status_code == 409
    assert "default-jdk" in on_disk.chat("How do I install Java?", scope="s").reply


def test_what_has_settled_is_proposed_and_the_rest_says_what_it_lacks(browser, on_disk):
    for text in (QUESTION, "Why is the VPN slow?", CAUSE, *["ok"] * 6):
        on_disk.observe(text, scope="s")
    page = browser.post("/propose").text
    assert "caused by log growth" in page and "1 candidate not ready" in page
    browser.post("/teach", data={"intent": "definition", "subject": "zorblax", "sentence": "our billing service"})
    assert [(each.kind, each.state) for each in on_disk.proposals()] == [("chain", "pending"), ("pack", "pending")]


def test_filters_search_and_paging(browser, on_disk):
    for number in range(60):
        on_disk.observe(f"I own kiosk {number}.", scope="s")
    on_disk.observe("My sister lives in Lisbon.", scope="other")
    wait(on_disk, 2)
    for path in ("/vault?scope=s", "/turns?scope=s", "/turns?scope=s&q=kiosk"):
        first, second = (browser.get(f"{path}&page={page}").text for page in (1, 2))
        assert sorted(map(int, re.findall(r"kiosk (\d+)", first + second))) == list(range(60))
        assert 'rel="next"' in first and 'rel="next"' not in second
    assert browser.get("/vault?scope=s&status=speculative").text.count("I own") == 4
    assert ["Lisbon" in browser.get(f"/vault?scope={scope}&q=sister").text for scope in ("s", "other")] == [False, True]
    assert {browser.get(path).status_code for path in ("/vault?page=x", "/vault?status=x", "/audit/none")} == {400}


def test_the_log_page_shows_damage(browser, on_disk):
    def settled():
        while "Verifying" in (page := browser.get("/log").text):
            time.sleep(0.02)
        return page

    assert "Verified" in settled()
    holdout = next(event.event["seal"] for event in on_disk.tail() if event.summary == "holdout split")
    (on_disk.path / "objects" / f"{holdout}.json").write_text("[]")
    browser.post("/verify")
    assert "Verification failed" in settled()
