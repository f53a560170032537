"""Writing, editing and listing articles."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from dripstone.events.errors import InputError, NotFoundError, RefusedError
from dripstone.events.schema.changes import ArticleEdit, ArticleProposal, CaseEdit
from dripstone.events.schema.knowledge import Article, Phrasing
from dripstone.events.schema.messages import check_text
from dripstone.handlers.likeness.features import wording
from dripstone.handlers.likeness.personal import personal_details
from dripstone.handlers.likeness.requests import title_in
from dripstone.handlers.teaching.articles import LONGEST_QUESTION, LONGEST_TEXT, MOST_QUESTIONS, mentions, one_line
from dripstone.projections import lookup
from dripstone.projections.scope.rows import Turn, turn_row
from dripstone.projections.shared.articles import edited
from dripstone.projections.shared.phrasings import is_partly_forgotten, title_of, words_of
from dripstone.projections.shared.rows import CorpusArticle, article_row
from dripstone.projections.store import Store
from dripstone.replay.gate.proposals import Proposal, is_withheld
from dripstone.services.checks import page
from dripstone.services.knowledge import gaps
from dripstone.services.knowledge.proposing import Draft, submit_draft
from dripstone.services.knowledge.reviewing import find_proposal
from dripstone.session import Session

# A way of asking, as a caller gives it: typed text, a recorded turn, or that turn's seq.
Asked = str | Turn | int

MOST_FROM_A_GAP = 50


def articles(
    store: Store, *, search: str = "", active_only: bool = True, offset: int = 0, limit: int | None = None
) -> list[CorpusArticle]:
    """The oldest first. `search` finds those that have each of its words in their title, text or typed questions."""
    check_text("`search`", search, may_be_empty=True)
    known = store.shared.articles
    found = (
        each
        for each, latest in known.latest.items()
        if (latest.article or not active_only) and mentions(latest.article or known.last_form(each), search)
    )
    return [article_row(store.shared, each) for each in page(found, offset, limit)]


def article(store: Store, article_id: str) -> CorpusArticle:
    """Whether or not it is still in use."""
    return article_row(store.shared, lookup.one_of(article_id, store.shared.articles.latest, "article"))


def edit_article(
    session: Session,
    article_id: str,
    *,
    title: str | None = None,
    text: str | None = None,
    questions: Iterable[Asked] = (),
    not_for: Iterable[Asked] = (),
    remove: Iterable[Asked] = (),
    gap: str | None = None,
    without: Iterable[Asked] = (),
    cases: Iterable[CaseEdit] = (),
    author: str = "",
) -> Proposal:
    """Propose a new title or text, more questions or near misses, or fewer. `gap` adds that gap's questions."""
    questions, not_for, remove, without = map(as_list, (questions, not_for, remove, without))
    cases = tuple(cases)

    def draft(store: Store) -> Draft:
        found = lookup.one_of(article_id, store.shared.articles.latest, "article")
        wanted, lineage = with_gap(store, gap, questions, [*not_for, *without])
        edit = _edit(store, found, store.shared.articles.last_form(found), title, text, wanted, not_for, remove)
        return Draft(ArticleProposal(article_edits=(edit,), cases=cases), lineage)

    return submit_draft(session, draft, author)


