"""Articles and gaps at scale, and matching beside all-MiniLM-L6-v2 with accuracy next to speed.

Run `python benchmarks/articles.py` for the tables. `--articles` and `--requests` make the stores smaller, and
`--labelled DIR` measures accuracy on a set of your own: articles.jsonl with `label` and `questions` in each row, and
questions.jsonl with `text` and `label`, which is null where no article answers. The peer needs the `bench` extra.
"""

import argparse
import json
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from pathlib import Path

import help_desk
from stores import Sample, median_seconds
from tables import heading, row
from timing import seconds_per_query

from dripstone import Runtime
from dripstone.events.schema.knowledge import Article
from dripstone.projections.shared.article_index import ArticleIndex
from dripstone.projections.shared.articles import Articles

QUESTIONS_EACH = 20
VOCABULARY = 8_000
FRAMES = (
    "How do I {} my {} {}?",
    "Why is the {} {} not {}?",
    "Can I get a {} for the {} with my {}?",
    "My {} hasn't {} and I need the {} today",
    "Hi, where can I find the {} of a {} {}? Thanks",
    "I'd like to {} the {}, but it says that my {} is wrong",
)

Labelled = tuple[list[list[str]], list[tuple[str, int | None]]]
Matcher = Callable[[str], tuple[float, list[int]]]  # how sure it is, and up to three articles, the best first


class Asking:
    """Invented requests. Each topic has six words of its own, and common words fall off as in real text."""

    def __init__(self, topics: int) -> None:
        self._pick = pick = random.Random(1)
        syllables = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
        self._words = ["".join(pick.choices(syllables, k=3)) + "k" for _ in range(VOCABULARY)]
        self._weights = list(accumulate(1 / (rank + 10) for rank in range(VOCABULARY)))
        self._topics = [self._common(2) + pick.sample(self._words, 4) for _ in range(topics)]
        self._given: set[str] = set()

    def request(self, topic: int) -> str:
        """Never the same one twice."""
        while True:
            words = self._pick.sample(self._topics[topic], 3)
            text = f"{self._pick.choice(FRAMES).format(*words)} It is about the {' '.join(self._common(2))}."
            if text not in self._given:
                self._given.add(text)
                return text

    def questions(self, topic: int) -> list[str]:
        return [self.request(topic) for _ in range(QUESTIONS_EACH)]

    def _common(self, count: int) -> list[str]:
        return self._pick.choices(self._words, cum_weights=self._weights, k=count)


def write_lines(path: Path, rows: Iterable[object]) -> Path:
    path.write_text("".join(json.dumps(each) + "\n" for each in rows), encoding="utf-8")
    return path


def article_costs(folder: Path, count: int) -> Iterator[tuple[str, float, str, float]]:
    """Each work, its seconds among `count` articles, and what that is set against."""
    asking, trials = Asking(count + 10), iter(range(count, count + 10))
    empty, full = Sample(folder / "no-articles", 0, 1), Sample(folder / "articles", 0, 1)
    rows = (
        {"question": each, "answer": f"The answer about topic number {n}, in full."}
        for n in range(count)
        for each in asking.questions(n)
    )
    with Runtime.open(empty.path), Runtime.open(full.path) as memory:
        proposal, _ = memory.import_faq(write_lines(folder / "faq.jsonl", rows))
        memory.accept(proposal.id, reviewer="bench")

    def accept_one(memory: Runtime) -> None:
        topic = next(trials)
        memory.accept(memory.teach(f"Answer {topic}.", questions=asking.questions(topic)).id, reviewer="bench")

    asked = [asking.request(topic % count) for topic in range(2_000)]
    with Runtime.open(empty.path) as without, Runtime.open(full.path) as memory:
        start = time.perf_counter()
        for text in asked:
            memory.ask(text)
        first = (time.perf_counter() - start) / len(asked)
        times = seconds_per_query({"with": memory.ask, "without": without.ask}, asked, rounds=3)
    yield "Answering, while articles are first read", first, "no articles", times["without"]
    yield "Answering", times["with"], "no articles", times["without"]
    cold = [[each.seconds("chat", asked[n], "--scope", n) for each in (full, empty)] for n in range(9)]
    yield "Cold `chat`", statistics.median(a for a, _ in cold), "no articles", statistics.median(b for _, b in cold)
    with Runtime.open(empty.path) as without, Runtime.open(full.path) as memory:
        last, first = (median_seconds(lambda each=each: accept_one(each), 5) for each in (memory, without))
    yield "Teaching and accepting one more", last, "the first", first


