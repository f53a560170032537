"""Moving taught knowledge from one store to another."""

import os
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from dripstone.events.errors import NotFoundError, RefusedError
from dripstone.events.schema.changes import AnyChange, CaseEdit, CourseProposal
from dripstone.events.schema.knowledge import Course, Pack
from dripstone.events.schema.messages import check_text
from dripstone.handlers.rules.lexicon import Lexicon
from dripstone.handlers.teaching.chains import normalised, term_name
from dripstone.handlers.teaching.courses import compose
from dripstone.importers.course_file import course_file, read_course, sealed_bytes
from dripstone.projections import lookup
from dripstone.projections.store import Store
from dripstone.replay.gate.formation import load_course
from dripstone.replay.gate.proposals import Proposal
from dripstone.services.checks import checked_path
from dripstone.services.evaluating import checked_cases
from dripstone.services.reviewing import Draft, submit, submit_change
from dripstone.services.teaching import chain_ids, listed, untaught
from dripstone.services.vocabulary import LOCAL_PACK, pack_edit
from dripstone.session import Session


class CourseRecord(Struct, frozen=True):
    id: str  # that of its proposal
    name: str
    state: str
    imported: bool
    chains: int
    terms: int
    seal: str


def courses(store: Store) -> list[CourseRecord]:
    found = []
    for each, record in store.shared.proposals.items():
        if isinstance(change := record.proposed.change, CourseProposal):
            course, imported = load_course(store.shared, change.course), change.provenance == "imported"
            sizes = len(course.chains), len(course.terms)
            found.append(CourseRecord(each, course.name, record.state, imported, *sizes, change.course))
    return found


def build_course(session: Session, *topics: str, name: str | None = None) -> Proposal:
    """Propose a course of the active chains about these terms or narrower ones. A topic may also name a pack."""
    name = name or ", ".join(topics)
    check_text("the course's name", name)

    def change(store: Store) -> AnyChange:
        now = store.shared.now
        wanted = {term for each in topics for term in _terms_of(each, now.lexicon)}
        chains = {taught.id: taught.chain for term in sorted(wanted) for _, taught in now.chains_on(term)}
        if not chains:
            raise NotFoundError(f"no active chain is about {name!r}", kind="chain")
        seal = store.log.put_object(sealed_bytes(compose(name, chains.values(), now.lexicon)))
        return CourseProposal(course=seal)

    return submit_change(session, change)


def export_course(store: Store, course: str) -> bytes:
    """The sealed file of a ratified course, named by its id or its name."""
    known = {record.id: record for record in courses(store)}
    named = sorted((r for r in known.values() if r.name == course), key=lambda r: r.state == "accepted")
    found = named[-1:] or [known[each] for each in lookup.starting(course, known)]
    record = lookup.only(found, "course", course)
    if record.state != "accepted":
        raise RefusedError(f"course {record.id} is {record.state}, and only one that is accepted is exported")
    if stale := untaught(store, load_course(store.shared, record.seal).chains):
        raise RefusedError(f'"{stale[0].sentence}" is no longer taught here: build the course again')
    return course_file(store.shared.get_object(record.seal))


def import_course(
    session: Session, path: str | os.PathLike[str], *, supersedes: Iterable[str] = (), cases: Iterable[CaseEdit] = ()
) -> Proposal | None:
    """Propose what a course has and this store lacks. None if that is nothing. Known terms keep their meaning."""
    course, content = read_course(checked_path(path))
    _check(course)
    supersedes, edits = listed(supersedes), tuple(cases)

    def draft(store: Store) -> Draft | None:
        lexicon, old = store.shared.now.lexicon, chain_ids(store, supersedes)
        own = Lexicon([Pack(course.name, course.terms)])
        chains = untaught(store, [normalised(chain, own) for chain in course.chains], old)
        terms = tuple(
            replace(term, synonyms=tuple(word for word in term.synonyms if word not in lexicon.canonical))
            for term in course.terms
            if term.name not in lexicon.canonical
        )
        if not (chains or terms):
            return None
        packs = (pack_edit(store, Pack(LOCAL_PACK, terms)),) if terms else ()
        seal = store.log.put_object(content)
        change = CourseProposal(tuple(chains), "imported", old, packs, cases=edits, course=seal)
        return Draft(change)

    return submit(session, draft)


def _check(course: Course) -> None:
    """Anyone can make a seal, so it does not vouch for what is under it."""
    check_text("the course's name", course.name)
    checked_cases(course.cases)
    for term in course.terms:
        for word in (term.name, *term.synonyms, *filter(None, (term.parent, term.label))):
            check_text("a term of the course", word)


def _terms_of(topic: str, lexicon: Lexicon) -> list[str]:
    check_text("a topic", topic)
    term = term_name(topic, lexicon)
    in_pack = [name for name, pack in lexicon.pack_of.items() if pack.name == topic]
    return [term, *lexicon.descendants(term), *in_pack]
