"""Seeded, varied chat for benchmarks: support tickets and personal conversations, as native turns.

About a quarter of the turns ask and a sixth state a fact, of which some contradict an earlier one. The rest are
chatter and an assistant's replies. Nouns follow Zipf's law: real ones first, then a long tail of coined words.
Run `python benchmarks/traffic.py 100000 --scopes 1000 > turns.jsonl` for a file that `dripstone ingest` takes.
"""

# ruff: noqa: SIM905
import argparse
import json
import random
import re
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import accumulate
from typing import NamedTuple

QUESTIONS, FACTS, REPLIES = 1 / 4, 1 / 6, 0.3  # shares of all turns
CONFLICTS, ABOUT_A_FACT = 0.08, 0.4  # shares of facts, and of questions
PERSONAL = 0.4  # share of conversations
COINED_WORDS = 50_000
OPEN_CONVERSATIONS = 8

SYSTEMS = """
    server database cache firewall disk backup router printer vpn certificate kernel driver proxy browser laptop
    container replica index dashboard webhook invoice subscription refund password login deployment upgrade partition
    repository package shell terminal gateway cluster snapshot schema endpoint plugin compiler scanner keyboard battery
""".split()
THINGS = """
    coffee tea sushi pizza garden bicycle guitar piano novel concert camera kitchen museum market beach mountain chess
    tennis yoga pottery bread soup curry jazz podcast calendar notebook sofa balcony train ferry tent puzzle painting
""".split()
CHOICES = {
    "fault": "timeout,deadlock,memory leak,packet loss,outage,regression,bottleneck,data loss,clock drift".split(","),
    "state": "slow full down broken offline unstable empty locked noisy stale busy missing".split(),
    "fails": "fail crash hang restart freeze stall".split(),
    "did": "checked restarted replaced moved cleaned tried updated opened ordered found tested watched shared".split(),
    "do": "reset install configure renew remove restore export update monitor replace".split(),
    "nice": "great odd lovely awful cheap tiny huge quiet new old strange decent expensive handy".split(),
    "kin": "sister brother mother father cousin friend neighbour manager daughter son aunt uncle".split(),
    "city": "Lisbon Oslo Lima Porto Nairobi Osaka Leeds Austin Pune Zürich Kraków Hanoi Perth Quito Accra".split(),
    "when": "yesterday,this morning,last week,on Friday,two days ago,last night,in March,after lunch,today".split(","),
}
PEOPLE = "Ann Bea Carl Dev Emre Fay Gus Hana Ivo Jun Kofi Lena Mia Noor Omar Pia Raj Sam Tess Uma Vik Wen".split()


class Fact(NamedTuple):
    statement: str
    denial: str
    question: str


class Style(NamedTuple):
    nouns: Sequence[str]
    facts: Sequence[Fact]
    questions: Sequence[str]
    chatter: Sequence[str]
    replies: Sequence[str]


# A slot keeps its value within a turn or a fact. {a}, {b} and {c} are nouns.
SUPPORT = Style(
    SYSTEMS,
    [
        Fact("The {a} needs a {b}.", "The {a} doesn't need a {b}.", "Does the {a} need a {b}?"),
        Fact("The {a} is {state}.", "The {a} is not {state}.", "Is the {a} {state}?"),
        Fact("The {fault} is caused by the {a}.", "The {fault} is not caused by the {a}.", "What causes the {fault}?"),
        Fact("The {a} {b} depends on the {c}.", "The {a} {b} does not depend on the {c}.", "What is the {a} {b}?"),
        Fact("We use {a} for the {b}.", "We no longer use {a}.", "Do we use {a}?"),
        Fact("My order number is {code}.", "My order number is {number}.", "What's my order number?"),
    ],
    [
        "Why does the {a} {fails}?",
        "anyone know why the {a} is {state} after the {b} was {did}",
        "How do I {do} the {a} without touching the {b}?",
        "What is a {fault}?",
        "Is the {a} {state} for anyone else?",
        "What's the difference between a {a} and a {b}?",
        "It stopped {when} with error {code}. Why is the {a} {state}?",
        "can I {do} the {a} from /etc/{b}/{c}.conf?",
    ],
    [
        "ok thanks",
        "one sec, let me look at the {a}",
        "hmm, still no luck with that {a} {b}",
        "Please {do} the {a} and the {b} when you get a chance.",
        "see https://example.com/{a}/{number} for the {b} output",
        "If it happens again I'll {do} the {a}, then the {b}, and send you whatever the {c} prints.",
        "sorry, wrong window",
        "{code} {a} {b}: {fault} after {number} ms",
    ],
    [
        "Thanks for the report. Could you {do} the {a} and tell me whether the {b} is still {state}?",
        "A {fault} often comes from the {a}. Try to {do} the {b} first, and keep a copy of the {c}.",
        "I have {did} the {a} and opened ticket {code}. You should hear from the {b} team within {number} minutes.",
        "Sorry about that. To {do} the {a}, open Settings, choose {b}, and turn off {c}.",
        "Glad that it works now.",
    ],
)
FRIENDLY = Style(
    THINGS,
    [
        Fact("My {kin} lives in {city}.", "My {kin} doesn't live in {city}.", "Where does my {kin} live?"),
        Fact("I love {a}.", "I hate {a}.", "Do I like {a}?"),
        Fact("I live in {city}.", "Actually I moved to Tromsø.", "Where do I live?"),
        Fact("My {kin} has a {nice} {a}.", "My {kin} doesn't have a {nice} {a}.", "Does my {kin} have a {a}?"),
        Fact("I am allergic to {a}.", "I am not allergic to {a}.", "Am I allergic to {a}?"),
        Fact("My favourite {a} is {b}.", "My favourite {a} is {c}.", "What's my favourite {a}?"),
    ],
    [
        "When did we talk about the {a} in {city}?",
        "What did I say about my {kin} and the {a}?",
        "have you ever {did} a {a} or a {b}?",
        "Where can I find a {nice} {a} near {city}?",
        "How do I choose a {a} for my {kin}?",
    ],
    [
        "haha yes",
        "Good morning!",
        "wow, what a {nice} {a} 🙂",
        "you should have seen the {a} in {city} {when}, so {nice}",
        "Remind me about the {a} and the {b} before the trip to {city}.",
        "If only there were time for {a}, {b} and a bit of {c} this weekend…",
        "oh no, not the {a} again",
    ],
    [
        "That sounds {nice}! How did your {kin} like the {a}?",
        "You might enjoy the {a} in {city}. People who like {b} often go for the {c} too.",
        "Noted. I will remind you about the {a}.",
        "Here is an idea: start with a {nice} {a}, add some {b}, and leave the {c} for another day.",
    ],
)
_SLOT = re.compile(r"\{(\w+)\}")


