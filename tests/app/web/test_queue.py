import pytest

PARCELS = ["Where is my parcel?", "Where is my parcel now?", "Where is my parcel, please?", "Where is my parcel label?"]
HOURS = ["What are your opening hours?", "What are your opening hours today?"]
ANSWER = "Open the link in your e-mail.\r\n\r\n1. Choose Track.\r\n2. See https://shop.example/track"


@pytest.fixture
def asked(on_disk):
    return {text: on_disk.observe(text, scope=f"guest-{n}").seq for n, text in enumerate([*PARCELS, *HOURS])}


def answer(client, gap, unticked=(), **fields):
    shown = client.values(gap, "shown")
    form = {"do": "propose", "title": "How do I track a parcel?", "text": ANSWER, "back": client.values(gap, "back")[0]}
    form |= {"shown": shown, "ticked": [seq for seq in shown if int(seq) not in unticked], **fields}
    return client.post(gap.url.path.removeprefix(client.root), data=form)


def accept(client, page):
    form = {
        "decision": "accept",
        "reviewer": "Zoë",
        **{name: client.values(page, name)[0] for name in ("seen", "back")},
    }
    return client.post(page.url.path.replace(f"{client.root}/audit", "/review"), data=form)


def test_a_gap_becomes_an_article_without_the_unticked_and_she_returns_to_her_search(client, on_disk, asked):
    queue = client.get("/?q=parcel")
    assert "opening hours" not in queue.text
    proposal = answer(client, client.follow(queue, "parcel"), [asked[PARCELS[3]]])
    past = client.words(proposal).partition("Past questions")[2]
    assert [text in past for text in PARCELS] == [True, True, True, False]
    accepted = accept(client, proposal)
    assert client.link(accepted, "Back to the queue") == "/?q=parcel#row-1"
    assert ANSWER.replace("\r", "") in on_disk.chat("where is my parcel", scope="new").reply
    assert on_disk.chat(PARCELS[3], scope="new").grounding_source == "none"
    article = client.words(client.follow(client.get("/articles"), "How do I track a parcel?"))
    assert "A question was asked. Where is my parcel" in article


def test_an_error_keeps_what_was_typed_and_ticked_and_names_a_field_of_the_form(client, asked):
    gap = client.follow(client.get("/"), "parcel")
    page = answer(client, gap, [asked[PARCELS[3]]], title="x" * 20_000, questions="Any news of my box?")
    assert page.status_code == 400 and "“Title”" in client.words(page) and "`" not in client.words(page)
    assert "2. See https://shop.example/track" in page.text and "Any news of my box?" in page.text
    assert [f'value="{asked[text]}" checked' in page.text for text in PARCELS] == [True, True, True, False]


def test_what_she_typed_is_kept_when_a_colleague_has_answered_the_gap(client, on_disk, asked):
    gap = client.follow(client.get("/"), "opening hours")
    accept(client, answer(client, gap, text="Nine to five."))
    page = answer(client, gap)
    assert "has left the queue" in client.words(page) and "2. See https://shop.example/track" in page.text


def test_a_gap_is_added_to_an_article_that_is_found_by_search(client, on_disk, asked):
    taught = on_disk.teach("Nine to five.", title="When can I visit the shop?")
    (article,) = on_disk.accept(taught.id, reviewer="rae").article_ids
    gap = client.follow(client.get("/"), "opening hours")
    assert client.values(answer(client, gap, do="find", find="visit"), "add_to") == [article]
    accept(client, answer(client, gap, do="", add_to=article, questions="Are you open late?"))
    assert "Are you open late?" in on_disk.article(article).questions
    assert "Nine to five." in on_disk.chat(HOURS[0], scope="new").reply and "opening hours" not in client.words("/")


def test_a_reply_can_be_the_draft_and_what_is_personal_in_it_is_flagged(client, on_disk):
    on_disk.observe(PARCELS[0], scope="ann")
    reply = "Your parcel left our depot today, so write to ann@mail.example for its tracking link."
    lead = on_disk.observe(reply, scope="ann", role="assistant", speaker="Sam")
    page = answer(client, client.follow(client.get("/"), "parcel"), do="", draft=lead.seq)
    assert f"shop.example/track\n\n{reply}</textarea>" in page.text and "personal: “ann@mail.example”" in client.words(
        page
    )


def test_gaps_are_dismissed_restored_and_merged(client, on_disk, asked):
    parcels, hours = client.values(client.get("/"), "gap")
    page = client.post("/gaps", data={"do": "dismiss", "gap": hours, "back": "/"})
    assert "Dismissed 1 gap" in client.words(page) and "opening hours" not in page.text
    assert "opening hours" in client.words("/?dismissed=1")
    client.post("/gaps", data={"do": "restore", "gap": client.values(page, "gap")[0]})
    assert "tick two or more" in client.words(client.post("/gaps", data={"do": "merge", "gap": hours}))
    client.post("/gaps", data={"do": "merge", "gap": [parcels, hours]})
    assert [gap.askers for gap in on_disk.gaps()] == [6]


def test_each_gap_is_on_one_page(client, on_disk):
    things = "apple brick cloud drum eagle fern glove harp igloo jacket kettle lemon mango nutmeg otter piano quilt"
    for thing in [*things.split(), "rocket", "saddle", "tulip", "umbrella", "violin"]:
        on_disk.observe(f"{thing} {thing[::-1]}?", scope=thing)
    first = client.get("/")
    shown = client.values(first, "gap") + client.values(client.follow(first, "Next"), "gap")
    assert shown == [gap.id for gap in on_disk.gaps(limit=None)]


def test_the_overview_shows_the_share_answered_and_what_grows(client, on_disk):
    on_disk.accept(on_disk.teach("Nine to five.", title=HOURS[0]).id, reviewer="rae")
    on_disk.chat(HOURS[0], scope="early", at="2026-03-02T10:00:00Z")
    for number, text in enumerate(PARCELS[:3]):
        on_disk.chat(text, scope=f"late-{number}", at="2026-03-11T10:00:00Z")
    words = client.words("/overview")
    assert "25% of requests answered" in words and "100% 2 Mar 1 0% 9 Mar 3" in words
    assert "Growing topics Where is my parcel" in words and f"Most used articles {HOURS[0]}" in words
