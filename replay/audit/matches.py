"""Why a text fits an article."""

from msgspec import Struct

from dripstone.events.schema.messages import MAX_TEXT, check_text
from dripstone.projections.scope.rows import Turn
from dripstone.projections.shared.article_index import article_index
from dripstone.projections.shared.knowledge import Knowledge
from dripstone.projections.store import Store


class ArticleMatch(Struct, frozen=True):
    """It holds the asker's own words and the reviewer's, and never those of another recorded turn."""

    id: str
    title: str
    sure: bool  # it is the answer, and not only a suggestion
    words: list[str]  # of the text, that made the match. Those that count most come first
    score: int  # of 1,000


def matches(store: Store, text: str) -> list[ArticleMatch]:
    """The articles that a text would get today, the best first. Nothing is recorded."""
    check_text("text", text, MAX_TEXT)
    match = article_index(store).match(text)
    return _explained(store, store.shared.now, text, list(match.near), match.sure is not None)


def cited_matches(store: Store, turn: Turn) -> list[ArticleMatch]:
    """Those that a recorded turn got, with the articles as they were then."""
    cited = [citation.id for citation in turn.citations if citation.kind == "article"]
    if not cited:
        return []
    return _explained(store, store.shared.at(turn.seq), turn.text, cited, turn.grounding_source == "corpus")


def _explained(store: Store, knowledge: Knowledge, text: str, ids: list[str], sure: bool) -> list[ArticleMatch]:
    return [
        ArticleMatch(each.id, article.title, sure and each.id == ids[0], each.words, each.score)
        for each in article_index(store, knowledge).explain(text, ids)
        if (article := knowledge.article(each.id))
    ]
