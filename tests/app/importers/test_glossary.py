import csv
import io
import re
import sys

import msgspec
import pytest

from dripstone.events.errors import InputError
from dripstone.events.schema.knowledge import Pack, Term
from dripstone.importers.glossary import read_glossary, write_glossary

TERMS = (
    Term("gear pump", "a pump with meshing gears", ("cog pump",), "pump", "Gear Pumps"),
    Term("pump", "a machine that moves fluid"),
)
TURTLE = """# Pumps
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<scheme> a skos:ConceptScheme; skos:prefLabel "Machines" .
<p> a skos:Concept; skos:prefLabel "Pumpe"@de, "pump"@en-GB; skos:narrower <g>;
    skos:definition "a machine that moves fluid" .
<g> a skos:Concept; skos:prefLabel "Gear Pumps"@en; skos:altLabel "cog pump"@en, "Zahnradpumpe"@de;
    skos:scopeNote "a pump with meshing gears" .
<o> a skos:Concept; skos:prefLabel "chain pump"; <http://www.w3.org/2002/07/owl#deprecated> true .
"""
XML = """<?xml version="1.0"?>{}
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="http://www.w3.org/2004/02/skos/core#">
<s:Concept rdf:about="p"><s:prefLabel>pump</s:prefLabel><s:definition>a machine{}</s:definition></s:Concept>
</rdf:RDF>"""


@pytest.fixture
def glossary(tmp_path):
    def read(content, *arguments):
        path = tmp_path / "machines.txt"
        path.write_bytes(content.encode())
        return read_glossary(path, *arguments)

    return read


@pytest.mark.parametrize(
    "content",
    [
        "term,definition,synonyms,parent\nGear Pumps,a pump with meshing gears,Cog pumps,Pumps\n"
        "pump,a machine that moves fluid\n",
        "\ufeffOur words\r\n\r\nClass ID;Preferred Label;Synonyms;Definitions;Obsolete;Parents\r\n"
        "2;Gear Pumps;cog pump|gear pump;a pump with  meshing gears;FALSE;1.0\r\n"
        "1;pump;;a machine that moves fluid;FALSE;\r\n3;chain pump;;;TRUE;1\r\n",
        TURTLE,
        msgspec.json.format(msgspec.json.encode(Pack("machines", TERMS))).decode(),
    ],
)
def test_each_format_gives_the_same_pack(glossary, content):
    assert glossary(content)[0] == Pack("machines", TERMS)


def test_a_protected_pack_stays_protected(glossary):
    pack, _ = glossary(msgspec.json.encode(Pack("a", TERMS, "safety", single_valued=("rated",))).decode(), "b")
    assert pack == Pack("b", TERMS, "safety", single_valued=("rated",))


def test_repeats_loose_ends_and_cycles_are_counted(glossary):
    pack, tally = glossary(
        'term,synonyms,parent\npump,"unit, valve",valve\nPumps\nvalve,tap; unit,pump\nseal,,nowhere;tap;pump\n,x\n'
    )
    assert pack.terms == (Term("pump", parent="valve"), Term("valve", synonyms=("tap",)), Term("seal", parent="valve"))
    assert tally.skipped == {
        "repeated term": 1,
        "term without a usable name": 1,
        "synonym shared with another term": 3,
        "link to an unknown parent": 1,
        "link to a second parent": 1,
        "link that would form a cycle": 1,
    }


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("colour,size\nred,2\n", "no header"),
        ("term\n", "no terms"),
        (TURTLE + "<x> skos:prefLabel .", "line 9: not valid Turtle"),
        (XML.format("", "<"), "line 3: not valid RDF/XML"),
        (XML.format('<!DOCTYPE r [<!ENTITY a "x"><!ENTITY b "&a;&a;">]>', "&b;"), "XML entities"),
        ('{"@context": "context.json", "@graph": []}', "save JSON-LD as Turtle"),
    ],
)
def test_a_bad_glossary_says_why(glossary, content, cause):
    with pytest.raises(InputError, match=rf"machines\.txt.*{cause}"):
        glossary(content)


def test_xml_pulls_in_no_other_file(glossary, tmp_path):
    (other := tmp_path / "other").write_text("from elsewhere")
    pack, _ = glossary(XML.format(f'<!DOCTYPE r [<!ENTITY e SYSTEM "{other.as_uri()}">]>', "&e;"))
    assert pack.terms == (Term("pump", "a machine"),)


def test_skos_without_its_extra_says_what_to_install(glossary, monkeypatch):
    monkeypatch.setitem(sys.modules, "rdflib", None)
    with pytest.raises(InputError, match=r"dripstone\[skos\]"):
        glossary(TURTLE)


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", "'=1", "'quoted'", 'a;"=1', "a, -b", "＝1"])
def test_a_written_glossary_has_no_formula_and_reads_back_unchanged(glossary, text):
    terms = (*TERMS, Term("valve", text, ("tap", "stopcock"), label=text))
    write_glossary(terms, file := io.StringIO())
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(file.getvalue()), delimiter=separator) for cell in row]
        assert not [cell for cell in cells if re.match(r'[\s"]*[-=+@＝]', cell)]
    assert glossary(file.getvalue())[0].terms == terms


def test_several_definitions_become_sentences(tmp_path):
    (path := tmp_path / "terms.csv").write_text("Preferred Label,Definitions\nodds,A ratio|It uses P(A|B).|Old\n")
    assert read_glossary(path)[0].terms[0].definition == "A ratio. It uses P(A|B). Old"


def test_a_bad_date_in_skos_makes_no_noise(tmp_path, caplog, recwarn):
    (path := tmp_path / "terms.ttl").write_text(
        "@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix x: <http://www.w3.org/2001/XMLSchema#> .\n"
        '<a> s:prefLabel "pump"; <made> "2020-13-45"^^x:date; <good> "perhaps"^^x:boolean .'
    )
    assert [term.name for term in read_glossary(path)[0].terms] == ["pump"]
    assert (caplog.records, [each for each in recwarn if each.category is UserWarning]) == ([], [])
