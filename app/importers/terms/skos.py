"""SKOS vocabularies in Turtle, N-Triples or RDF/XML. These syntaxes, unlike JSON-LD, never fetch anything."""

import logging
import re
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from dripstone.events.errors import InputError
from dripstone.importers.files.sources import Fault, Source
from dripstone.importers.terms.concepts import Concept

TURTLE_START = re.compile(r"@prefix\b|@base\b|(?i:prefix\s+\S*:|base)\s*<|<[^\s<>]*>\s+(<|a\s)|_:\w")
XML_START = re.compile(r"<(\?xml|!DOCTYPE|!--|\w+:RDF\b)")
NESTED_ENTITY = re.compile(r"""<!ENTITY\s+\S+\s+(?:"[^"]*&[^"]*&|'[^']*&[^']*&)""")
SKOS_XL = "http://www.w3.org/2008/05/skos-xl#"
BASE = "https://glossary.invalid/"  # for relative names, which would otherwise depend on the working folder


def rdf_syntax(source: Source) -> str | None:
    first = next((text for _, line in source.pieces(4096) if (text := line.strip()) and text[0] != "#"), "")
    return "xml" if XML_START.match(first) else "turtle" if TURTLE_START.match(first) else None


def skos_concepts(source: Source, syntax: str) -> list[Concept]:
    try:
        from rdflib import RDF, RDFS, SKOS, Graph, URIRef
    except ImportError:
        raise InputError("reading SKOS needs rdflib: pip install 'dripstone[skos]'") from None

    text = "".join(line for _, line in source.pieces(-1)).lstrip()
    if syntax == "xml" and NESTED_ENTITY.search(text):
        raise InputError("XML entities that are built from several others are not read")
    try:
        with _quiet():
            graph = Graph().parse(data=text, format=syntax, publicID=BASE)
    except Exception as error:  # rdflib's parsers raise anything from IndexError to SAXParseException
        cause = f"not valid {'RDF/XML' if syntax == 'xml' else 'Turtle'}"
        line = re.search(r"at line (\d+)|:(\d+):\d+:", str(error))
        raise Fault(f"line {line[1] or line[2]}", cause) if line else InputError(cause) from None

    def labels(node: Any, kind: str) -> list[Any]:
        extended = URIRef(SKOS_XL + kind) / URIRef(SKOS_XL + "literalForm")
        return list(graph.objects(node, SKOS[kind] | extended))

    deprecated = {
        node for node, said, value in graph if str(said).endswith("deprecated") and str(value) in ("true", "1")
    }
    nodes = {*graph.subjects(RDF.type, SKOS.Concept), *graph.subjects(SKOS.prefLabel)}
    nodes -= {node for kind in (SKOS.ConceptScheme, SKOS.Collection) for node in graph.subjects(RDF.type, kind)}
    written = {node: _best(labels(node, "prefLabel") or graph.objects(node, RDFS.label)) for node in nodes}
    concepts = []
    for node, name in written.items():
        definitions = (_best(graph.objects(node, said)) for said in (SKOS.definition, SKOS.scopeNote, RDFS.comment))
        synonyms = labels(node, "altLabel")
        broader = sorted(set(graph.objects(node, SKOS.broader | ~SKOS.narrower)), key=lambda n: str(written.get(n, "")))
        concepts.append(
            Concept(
                name=str(name),
                definition=str(next(filter(None, definitions), "")),
                synonyms=tuple(
                    sorted(str(label) for label in synonyms if _language(label) in ("", _language(name) or "en"))
                ),
                parents=tuple(map(str, broader)),
                id=str(node),
                obsolete=node in deprecated,
            )
        )
    # A graph has no order, and a blank node's id differs from one reading to the next.
    return sorted(concepts, key=lambda c: (c.name.casefold(), not c.definition, c.name, c.definition, c.synonyms, c.id))


@contextmanager
def _quiet() -> Iterator[None]:
    """rdflib logs a traceback, or warns, for each malformed date, number or address. A glossary uses none of them."""
    logger = logging.getLogger("rdflib")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)


def _language(literal: object) -> str:
    return (getattr(literal, "language", None) or "").lower().partition("-")[0]


def _best(literals: Iterable[Any]) -> Any:
    """The English one, or else one with no language, or else any."""
    return min(literals, key=lambda text: (_language(text) != "en", _language(text), str(text)), default="")
