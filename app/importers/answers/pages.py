"""An FAQ in Markdown. A heading is a question, a title over several questions, or a part of one answer."""

import re
from collections.abc import Iterator

from dripstone.importers.answers.pairs import QUESTION_MARKS, Pair
from dripstone.importers.files.markdown import Page, Section

LABELLED_QUESTION = re.compile(r"(?:Q|Question) ?\d*[:.)] +", re.IGNORECASE)
ANSWER_LABEL = re.compile(r"\A(\*\*|__|)(?:A|Ans|Answer)(?::\1|\1:)\s+")
NUMBERING = re.compile(rf"{LABELLED_QUESTION.pattern}|\d+[.)] +|\d+(?:\.\d+)+[.)] +", re.IGNORECASE)
TITLE_OF_MANY = re.compile(r"\b(?:faqs?|questions|q ?& ?a|help cent(?:er|re)|knowledge base)\b|^help$", re.IGNORECASE)
PART_OF_AN_ANSWER = re.compile(
    r"(?:step|option|method) \w+\b.*|(?:(?:next )?steps|notes?|tips?|examples?|details|overview|summary|instructions"
    r"|requirements|prerequisites|before you (?:begin|start)|answer|solution|cause|troubleshooting|see also"
    r"|related(?: \w+)?|more information|learn more|(?:still )?need (?:more )?help|was this(?: \w+)? helpful)\W*",
    re.IGNORECASE,
)
CONTENTS = re.compile(r"(?:table of )?contents|on this page", re.IGNORECASE)
SHORTEST_ARTICLE_TITLE = 3  # words; "Shipping" over other headings is a topic, and "Return an item" is an article


def page_pairs(page: Page, unused: list[int]) -> Iterator[Pair]:
    """Each answer on the page. `unused` gains the number of each line where text under no question starts."""
    root = page.root
    if any(child.level == 1 for child in root.children[:1]) and not _own_text(page, root):
        root.heading = ""  # the page repeats its title as a heading
    return _pairs(page, root, [], unused)


def _pairs(page: Page, section: Section, stacked: list[str], unused: list[int]) -> Iterator[Pair]:
    if CONTENTS.fullmatch(section.heading) and not section.children:
        return
    children = section.children
    if _is_question(page, section):
        # Lower headings belong to the answer, up to the first that asks a question of its own.
        children = children[
            next((at for at, child in enumerate(children) if _holds_a_question(child)), len(children)) :
        ]
        answer = page.text(section.text_start, children[0].start if children else section.end)
        if answer or not children:
            yield Pair(f"line {section.start + 1}", [*stacked, _question(section)], ANSWER_LABEL.sub("", answer))
    elif _own_text(page, section):
        unused.append(section.start + 1)
    stacked = []
    for child, following in zip(children, [*children[1:], None], strict=False):
        if following and child.text_start == following.start and _asks(child) and _asks(following):
            stacked.append(_question(child))  # questions on successive lines share the answer under the last
        else:
            yield from _pairs(page, child, stacked, unused)
            stacked = []


def _is_question(page: Page, section: Section) -> bool:
    if _asks(section):
        return True
    if not section.heading or _holds_a_question(section):
        return False
    if not section.children:
        return bool(_own_text(page, section)) and not (section.level <= 1 and TITLE_OF_MANY.search(section.heading))
    if TITLE_OF_MANY.search(section.heading):
        return False
    if any(PART_OF_AN_ANSWER.fullmatch(child.heading) for child in section.children):
        return True
    return bool(_own_text(page, section)) and len(section.heading.split()) >= SHORTEST_ARTICLE_TITLE


def _asks(section: Section) -> bool:
    marked = any(mark in section.heading for mark in QUESTION_MARKS) or LABELLED_QUESTION.match(section.heading)
    return bool(marked) and not (section.level > 1 and PART_OF_AN_ANSWER.fullmatch(section.heading))


def _holds_a_question(section: Section) -> bool:
    return _asks(section) or any(map(_holds_a_question, section.children))


def _own_text(page: Page, section: Section) -> str:
    return page.text(section.text_start, section.children[0].start if section.children else section.end)


def _question(section: Section) -> str:
    number = NUMBERING.match(section.heading)
    return section.heading[number.end() :] if number else section.heading
