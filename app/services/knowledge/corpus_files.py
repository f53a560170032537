"""Taking chains and articles in from a file, and writing them out to one."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from dripstone.events.errors import InputError
from dripstone.events.schema.changes import ArticleProposal
from dripstone.events.schema.knowledge import Article, Chain
from dripstone.handlers.rules.lexicon import Lexicon
from dripstone.handlers.teaching.articles import check_imported, typed_only
from dripstone.handlers.teaching.chains import normalised
from dripstone.importers.options import Tally
from dripstone.projections.shared.reimport import reimport
from dripstone.projections.store import Store
from dripstone.replay.gate.proposals import Proposal
from dripstone.services.checks import checked_path
from dripstone.services.knowledge.proposing import Draft, submit
from dripstone.services.knowledge.teaching import chain_change, fresh_chains
from dripstone.session import Session

_ARTICLE_KEYS = {"title", "text", "questions", "not_for"}


def export_corpus(store: Store) -> bytes:
    """The active chains and articles as JSONL, which `import_corpus` reads. It has no recorded turn in it."""
    now = store.shared.now
    records = [*(taught.chain for taught in now.active_chains()), *map(typed_only, now.active_articles().values())]
    return msgspec.json.Encoder().encode_lines(records)


def import_corpus(session: Session, path: str | os.PathLike[str], *, author: str = "") -> Proposal | None:
    """Propose what has changed in an exported corpus, or in an FAQ. None if that is nothing."""
    return import_faq(session, path, author=author)[0]


def import_faq(
    session: Session,
    path: str | os.PathLike[str],
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
    author: str = "",
) -> tuple[Proposal | None, Tally]:
    """The same, with a tally of what is unchanged and what was left out.

    An article that came from a file of this name, and is no longer in it, is proposed for retirement.
    """
    file, tally = checked_path(path), Tally()
    chains, articles = _read(file, columns, encoding, tally)
    left_out, source = tally.notes, os.fsencode(file.resolve().name).decode(errors="replace")

    def draft(store: Store) -> Draft | None:
        lexicon = store.shared.now.lexicon
        new, reworded = fresh_chains(store, [normalised(chain, lexicon) for chain in chains])
        plan = reimport(store, articles, source, retiring=tally.format != "corpus")
        tally.notes = [*left_out, *plan.notes]
        tally.skipped.clear()
        if unchanged := plan.unchanged + len(chains) - len(new):
            tally.skipped["unchanged"] = unchanged
        if not (new or plan.added or plan.edits or plan.gone):
            return None
        change = chain_change(store, new, "imported") if new else ArticleProposal(provenance="imported")
        parts = {"articles": tuple(plan.added), "article_edits": tuple(plan.edits)}
        return Draft(replace(change, supersedes=(*reworded, *plan.gone), **parts))

    return submit(session, draft, author), tally


def _read(
    path: Path, columns: Mapping[str, str] | None, encoding: str | None, tally: Tally
) -> tuple[list[Chain], list[Article]]:
    # Imported here, as the readers are slow to load and most commands need none.
    from dripstone.importers.faq import read_faq

    if not (columns or path.is_dir()) and (exported := _read_exported(path, encoding)):
        tally.format = "corpus"
        return [e for e in exported if isinstance(e, Chain)], [e for e in exported if isinstance(e, Article)]
    faq = read_faq(path, columns=columns, encoding=encoding)
    tally.format, tally.notes = faq.format, faq.left_out
    return [], [Article(row.title, row.text, tuple(row.questions[1:]), tuple(row.not_for)) for row in faq.rows]


def _read_exported(path: Path, encoding: str | None) -> list[Chain | Article]:
    """Nothing, unless the file's first record is a chain or an article as `export_corpus` writes them."""
    from dripstone.importers.files.jsonstream import is_json, json_records, shaped
    from dripstone.importers.files.sources import Fault, blamed_on, file_source, is_bundle

    found: list[Chain | Article] = []
    with blamed_on(path):
        if (
            is_bundle(path)
            or path.suffix.lower() in (".md", ".csv")
            or not is_json(source := file_source(path, encoding))
        ):
            return []
        for line, record in json_records(source):
            if not (found or _is_chain(record) or _is_article(record)):
                return []
            place = f"line {line}"
            found.append(shaped(record, Chain, place) if _is_chain(record) else shaped(record, Article, place))
            try:
                _check(found[-1])
            except InputError as error:
                raise Fault(place, str(error)) from None
    return found


def _is_chain(record: Any) -> bool:
    return isinstance(record, dict) and not {"connective", "object"}.isdisjoint(record)


def _is_article(record: Any) -> bool:
    return isinstance(record, dict) and {"title", "text"} <= record.keys() <= _ARTICLE_KEYS


def _check(record: Chain | Article) -> None:
    if isinstance(record, Chain):
        normalised(record, Lexicon())
    else:
        check_imported(record)
