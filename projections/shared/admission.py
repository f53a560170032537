"""Reasons to refuse a change that need no evaluation to find."""

from collections.abc import Iterator

from dripstone.events.schema.changes import Change
from dripstone.handlers.rules.conflict import canonical, key_of
from dripstone.handlers.rules.lexicon import Lexicon
from dripstone.projections.shared.fold import Shared, recognizer_id
from dripstone.projections.shared.knowledge import Knowledge


def objections(shared: Shared, change: Change) -> list[str]:
    """Why the change cannot even be tried on this knowledge."""
    return [*_protected(shared, change), *_stale(shared, change)]


def corpus_faults(before: Knowledge, after: Knowledge) -> list[str]:
    """What would be wrong with the active chains afterwards that is not wrong now."""
    added = [taught for taught in after.corpus.chains.values() if taught.id not in before.corpus.chains]
    faults = [f'"{t.chain.sentence}": {why}' for t in added if (why := t.why_inactive(after.seq, after.lexicon))]
    for taught in added:
        key = canonical(key_of(taught.chain), after.lexicon)
        if twins := [
            other.id
            for other_key, other in after.chains_on(key.subject)
            if other_key == key and other.since < taught.since
        ]:
            faults.append(f'"{taught.chain.sentence}" is already taught, as chain {twins[0]}')
    for one, other in sorted(_conflicting_pairs(after) - _conflicting_pairs(before)):
        first, second = (after.corpus.chains[each].chain.sentence for each in (one, other))
        known = one in before.corpus.chains
        remedy = f"the active chain {one}, which it does not supersede" if known else "another chain of this proposal"
        faults.append(f'"{second}" conflicts with "{first}", {remedy}')
    return faults


def _conflicting_pairs(knowledge: Knowledge) -> set[tuple[str, str]]:
    return {
        (older.id, taught.id)
        for taught in knowledge.active_chains()
        for older in knowledge.chains_against(canonical(key_of(taught.chain), knowledge.lexicon))
        if (older.since, older.id) < (taught.since, taught.id)
    }


def _protected(shared: Shared, change: Change) -> Iterator[str]:
    lexicon: Lexicon = shared.now.lexicon
    words = [term for chain in change.chains for term in (chain.subject, chain.object)]
    for edit in change.packs:
        added = shared.load_pack(edit.additions) if edit.additions else None
        if any(pack and pack.kind != "domain" for pack in (shared.pack(edit.name), added)):
            yield f"the pack {edit.name!r} is protected: only an operator installs it, and no proposal changes it"
        words += [
            word for term in (added.terms if added else ()) for word in (term.name, term.parent or "", *term.synonyms)
        ]
    for word in dict.fromkeys(words):
        if lexicon.is_protected(word):
            yield f"{word!r} belongs to the protected pack {lexicon.pack_of[lexicon.name(word)].name!r}"


def _stale(shared: Shared, change: Change) -> Iterator[str]:
    for old in change.supersedes:
        if (successor := shared.corpus.chains[old].superseded_by) is not None:
            yield f"chain {old} is already superseded by {successor}"
    yield from (f"recognizer {old} is not in use" for old in change.retires if old not in shared.recognizers)
    for new in map(recognizer_id, change.recognizers):
        if new in shared.recognizers:
            yield f"recognizer {new} is already in use"
    if any(edit.split == "holdout" for edit in change.cases):
        yield "a proposal cannot amend the holdout split"
