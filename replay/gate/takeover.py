"""Questions that a change to the articles would take away from where they belong."""

from collections.abc import Iterable, Iterator

from dripstone.events.schema.knowledge import Article, Phrasing
from dripstone.handlers.likeness.features import wording
from dripstone.projections.shared.article_index import article_index
from dripstone.projections.shared.knowledge import Knowledge
from dripstone.projections.shared.phrasings import words_of
from dripstone.projections.store import Store


def takeovers(store: Store, before: Knowledge, after: Knowledge) -> list[str]:
    """Reasons to reject. They are stored, so they name a recorded question by its event."""
    revised = {each.id: each.article for each in after.articles.revisions[before.revised : after.revised]}
    changed = [each for each, article in revised.items() if article]
    if not changed:
        return []
    return [
        *_from_articles(store, before, after, changed),
        *_from_protected_packs(store, before, after, changed),
        *_from_themselves(store, filter(None, revised.values())),
    ]


def _from_articles(store: Store, before: Knowledge, after: Knowledge, changed: list[str]) -> Iterator[str]:
    """A question's own wording always leads to its article, so only the same wording can take it over."""
    index = article_index(store, after)
    for taker in changed:
        shared_questions = index.at_risk(taker)
        had = _wordings(store, before.article(taker)) if shared_questions else set()
        for other, question in shared_questions:
            if wording(words_of(store, question)) not in had and (owner := after.article(other)):
                yield (
                    f'it takes over {_named(question)} from article {other} ("{owner.title}"): '
                    "leave that question out, or edit or supersede that article"
                )


def _from_protected_packs(store: Store, before: Knowledge, after: Knowledge, changed: list[str]) -> Iterator[str]:
    old, new = article_index(store, before), article_index(store, after)
    for pack in after.lexicon.packs:
        for term in pack.terms if pack.kind != "domain" else ():
            asked = (f"What is {article}{name}?" for name in (term.name, *term.synonyms) for article in ("", "a "))
            if any(new.match(text).sure in changed and not old.match(text).sure for text in asked):
                yield f"it would define {term.name!r}, which belongs to the protected pack {pack.name!r}"


def _from_themselves(store: Store, articles: Iterable[Article]) -> Iterator[str]:
    for article in articles:
        for each in article.not_for:
            if wording(words_of(store, each)) == wording(article.title):
                yield f"an article's title cannot be one of its near misses, as {_named(each)} would be"


def _named(question: Phrasing) -> str:
    return f'"{question}"' if isinstance(question, str) else f"the question in event {question}"


def _wordings(store: Store, article: Article | None) -> set[str]:
    questions = (article.title, *article.questions) if article else ()
    return {wording(text) for question in questions if (text := words_of(store, question))}
