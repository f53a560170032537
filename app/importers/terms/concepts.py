"""From a glossary's concepts, with their repeats and loose ends, to a pack's terms."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from dripstone.events.errors import InputError
from dripstone.events.schema.knowledge import Term
from dripstone.events.schema.messages import MAX_NAME
from dripstone.handlers.reading import term_key
from dripstone.importers.options import Tally

MAX_TERMS = 200_000


@dataclass(frozen=True)
class Concept:
    """A term as a glossary writes it."""

    name: str
    definition: str = ""
    synonyms: tuple[str, ...] = ()
    parents: tuple[str, ...] = ()  # names or ids
    id: str = ""
    label: str = ""
    obsolete: bool = False


def terms_from(concepts: Iterable[Concept], tally: Tally) -> tuple[Term, ...]:
    """Terms in the order given. Of two concepts with one name the first stays: the second may mean another thing."""
    kept: dict[str, Concept] = {}
    names_by_id: dict[str, str] = {}
    for concept in concepts:
        name = _key(concept.name)
        if concept.obsolete or not name:
            tally.skipped["obsolete term" if concept.obsolete else "term without a usable name"] += 1
            continue
        if concept.id:
            names_by_id.setdefault(concept.id, name)
        if name in kept:
            tally.skipped["repeated term"] += 1
        kept.setdefault(name, concept)
        if len(kept) > MAX_TERMS:
            raise InputError(f"more terms than the limit of {MAX_TERMS:,}")
    synonyms = _synonyms(kept, tally)
    known = {synonym: name for name in kept for synonym in synonyms[name]} | {name: name for name in kept}
    parents: dict[str, str] = {}
    roots: dict[str, str] = {}
    for name, concept in kept.items():
        for written in concept.parents:
            parent = names_by_id.get(written) or known.get(_key(written))
            if parent is None:
                tally.skipped["link to an unknown parent"] += 1
            elif name in parents:
                tally.skipped["link to a second parent"] += 1
            elif _root(parent, roots) == name:
                tally.skipped["link that would form a cycle"] += 1
            else:
                parents[name] = roots[name] = parent
    return tuple(
        Term(name, _one_line(concept.definition), synonyms[name], parents.get(name), _label(name, concept))
        for name, concept in kept.items()
    )


def _synonyms(kept: dict[str, Concept], tally: Tally) -> dict[str, tuple[str, ...]]:
    """Synonyms count as one term, so a spelling that two terms lay claim to is the synonym of neither."""
    claimed = {
        name: [key for key in dict.fromkeys(map(_key, concept.synonyms)) if key and key != name]
        for name, concept in kept.items()
    }
    claims = Counter(key for keys in claimed.values() for key in keys)
    shared = {key for key, count in claims.items() if count > 1 or key in kept}
    if shared:
        tally.skipped["synonym shared with another term"] += sum(claims[key] for key in shared)
    return {name: tuple(key for key in keys if key not in shared) for name, keys in claimed.items()}


def _root(name: str, roots: dict[str, str]) -> str:
    """The broadest term above this one so far. Shortcuts are left behind, to keep a deep hierarchy cheap."""
    while name in roots:
        roots[name] = roots.get(roots[name], roots[name])
        name = roots[name]
    return name


def _one_line(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def _key(written: str) -> str:
    return term_key(_one_line(written)) if len(written) <= MAX_NAME else ""


def _label(name: str, concept: Concept) -> str | None:
    label = _one_line(concept.label or concept.name)
    return None if label == name else label
