"""What a host's own model should know: a block for one message, and all that is known of a speaker."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from dripstone.events.errors import InputError
from dripstone.events.schema.messages import MAX_NAME, MAX_TEXT, check_text
from dripstone.events.schema.turns import Citation, Told
from dripstone.handlers.lasting.sorting import Need
from dripstone.projections.answering.quotable import stands
from dripstone.projections.context.block import fill
from dripstone.projections.context.layout import written
from dripstone.projections.context.profiles import PROFILES
from dripstone.projections.context.standing import sentence_lines
from dripstone.projections.context.told import receipt_for, told_from
from dripstone.projections.lookup import scope_number
from dripstone.projections.store import Store
from dripstone.services.checks import check_count, page

DEFAULT_BUDGET = 4_000
MOST_KEYWORDS = 100


class Context(Struct, frozen=True):
    text: str  # ready for a prompt, and empty when there is nothing to tell
    citations: tuple[Citation, ...]  # one for each quotation, in order
    seq: int  # the last event that it takes into account
    receipt: str  # stands for this block when the reply is recorded


def context(
    store: Store,
    text: str,
    *,
    scope: str,
    speaker: str | None = None,
    budget: int = DEFAULT_BUDGET,
    keywords: str | Iterable[str] = (),
) -> Context:
    """What matters for replying to this message, in at most `budget` characters. It records nothing."""
    check_text("text", text, MAX_TEXT, may_be_empty=True)
    check_text("speaker", speaker := "user" if speaker is None else speaker)
    check_count("budget", budget)
    lines = fill(store, scope_number(store, scope), text, _joined(keywords), speaker, budget)
    receipt = receipt_for(scope, store.position, [line.note for line in lines])
    return Context("\n".join(written(lines)), tuple([line.citation for line in lines]), store.position, receipt)


def told_of(block: Context | str | None, scope: str) -> Told | None:
    """What a turn stores of the block that it was written from."""
    check_text("scope", scope)
    return None if block is None else told_from(block.receipt if isinstance(block, Context) else block, scope)


def known(
    store: Store, *, scope: str, speaker: str | None = None, offset: int = 0, limit: int | None = None
) -> list[Citation]:
    """All that a speaker stands by: their instructions, limits and what else lasts, and then their other entries."""
    check_text("speaker", speaker := "user" if speaker is None else speaker)
    number = scope_number(store, scope)
    return page(_known(store, number, speaker) if number else (), offset, limit)


def _known(store: Store, scope: int, speaker: str) -> Iterator[Citation]:
    state, profiles, listed = store.state(scope), store.view(PROFILES, scope), set[str]()
    for shelf in profiles.of(speaker).by_need[: Need.ASIDE]:
        for line in (line for kept in reversed(shelf.values()) for line in sentence_lines(state, kept, speaker)):
            citation, passage = line.citation, line.note.passage
            if citation.kind == "turn" and passage and len(citation.text) < profiles.lengths[passage.turn]:
                # So that forgetting it leaves the rest of its turn alone.
                citation = replace(citation, id=f"{citation.id}#{passage.span[0]}-{passage.span[1]}")
            if citation.id not in listed:
                listed.add(citation.id)
                yield citation
    for entry in reversed(state.data.entries):
        if speaker in entry.holders and entry.id not in listed:
            stance = entry.holders[speaker]
            said = entry.statements[stance.statement]
            if stands(entry, said) and not state.is_forgotten(said.turn, said.span):
                yield Citation("entry", entry.id, said.text, entry.status, speaker, said.turn, said.origin, stance.at)


def _joined(keywords: str | Iterable[str]) -> str:
    words = page(
        [keywords] if isinstance(keywords, str) or not isinstance(keywords, Iterable) else keywords,
        0,
        MOST_KEYWORDS + 1,
    )
    if len(words) > MOST_KEYWORDS:
        raise InputError(f"give at most {MOST_KEYWORDS} `keywords`")
    for word in words:
        check_text("a keyword", word, MAX_NAME, may_be_empty=True)
    return " ".join(words)
