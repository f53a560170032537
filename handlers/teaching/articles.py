"""What an article may hold, and the form in which it leaves its store."""

from dripstone.events.errors import InputError
from dripstone.events.schema.knowledge import Article
from dripstone.events.schema.messages import check_text

LONGEST_QUESTION = 1_000  # characters, for a title too
LONGEST_TEXT = 20_000
MOST_QUESTIONS = 2_000  # with its near misses


def one_line(text: str) -> str:
    return " ".join(text.split())


def typed_only(article: Article) -> Article:
    """For an export or a course. Recorded turns stay behind, as their words must and their seqs mean nothing there."""
    questions, not_for = (
        tuple(each for each in part if isinstance(each, str)) for part in (article.questions, article.not_for)
    )
    return Article(article.title, article.text, questions, not_for)


def check_imported(article: Article) -> None:
    check_text("an article's title", article.title, LONGEST_QUESTION)
    check_text("an article's text", article.text, LONGEST_TEXT)
    if len(article.questions) + len(article.not_for) > MOST_QUESTIONS:
        raise InputError(f"an article has at most {MOST_QUESTIONS:,} questions and near misses")
    for question in (*article.questions, *article.not_for):
        check_text("an article's question", question, LONGEST_QUESTION)


def mentions(article: Article, words: str) -> bool:
    """Whether each word is in its title, text or typed questions, in any letter case."""
    if not (wanted := words.casefold().split()):
        return True
    held = "\n".join([article.title, article.text, *(each for each in article.questions if isinstance(each, str))])
    return all(word in held.casefold() for word in wanted)