def grouping_costs(folder: Path, count: int) -> Iterator[tuple[str, str]]:
    asking, pick = Asking(count // 20), random.Random(2)
    topics = pick.choices(range(count // 20), [1 / (rank + 10) for rank in range(count // 20)], k=count)
    sample = Sample(folder / "requests", count, count // 10)
    rows = ({"text": asking.request(topic), "scope": str(n % sample.scopes)} for n, topic in enumerate(topics))
    sample.run("init")
    sample.run("ingest", write_lines(folder / "requests.jsonl", rows))
    seconds, peak = sample.seconds_and_peak("gaps")
    yield f"First `gaps` over {count:,} distinct requests", f"{seconds:.1f} s, {peak / 1e6:.0f} MB"
    yield "`gaps` again, in a new process", f"{sample.seconds('gaps', rounds=3):.2f} s"
    with Runtime.open(sample.path) as memory:
        memory.gaps()

        def page_after(change: Callable[[], object]) -> str:
            times = []
            for _ in range(5):
                change()
                times.append(median_seconds(memory.gaps, 1))
            return f"{statistics.median(times) * 1e3:.0f} ms"

        def teach() -> None:
            memory.accept(memory.teach("An answer.", gap=memory.gaps(offset=20, limit=1)[0].id).id, reviewer="bench")

        yield "A page of gaps", page_after(lambda: None)
        yield "The same after a new request", page_after(lambda: memory.chat(asking.request(0), scope="new"))
        yield "The same after a dismissal", page_after(lambda: memory.dismiss_gap(memory.gaps()[0].id))
        yield "The same after a new article", page_after(teach)


def with_dripstone(questions: list[list[str]]) -> Matcher:
    articles = Articles()
    for place, each in enumerate(questions):
        articles.revise(str(place), Article(each[0], "An answer.", tuple(each)), 1, "")
    index = ArticleIndex(lambda _: {}).moved_to(articles.revisions, len(questions))

    def match(text: str) -> tuple[float, list[int]]:
        found = index.match(text)
        return found.sure is not None, list(map(int, found.near))

    return match


def with_minilm(questions: list[list[str]]) -> Matcher:
    """An article's score is the mean of the cosines to its nearest question and to their centre."""
    import numpy as np
    from minilm import MiniLM

    model, starts = MiniLM(), [0, *accumulate(map(len, questions[:-1]))]
    vectors = model.encode([text for each in questions for text in each])
    centres = np.add.reduceat(vectors, starts)
    centres /= np.linalg.norm(centres, axis=1, keepdims=True)

    def match(text: str) -> tuple[float, list[int]]:
        (vector,) = model.encode([text])
        scores = (np.maximum.reduceat(vectors @ vector, starts) + centres @ vector) / 2
        near = np.argsort(-scores)[:3].tolist()
        runner_up = scores[near[1]] if len(near) > 1 else 0
        return scores[near[0]] - runner_up / 2, near

    return match


def accuracy(labelled: Labelled) -> Iterator[tuple[str, ...]]:
    """Right: of the answerable questions. Precision: of the answers given. Offered: its article is among three.

    Dripstone runs as it ships. The peer gets, in hindsight, the threshold that answers most at Dripstone's precision.
    """
    questions, asked = labelled
    matchers = {"Dripstone": with_dripstone(questions), "MiniLM": with_minilm(questions)}
    seconds = seconds_per_query(matchers, [text for text, _ in asked[:300]], rounds=3)
    answerable, precision = sum(label is not None for _, label in asked), None
    for name, match in matchers.items():
        found = sorted(((*match(text), label) for text, label in asked), key=lambda each: -each[0])
        right = [0, *accumulate(near[:1] == [label] for _, near, label in found)]  # among the surest so many
        if precision is None:
            given = sum(sure for sure, _, _ in found)
        else:
            given = max(count for count, hits in enumerate(right) if hits >= precision * count)
        precision, offered = right[given] / max(1, given), sum(label in near for _, near, label in found)
        shares = right[given] / answerable, precision, offered / answerable
        yield name, *(f"{share:.0%}" for share in shares), f"{seconds[name] * 1e3:.2f} ms"


def read_labelled(folder: Path) -> Labelled:
    articles, asked = (
        [json.loads(line) for line in (folder / name).read_bytes().splitlines()]
        for name in ("articles.jsonl", "questions.jsonl")
    )
    places = {article["label"]: place for place, article in enumerate(articles)}
    return [each["questions"] for each in articles], [(each["text"], places.get(each["label"])) for each in asked]


def table(headers: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    heading(*headers)
    for cells in rows:
        row(*cells)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=2_000, help="0 skips them")
    parser.add_argument("--requests", type=int, default=100_000, help="0 skips them; else 2000 at the least")
    parser.add_argument("--labelled", type=Path, nargs="*", metavar="DIR", help="with no folder, the peer is skipped")
    options = parser.parse_args(arguments)
    with tempfile.TemporaryDirectory() as name:
        if options.articles:
            costs = article_costs(Path(name), options.articles)
            rows = ((w, f"{a * 1e3:.2f} ms", f"{to} {b * 1e3:.2f} ms", f"{a / b:.2f}x") for w, a, to, b in costs)
            table(
                (f"With {options.articles:,} articles of {QUESTIONS_EACH} questions", "Time", "Against", "Ratio"), rows
            )
        if options.requests:
            table(("Gaps", "Cost"), grouping_costs(Path(name), options.requests))
    sets = {folder.name: read_labelled(folder) for folder in options.labelled or ()}
    for name, labelled in (
        {"A gym": (help_desk.ARTICLES, help_desk.ASKED)} if options.labelled is None else sets
    ).items():
        table((name, "Right", "Precision", "Offered", "One text"), accuracy(labelled))


if __name__ == "__main__":
    main()