def revise(
    session: Session,
    proposal_id: str,
    *,
    title: str | None = None,
    text: str | None = None,
    questions: Iterable[Asked] = (),
    not_for: Iterable[Asked] = (),
    remove: Iterable[Asked] = (),
    author: str = "",
) -> Proposal:
    """Propose an article, or an edit, again with these changes. If the gate passes that, the old one is withdrawn."""
    questions, not_for, remove = map(as_list, (questions, not_for, remove))

    def draft(store: Store) -> Draft:
        record = find_proposal(store, proposal_id)
        proposed, change = record.proposed, record.proposed.change
        if not isinstance(change, ArticleProposal) or len(change.article_parts) != 1:
            raise InputError(f"proposal {proposed.id} is not of one article, so it cannot be revised")
        if record.state == "accepted":
            raise RefusedError(f"proposal {proposed.id} is already accepted: edit its article")
        if is_withheld(store, record):
            raise RefusedError(f"proposal {proposed.id} rested on a turn that was erased: write it anew")
        if change.articles:
            was = change.articles[0]
            now = edited(was, _edit(store, "", was, title, text, questions, not_for, remove))
            change = replace(change, articles=(_finished(store, now),))
        else:
            target = change.article_edits[0].id
            base = store.shared.articles.last_form(target)
            was = edited(base, change.article_edits[0])
            now = edited(was, _edit(store, target, was, title, text, questions, not_for, remove))
            change = replace(change, article_edits=(_edit_between(target, base, now),))
        return Draft(change, {"gap": proposed.gap, "source_turn": proposed.source_turn}, revises=proposed.id)

    return submit_draft(session, draft, author)


def new_article(
    store: Store, text: str, title: str | None, questions: list[Asked], not_for: list[Asked], replaced: list[Article]
) -> Article:
    """It takes over the questions of the articles that it replaces and, unless it is given one, the first's title."""
    check_text("`text`", text, LONGEST_TEXT)
    inherited = Article(
        replaced[0].title if replaced else "",
        text,
        tuple(each for old in replaced for each in (*([] if old.title_from else [old.title]), *old.questions)),
        tuple(each for old in replaced for each in old.not_for),
    )
    made = edited(inherited, _edit(store, "", inherited, title, None, questions, not_for, []))
    if title is not None and len(askers := _turns_worded(store, made.title, made.questions)) == 1:
        made = replace(made, title="", title_from=askers[0])  # they are one person's words, whoever typed them here
    return _finished(store, made)


def with_gap(
    store: Store, gap: str | None, questions: list[Asked], left_out: list[Asked]
) -> tuple[list[Asked], dict[str, Any]]:
    """The questions with a gap's most typical ones, and the lineage. Where turns are named, no others are added."""
    if gap is None:
        return questions, {}
    lineage = {"gap": gaps.gap(store, gap).id}
    if not all(isinstance(each, str) for each in questions):
        return questions, lineage
    barred = {wording(words_of(store, each)) for each in _phrasings(store, "`without`", left_out)}
    asked = gaps.asked(store, gap, limit=MOST_FROM_A_GAP + len(left_out))
    return [*questions, *[turn for turn in asked if wording(turn.text) not in barred][:MOST_FROM_A_GAP]], lineage


def recorded_turn(store: Store, given: Turn | int) -> Turn:
    seq = given.seq if isinstance(given, Turn) else given
    turn = turn_row(store.event(seq)) if 0 < seq <= store.position else None
    if turn is None or (isinstance(given, Turn) and (turn.scope, turn.id) != (given.scope, given.id)):
        raise NotFoundError(f"event {seq} is not such a turn in this store, or it has been erased", kind="turn")
    return turn


def as_list(given: Iterable[Asked] | Asked) -> list[Asked]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _edit(
    store: Store,
    article_id: str,
    was: Article,
    title: str | None,
    text: str | None,
    questions: list[Asked],
    not_for: list[Asked],
    remove: list[Asked],
) -> ArticleEdit:
    """Checked, and with only what differs. A wording is a question or a near miss, so it moves whole."""
    if title is not None:
        check_text("`title`", title, LONGEST_QUESTION)
        title = one_line(title)
    if text is not None:
        check_text("`text`", text, LONGEST_TEXT)
    wanted, barred = _phrasings(store, "`questions`", questions), _phrasings(store, "`not_for`", not_for)
    had = {each: wording(words_of(store, each)) for each in (*was.questions, *was.not_for)}
    asked = {wording(words_of(store, each)) for each in (*wanted, title or was.title)} - {""}
    for each in barred:
        if (isinstance(each, str) or each in wanted) and wording(words_of(store, each)) in asked:
            raise InputError(f"{_named(each)} cannot be in `not_for`: it is the title or one of the `questions`")
    ruled_out = {each: same for each in barred if (same := wording(words_of(store, each))) not in asked}
    moved = [each for each in was.questions if had[each] in ruled_out.values()]
    moved += [each for each in was.not_for if had[each] in asked]
    edit = ArticleEdit(
        article_id,
        None if title == (was.title or title_of(store, was.title_from)) else title,
        None if text == was.text else text,
        tuple(each for each in wanted if each not in was.questions),
        tuple(each for each in ruled_out if each not in was.not_for),
        tuple(dict.fromkeys([*moved, *(each for given in remove for each in _held(given, had))])),
    )
    if len((now := edited(was, edit)).questions) + len(now.not_for) > MOST_QUESTIONS:
        raise InputError(f"an article has at most {MOST_QUESTIONS:,} questions and near misses")
    return edit


