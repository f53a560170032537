import json

import pytest
from click.testing import CliRunner

from dripstone import Runtime
from dripstone.cli.main import dripstone

ACCEPT = "--accept", "--reviewer", "rae"


@pytest.fixture(autouse=True)
def shop(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DRIPSTONE_STORE", "shop")
    with Runtime.open("shop", starter=False) as memory:
        for n, text in enumerate(["Do you ship to Canada?", "Can you ship to Canada?"]):
            memory.observe(text, scope=f"customer {n}")
            memory.observe("Hi! Yes, we ship to Canada, and it takes a week.", scope=f"customer {n}", role="assistant")
        yield memory


def run(*arguments, code=0, typed=None):
    result = CliRunner().invoke(dripstone, arguments, input=typed, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def proposed(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)["id"]


def test_a_gap_is_answered_from_an_agents_reply_and_then_edited(shop):
    (gap,) = shop.gaps()
    shown = run("teach", "--gap", gap.id, "--lead", f"seq:{gap.leads[0].seq}", "--author", "pat").stdout
    assert "The title is the words of user in customer" in shown and "answers 2 past questions" in shown
    run("review", proposed("revise", shop.proposals()[0].id, "--title", "Do you deliver abroad?"), *ACCEPT)
    (article,) = shop.articles()
    assert (article.title, article.text) == ("Do you deliver abroad?", "Yes, we ship to Canada, and it takes a week.")
    assert all(part in run("audit", article.id).stdout for part in (gap.id, "Drafted from", "accepted by rae"))
    edit = run("corpus", "edit", article.id, "--text", "-", typed="Not now.\nAsk in May.\n").stdout
    assert "old:    Yes, we ship" in edit and "new:    Not now.\n            Ask in May." in edit
    assert "canada" in run("corpus", "try", "will you ship to Canada").stdout


def test_an_acceptance_with_other_effects_shows_them_and_waits(shop):
    first, second = (proposed("pack", "define", "levain", meaning) for meaning in ("a starter", "a leaven"))
    run("review", first, *ACCEPT)
    assert "out of date" in run("proposals").stdout
    assert "old:    a starter" in run("review", second, *ACCEPT, code=1).stdout
    run("review", second, *ACCEPT)
    assert shop.terms("local")[0].definition == "a leaven"


def test_an_faq_reports_what_it_leaves_out(tmp_path):
    (tmp_path / "faq.csv").write_text("question,answer\nWhen do you open?,At nine.\nWhen do you open?,At ten.\n")
    assert "line 3" in run("corpus", "import", "faq.csv").stderr


def test_a_text_that_makes_no_chain_points_to_articles():
    assert "--question" in run("teach", "Just pop in whenever!", code=2).stderr
