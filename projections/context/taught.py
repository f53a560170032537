"""The reviewed articles and chains that match a message."""

from dripstone.events.schema.knowledge import Article
from dripstone.events.schema.turns import Citation, Note
from dripstone.handlers.reading import terms_in
from dripstone.projections.context.layout import Line, line_of
from dripstone.projections.shared.article_index import article_index
from dripstone.projections.shared.corpus import TaughtChain
from dripstone.projections.store import Store

_MOST_CHAINS, _MOST_CONSIDERED = 3, 24


def article_lines(store: Store, message: str) -> tuple[list[Line], list[Line]]:
    """The article that surely answers the message, or else those that may."""
    match, knowledge = article_index(store).match(message), store.shared.now
    marks = () if match.sure else ("may not apply",)
    articles = ((each, knowledge.article(each)) for each in ([match.sure] if match.sure else match.near))
    lines = [article_line(Note("taught", None, each, marks), article) for each, article in articles if article]
    return (lines, []) if match.sure else ([], lines)


def chain_lines(store: Store, message: str) -> list[Line]:
    """First those with both ends in the message, then those whose subject is in it. The newest wins a tie."""
    knowledge = store.shared.now
    terms = dict.fromkeys(terms_in(message, knowledge.lexicon))
    found = {
        taught.id: ((key.subject not in terms, key.object not in terms, -taught.since), taught)
        for term in terms
        for key, taught in knowledge.chains_on(term)[-_MOST_CONSIDERED:]
        if taught.proposal or key.subject in terms  # a starter chain is too general to show for its object alone
    }
    best = sorted(found.values(), key=lambda each: each[0])[:_MOST_CHAINS]
    return [chain_line(Note("taught", taught=taught.id), taught) for _, taught in best]


def article_line(note: Note, article: Article) -> Line:
    return line_of(note, Citation("article", note.taught or "", article.text), title=article.title)


def chain_line(note: Note, taught: TaughtChain) -> Line:
    return line_of(note, Citation("chain", taught.id, taught.chain.sentence))