def _edit_between(article_id: str, old: Article, new: Article) -> ArticleEdit:
    return ArticleEdit(
        article_id,
        None if new.title == old.title else new.title,
        None if new.text == old.text else new.text,
        tuple(each for each in new.questions if each not in old.questions),
        tuple(each for each in new.not_for if each not in old.not_for),
        tuple(each for each in (*old.questions, *old.not_for) if each not in (*new.questions, *new.not_for)),
    )


def _held(given: Asked, had: dict[Phrasing, str]) -> list[Phrasing]:
    """Those of an article's phrasings that `remove` means: a turn, or all with this wording."""
    named = given.seq if isinstance(given, Turn) else given
    same = wording(named) if isinstance(named, str) else None
    if not (found := [each for each in had if each == named or had[each] == same]):
        raise InputError(f"{_named(named)} is not one of the article's questions or near misses")
    return found


def _finished(store: Store, article: Article) -> Article:
    """Without erased turns, and with a title: the first typed question, or else the first turn that names nobody."""
    questions, not_for = (
        tuple(each for each in part if words_of(store, each)) for part in (article.questions, article.not_for)
    )
    article = replace(article, questions=questions, not_for=not_for)
    if article.title or article.title_from in questions:
        return article
    if typed := [each for each in questions if isinstance(each, str)]:
        return replace(article, title=typed[0], title_from=None)
    titles = {each: title_of(store, each) for each in questions if isinstance(each, int)}
    plain_first = sorted(titles, key=lambda seq: bool(personal_details(titles[seq])))
    fitting = (seq for seq in plain_first if len(titles[seq]) <= LONGEST_QUESTION)
    if (chosen := next((seq for seq in fitting if not is_partly_forgotten(store, seq)), None)) is None:
        raise InputError("give the article a `title`" if titles else "an article needs a `title` or `questions`")
    return replace(article, title_from=chosen)


def _turns_worded(store: Store, title: str, questions: Iterable[Phrasing]) -> list[int]:
    """A seq for each person who asked in exactly these words."""
    turns = (recorded for each in questions if isinstance(each, int) and (recorded := turn_row(store.event(each))))
    return list({(turn.scope, turn.speaker): turn.seq for turn in turns if title_in(turn.text) == title}.values())


def _phrasings(store: Store, name: str, given: list[Asked]) -> list[Phrasing]:
    if len(given) > MOST_QUESTIONS:
        raise InputError(f"{name} has {len(given):,} items; the limit is {MOST_QUESTIONS:,}")
    found: list[Phrasing] = []
    for each in given:
        if isinstance(each, str):
            check_text(f"an item of {name}", each, LONGEST_QUESTION)
            found.append(one_line(each))
        elif isinstance(each, Turn | int) and not isinstance(each, bool):
            found.append(recorded_turn(store, each).seq)
        else:
            raise InputError(f"an item of {name} must be text, a turn or its seq, not {type(each).__name__}")
    return list(dict.fromkeys(found))


def _named(phrasing: Phrasing) -> str:
    return f'"{phrasing}"' if isinstance(phrasing, str) else f"the turn in event {phrasing}"
