"""Sorts the sentences of a user's turn by how much they will matter later."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from dripstone.handlers.lasting import cues
from dripstone.handlers.lasting.instructions import Instruction, instruction_in
from dripstone.handlers.lasting.plain import has, opens, opens_a_clause, plain
from dripstone.handlers.lazy import compiled

Span = tuple[int, int]

# In characters. People tell of themselves in short messages; a long one is mostly a task and its material.
_LONGEST_SENTENCE, _LONGEST_CHAT = 400, 500
_MOST_SENTENCES = 60


class Need(IntEnum):
    """How much a later reply needs a sentence, the greatest need first."""

    INSTRUCTION = 0  # "Always answer briefly"
    LIMIT = 1  # "I'm allergic to peanuts"
    IDENTITY = 2  # "I live in Oslo"
    TASTE = 3  # "I can't stand musicals"
    HABIT = 4  # "I cycle to work", or who they are as told beside a request
    ASIDE = 5  # any of the last three inside a long task, or some other remark about themselves


class Lasting(NamedTuple):
    span: Span
    need: Need
    hedged: bool = False
    instruction: Instruction | None = None


def what_lasts(text: str, own_sentences: Sequence[Span]) -> Iterator[Lasting]:
    """Of the sentences that are the speaker's own, those that will still hold in another conversation."""
    spans = [(start, end) for start, end in own_sentences[:_MOST_SENTENCES] if end - start <= _LONGEST_SENTENCE]
    sentences = [plain(text[start:end]) for start, end in spans]
    needs = [_need_of(sentence) for sentence in sentences]
    for at in range(1, len(spans)):
        # "My son is 4. He can't have eggs." is one limit, which needs both sentences.
        if needs[at] is None and needs[at - 1] is not Need.LIMIT and opens(cues.CONTINUES, sentences[at]):
            adjacent = not text[spans[at - 1][1] : spans[at][0]].strip()
            if adjacent and _need_of(" ".join(sentences[at - 1 : at + 1])) is Need.LIMIT:
                spans[at], needs[at - 1], needs[at] = (spans[at - 1][0], spans[at][1]), None, Need.LIMIT
    tasks = [has(cues.SETS_A_TASK, sentence) for sentence in sentences]
    sets_a_scene = any(has(cues.ROLE_PLAY, sentence) for sentence in sentences)
    has_material = has(cues.CODE, text) or sum(end - start for start, end in own_sentences) < len(text) * 3 // 4 - 8
    is_long = len(text) > _LONGEST_CHAT and (any(tasks) or not _mostly_lasts(sentences, needs))
    is_long_task = sets_a_scene or has_material or is_long
    for span, sentence, need, is_task in zip(spans, sentences, needs, tasks, strict=True):
        # An order in the middle of a long text is likelier to be pasted with it than to be the speaker's.
        may_instruct = not sets_a_scene and not (is_long and span not in (own_sentences[0], own_sentences[-1]))
        if may_instruct and (instruction := instruction_in(sentence, beside_task=is_long_task or sum(tasks) > is_task)):
            yield Lasting(span, Need.INSTRUCTION, instruction=instruction)
            continue
        if need is None or (need is Need.ASIDE and len(sentences) > 1):
            continue
        if need is Need.ASIDE and not has(cues.WANTS_OR_FAILS, sentence):
            need = Need.HABIT  # it was worth a turn of its own
        if need is not Need.LIMIT and is_long_task:
            need = Need.ASIDE
        elif need is not Need.LIMIT and any(has(cues.ASKS, each) for each in sentences):
            need = Need.HABIT if need < Need.HABIT else Need.ASIDE
        yield Lasting(span, need, has(cues.HEDGE, sentence))


def _mostly_lasts(sentences: list[str], needs: list[Need | None]) -> bool:
    """As when somebody introduces themselves at length, or lists their rules."""
    telling = (need not in (None, Need.ASIDE) for need in needs)
    instructing = (instruction_in(sentence, beside_task=False) for sentence in sentences)
    return 2 * sum(map(any, zip(telling, instructing, strict=True))) > len(sentences)


def _need_of(sentence: str) -> Need | None:
    if not has(cues.MAY_TELL, sentence) or has(cues.NOT_ASSERTED, sentence):
        return None
    clauses = [boundary.end() for boundary in compiled(cues.CLAUSE).finditer(sentence)]
    if opens_a_clause(cues.LIMIT, sentence, clauses) or has(cues.LIMIT_ANYWHERE, sentence):
        return None if has(cues.BRIEFLY, sentence) else Need.LIMIT
    if has(cues.POINTS_ELSEWHERE, sentence) or has(cues.FOR_NOW, sentence):
        return None
    if (asks := has(cues.ASKS, sentence)) and not has(cues.OPENS_WITH_SELF, sentence):
        return None
    if opens_a_clause(cues.TASTE, sentence, clauses) or has(cues.TASTE_ANYWHERE, sentence):
        return Need.TASTE
    if opens_a_clause(cues.IDENTITY, sentence, clauses):
        return Need.IDENTITY
    if not has(cues.SPEAKS_OF_SELF, sentence) or has(cues.PASSING, sentence):
        return None
    if not asks and opens_a_clause(cues.HABIT, sentence, clauses[:2]):
        return Need.HABIT
    return None if has(cues.UNDER_WAY_OR_OVER, sentence) else Need.ASIDE
