"""The calls of `Runtime` that move taught knowledge from one store to another."""

import os
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from dripstone.events.errors import InputError, RefusedError
from dripstone.events.schema.changes import CaseEdit, CourseProposal
from dripstone.events.schema.knowledge import Course, Pack
from dripstone.events.schema.messages import check_text
from dripstone.handlers.rules.lexicon import Lexicon
from dripstone.handlers.teaching.chains import normalised, term_name
from dripstone.handlers.teaching.courses import compose
from dripstone.importers.course_file import course_file, read_course, sealed_bytes
from dripstone.projections import lookup
from dripstone.replay.gate.formation import load_course
from dripstone.replay.gate.proposals import Proposal
from dripstone.services.evaluating import checked_cases
from dripstone.services.reviewing import Reviewing
from dripstone.services.teaching import chain_ids, untaught
from dripstone.services.vocabulary import LOCAL_PACK, pack_edit


class CourseRecord(Struct, frozen=True):
    id: str  # that of its proposal
    name: str
    state: str
    imported: bool
    chains: int
    terms: int
    seal: str


class Courses(Reviewing):
    def courses(self) -> list[CourseRecord]:
        with self._reading() as store:
            found = []
            for each, record in store.shared.proposals.items():
                if isinstance(change := record.proposed.change, CourseProposal):
                    course, imported = load_course(store.shared, change.course), change.provenance == "imported"
                    sizes = len(course.chains), len(course.terms)
                    found.append(CourseRecord(each, course.name, record.state, imported, *sizes, change.course))
            return found

    def build_course(self, *topics: str, name: str | None = None) -> Proposal:
        """Propose a course of the active chains about these terms or narrower ones. A topic may also name a pack."""
        name = name or ", ".join(topics)
        check_text("the course's name", name)
        with self._writing() as store:
            now = store.shared.now
            wanted = {term for each in topics for term in _terms_of(each, now.lexicon)}
            chains = {taught.id: taught.chain for term in sorted(wanted) for _, taught in now.chains_on(term)}
            if not chains:
                raise InputError(f"no active chain is about {name!r}; `dripstone corpus list` shows what is taught")
            seal = store.log.put_object(sealed_bytes(compose(name, chains.values(), now.lexicon)))
            return self._submit(store, CourseProposal(course=seal))

    def export_course(self, course: str) -> bytes:
        """The sealed file of a ratified course, named by its id or its name."""
        with self._reading() as store:
            known = {record.id: record for record in self.courses()}
            named = sorted((r for r in known.values() if r.name == course), key=lambda r: r.state == "accepted")
            found = named[-1:] or [known[each] for each in lookup.starting(course, known)]
            record = lookup.only(found, "course", course, "course list")
            if record.state != "accepted":
                raise RefusedError(f"course {record.id} is {record.state}, and only one that is accepted is exported")
            if stale := untaught(store, load_course(store.shared, record.seal).chains):
                raise RefusedError(f'"{stale[0].sentence}" is no longer taught here: build the course again')
            return course_file(store.shared.get_object(record.seal))

    def import_course(
        self, path: str | os.PathLike[str], *, supersedes: Iterable[str] = (), cases: Iterable[CaseEdit] = ()
    ) -> Proposal | None:
        """Propose what a course has and this store lacks. None if that is nothing. Known terms keep their meaning."""
        course, content = read_course(Path(path))
        _check(course)
        with self._writing() as store:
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
            change = CourseProposal(tuple(chains), "imported", old, packs, cases=tuple(cases), course=seal)
            return self._submit(store, change)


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
