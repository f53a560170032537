from talk import CAUSE, QUESTION, taught

TITLE = "How long does a refund take?"
FAQ = f'question,answer\n{TITLE},"Five days.\nGift cards are excluded."\nDo you ship to Canada?,Yes.\n'


def refunds(memory):
    proposal = memory.teach("Five dyas.", title=TITLE, questions=["When do I get my money back?"])
    return memory.accept(proposal.id, reviewer="rae").article_ids[0]


def upload(client, content, name="faq.csv"):
    return client.post("/articles/upload", files={"file": (name, content.encode())})


def test_an_article_is_written_found_and_edited(client, on_disk):
    client.post(
        "/articles/new", data={"title": TITLE, "text": "Five dyas.", "questions": "Refund time?\r\n\r\nIs it slow?"}
    )
    (article,) = on_disk.accept(on_disk.proposals()[0].id, reviewer="rae").article_ids
    assert [TITLE in client.words(f"/articles?q={word}") for word in ("dyas", "canada")] == [True, False]
    form = {
        "title": TITLE,
        "title_was": TITLE,
        "text": "Five days.",
        "text_was": "Five dyas.",
        "remove_text": "Is it slow?",
    }
    before, _, after = (
        client.words(client.post(f"/articles/{article}/edit", data=form)).partition("Before")[2].partition("After")
    )
    assert "Five dyas." in before and "Five days." in after
    on_disk.accept(on_disk.proposals()[1].id, reviewer="rae")
    assert (on_disk.article(article).text, list(on_disk.article(article).questions)) == ("Five days.", ["Refund time?"])


def test_trying_a_question_says_why_it_matched_and_records_nothing(client, on_disk):
    refunds(on_disk)
    seq = on_disk.seq
    page = client.get("/try", params={"q": "how long will my refund take"})
    assert "Five dyas." in page.text and "<mark>refund</mark>" in page.text
    assert "Not answered" in client.words("/try?q=Do+you+sell+hats%3F") and on_disk.seq == seq


def test_an_upload_proposes_only_what_changed(client, on_disk):
    assert "Gift cards are excluded." in client.words(client.follow(upload(client, FAQ), "pending"))
    on_disk.accept(on_disk.proposals()[0].id, reviewer="rae")
    assert "nothing to propose" in client.words(upload(client, FAQ))
    changes = client.words(client.follow(upload(client, FAQ.replace("Yes.", "Not yet.")), "pending"))
    assert "Not yet." in changes and "Gift cards" not in changes


def test_a_bad_upload_is_named_as_she_knows_it_and_stores_nothing(client, on_disk):
    seq, page = on_disk.seq, upload(client, "colour,size\nred,9\n", "stock.csv")
    assert (
        page.status_code == 400
        and " stock.csv" in client.words(page)
        and "/stock.csv" not in page.text
        and "columns" not in page.text
    )
    assert client.post("/articles/upload").status_code == 400 and on_disk.seq == seq


def test_a_replacement_links_to_what_it_replaced(client, on_disk):
    (old,) = taught(on_disk, CAUSE).chain_ids
    refused = client.post("/teach", data={"sentence": "Hmm, well now", "supersedes": old})
    assert refused.status_code == 400 and "Hmm, well now" in client.values(refused, "sentence")
    client.post("/teach", data={"sentence": "Disk alerts are caused by backups.", "supersedes": old})
    (new,) = on_disk.accept(on_disk.proposals()[-1].id, reviewer="rae").chain_ids
    assert client.link(client.get(f"/audit/{new}"), old[:10]) == f"/audit/{old}"


def test_what_has_settled_is_proposed_and_the_rest_says_what_it_lacks(client, on_disk):
    for text in (QUESTION, "Why is the VPN slow?", CAUSE, *["ok"] * 6):
        on_disk.observe(text, scope="s")
    page = client.post("/propose").text
    assert "caused by log growth" in page and "1 candidate not ready" in page
    client.post("/teach", data={"term": "zorblax", "definition": "our billing service"})
    assert [(each.kind, each.state) for each in on_disk.proposals()] == [("chain", "pending"), ("pack", "pending")]
