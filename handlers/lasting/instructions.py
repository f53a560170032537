"""Standing instructions: which sentences give one, and which earlier ones a sentence ends."""

from msgspec import Struct

from dripstone.handlers.lasting import instruction_cues as cues
from dripstone.handlers.lasting.cues import FOR_NOW
from dripstone.handlers.lasting.plain import has, opens, plain
from dripstone.handlers.lazy import compiled
from dripstone.handlers.search.terms import content, query_terms

_LONGEST_TAKING_BACK = 60  # characters


class Instruction(Struct, frozen=True, array_like=True, gc=False):
    settings: tuple[tuple[str, str], ...]  # aspects of a reply, each with its value: ("length", "short")
    terms: tuple[str, ...]  # what it is about
    condition: tuple[str, ...]  # the terms of "when I ask about wine"
    negative: bool
    releases: bool  # it lifts earlier instructions, and gives none

    def ends(self, earlier: "Instruction") -> bool:
        """Only when nothing of the earlier one is left. In doubt both stand, and the newer is given first."""
        if self.releases and not self.terms:
            return True
        if self.condition != earlier.condition and not self.releases:
            return False
        if not earlier.settings:
            if "instead" in self.terms and 2 * len({*self.terms} & {*earlier.terms}) >= len(earlier.terms) > 0:
                return True
            opposed = self.releases or self.negative != earlier.negative
            return self.terms == earlier.terms or (opposed and bool(self.terms) and {*self.terms} <= {*earlier.terms})
        if self.releases or self.negative or earlier.negative:
            return {*earlier.settings} <= {*self.settings}
        return dict(earlier.settings).keys() <= dict(self.settings).keys()


def instruction_in(sentence: str, *, beside_task: bool) -> Instruction | None:
    """`sentence` is plain. Beside a task, "never use recursion" is about that task, so more proof is needed."""
    if opens(cues.RELEASE_ALL, sentence):
        return Instruction((), (), (), negative=False, releases=True)
    releases, commands = opens(cues.RELEASE, sentence), opens(cues.COMMAND, sentence)
    always, stands_alone = (
        has(cues.MAY_BE_ALWAYS, sentence) and has(cues.ALWAYS, sentence),
        opens(cues.STANDS_ALONE, sentence),
    )
    verbless = not beside_task and opens(cues.VERBLESS, sentence)
    if not (releases or commands or always or stands_alone or verbless):
        return None
    if has(FOR_NOW, compiled(cues.FROM_NOW_ON).sub("", sentence)) or has(cues.MERELY_ASKS, sentence):
        return None
    condition, settings, terms = compiled(cues.CONDITION).search(sentence), _settings(sentence), _terms(sentence)
    stands = (
        stands_alone
        or (verbless and bool(settings))
        or (commands and has(cues.FROM_NOW_ON, sentence))
        or (commands and not beside_task and _looks_ahead(sentence, settings))
        or (always and (not beside_task or bool(settings)))
        or (commands and not beside_task and (bool(condition) or (bool(settings) and has(cues.MANNER, sentence))))
    )
    if not (terms if releases else stands):
        return None
    return Instruction(settings, terms, _terms(condition[0] if condition else ""), _is_negative(sentence), releases)


def takes_back(text: str) -> bool:
    """Whether a whole turn says no more than "never mind"."""
    return len(text) <= _LONGEST_TAKING_BACK and has(cues.TAKES_BACK, plain(text))


def _looks_ahead(sentence: str, settings: tuple[tuple[str, str], ...]) -> bool:
    cue = compiled(cues.MAYBE_FROM_NOW_ON).search(sentence)
    return cue is not None and (cue.start() == 0 or bool(settings) or has(cues.FORBIDS, sentence))


def _settings(sentence: str) -> tuple[tuple[str, str], ...]:
    found = {
        (aspect, value)
        for aspect, values in cues.ASPECTS.items()
        for value, pattern in values.items()
        if has(pattern, sentence)
    }
    return tuple(sorted(found | {("name", name) for name in compiled(cues.NAME).findall(sentence)}))


def _is_negative(sentence: str) -> bool:
    """By its first clause: "use metric, not miles" asks for something."""
    order = compiled(f"{cues.CONDITION},|{cues.FROM_NOW_ON},").sub("", sentence)
    return has(cues.NEGATIVE, order.partition(",")[0])


def _terms(text: str) -> tuple[str, ...]:
    return tuple(sorted({*content(query_terms(text))} - {*query_terms(cues.FRAME)}))