@cache
def coined_words() -> list[str]:
    rng = random.Random(0)
    syllables = [start + vowel for start in "b d f g k l m n p r t v z br kl tr".split() for vowel in "aeiou"]
    words: dict[str, None] = {}
    while len(words) < COINED_WORDS:
        words["".join(rng.choices(syllables, k=rng.randint(2, 3))) + rng.choice("nmrtxlk")] = None
    return list(words)


def zipf(rng: random.Random, words: Sequence[str]) -> Callable[[], str]:
    """Draws the nth word with a chance in proportion to 1/(n + 2)."""
    totals = list(accumulate(1 / rank for rank in range(3, len(words) + 3)))
    return lambda: rng.choices(words, cum_weights=totals)[0]


class _Writer:
    def __init__(self, rng: random.Random, style: Style) -> None:
        self.rng, self.style = rng, style
        self.noun = zipf(rng, [*style.nouns, *coined_words()])
        self.said: defaultdict[int, deque[Fact]] = defaultdict(lambda: deque(maxlen=8))

    def turn(self, scope: int) -> tuple[str, str]:
        """A role and a text."""
        rng, style, said = self.rng, self.style, self.said[scope]
        kind = rng.random()
        if kind < QUESTIONS:
            remembered = said and rng.random() < ABOUT_A_FACT
            return "user", rng.choice(said).question if remembered else self._sentences(style.questions, 1)
        if kind < QUESTIONS + FACTS:
            if said and rng.random() < CONFLICTS:
                return "user", rng.choice(said).denial
            said.append(Fact(*self._filled("\n".join(rng.choice(style.facts))).split("\n")))
            return "user", said[-1].statement
        if kind < QUESTIONS + FACTS + REPLIES:
            return "assistant", self._sentences(style.replies, rng.choice((1, 1, 1, 2, 2, 4)))
        return "user", self._sentences(style.chatter, rng.choice((1, 1, 1, 2)))

    def _sentences(self, templates: Sequence[str], count: int) -> str:
        return " ".join(map(self._filled, self.rng.sample(templates, count)))

    def _filled(self, template: str) -> str:
        return template.format_map({slot: self._value(slot) for slot in _SLOT.findall(template)})

    def _value(self, slot: str) -> str:
        if slot in CHOICES:
            return self.rng.choice(CHOICES[slot])
        if slot == "code":
            return f"{self.rng.choice('ekqz')}{self.rng.getrandbits(20):05x}"
        return str(self.rng.randint(2, 9999)) if slot == "number" else self.noun()


def turns(count: int, scopes: int = 1, seed: int = 1) -> Iterator[dict[str, str]]:
    """Conversations of 4 to 40 turns, dealt to the scopes in rotation. Those of different scopes interleave.

    The same arguments give the same turns.
    """
    rng = random.Random(seed)
    support, friendly = _Writer(rng, SUPPORT), _Writer(rng, FRIENDLY)
    longest = max(1, min(40, count // scopes))
    started = 0

    def conversation() -> Iterator[dict[str, str]]:
        nonlocal started
        number, started = started, started + 1
        scope = number % scopes
        writer = friendly if rng.random() < PERSONAL else support
        people = [PEOPLE[scope % len(PEOPLE)], *rng.sample(PEOPLE, 0 if writer is friendly else 2)]
        for _ in range(rng.randint(min(4, longest), longest)):
            role, text = writer.turn(scope)
            speaker = rng.choice(people) if role == "user" else role
            yield {
                "scope": f"scope-{scope}",
                "conversation": f"c{number}",
                "speaker": speaker,
                "role": role,
                "text": text,
            }

    running = [conversation() for _ in range(min(scopes, OPEN_CONVERSATIONS))]
    at = datetime(2025, 1, 1, tzinfo=UTC)
    for number in range(1, count + 1):
        place = rng.randrange(len(running))
        while (turn := next(running[place], None)) is None:
            running[place] = conversation()
        at += timedelta(seconds=rng.randint(1, 60))
        yield turn | {"id": f"t{number}", "at": at.isoformat()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--scopes", type=int, default=1)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    sys.stdout.writelines(json.dumps(turn) + "\n" for turn in turns(options.count, options.scopes, options.seed))


if __name__ == "__main__":
    main()
