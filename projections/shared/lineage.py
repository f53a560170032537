"""The recorded turns that a proposal rests on."""

from collections.abc import Container

from dripstone.events.schema.types import ChangeProposed


def turns_behind(proposed: ChangeProposed) -> dict[int, str]:
    """By seq, how each is used. A turn that has several uses is given the one that matters most."""
    parts = proposed.change.article_parts
    uses: dict[str, list[int | None]] = {
        "dissent": [reference.seq for reference in proposed.dissent],
        "not_for": [each for part in parts for each in part.not_for if isinstance(each, int)],
        "question": [each for part in parts for each in part.questions if isinstance(each, int)],
        "source": [proposed.source_turn],
        "evidence": [reference.seq for reference in proposed.evidence],
        "title": [article.title_from for article in proposed.change.articles],
    }
    return {seq: use for use, seqs in uses.items() for seq in seqs if seq}


def worded_from(proposed: ChangeProposed) -> list[int]:
    """The turns whose words the proposal may repeat."""
    return [seq for seq, use in turns_behind(proposed).items() if use in ("source", "evidence", "title")]


def lapses(proposed: ChangeProposed, erased: Container[int]) -> bool:
    """Whether a waiting proposal must be withdrawn once these turns are erased."""
    edits = proposed.change.article_edits
    only_erased = bool(edits) and all(
        not (edit.title or edit.text or edit.removals)
        and all(isinstance(each, int) and each in erased for each in (*edit.questions, *edit.not_for))
        for edit in edits
    )
    return only_erased or any(seq in erased for seq in worded_from(proposed))
