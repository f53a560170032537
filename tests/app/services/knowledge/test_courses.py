import json

import pytest
from msgspec.structs import replace
from talk import CAUSE, PROMOTING, QUESTION, taught, wait

from dripstone import Chain, InputError, Intent, RefusedError, Runtime, Term
from dripstone.handlers.rules.lexicon import Lexicon
from dripstone.importers.course_file import course_file, read_course, sealed_bytes


@pytest.fixture
def staging(memory):
    memory.install_pack("ethics")
    memory.chat(QUESTION, scope="bakery", speaker="annika")
    memory.observe(CAUSE + " Ring 555-0199.", scope="night-shift", speaker="elias")
    wait(memory, scope="night-shift")
    memory.accept(memory.propose_all()[0].proposal.id, reviewer="rachel")
    memory.accept(memory.define("pager storm", "many pages at once", parent="alert").id, reviewer="rachel")
    taught(memory, "Pager storms are caused by disk alerts")
    taught(memory, "The printer needs toner")
    return memory


@pytest.fixture
def file(staging, tmp_path):
    staging.accept(staging.build_course("alerts").id, reviewer="rachel")
    (tmp_path / "alerts.json").write_bytes(staging.export_course("alerts"))
    return tmp_path / "alerts.json"


@pytest.fixture
def production(tmp_path):
    with Runtime.open(tmp_path / "production", PROMOTING, packs=["ethics"]) as memory:
        yield memory


def reseal(file, **changes):
    file.write_bytes(course_file(sealed_bytes(replace(read_course(file)[0], **changes))))


def test_a_course_is_mastered_and_leaves_only_once_ratified(staging):
    proposal = staging.build_course("alerts")
    mastery = proposal.gate.mastery
    assert (mastery.passed_before, mastery.unchecked_chains, mastery.protected_moved) == (0, 0, 0)
    assert mastery.passed_after == mastery.checks >= 4 and mastery.protected_answers >= 60
    with pytest.raises(RefusedError, match="pending"):
        staging.export_course(proposal.id)


def test_the_file_is_ordered_and_holds_only_its_topic_and_nothing_personal(file):
    course, known = read_course(file)[0], {None}
    for term in course.terms:
        assert term.parent in known
        known.add(term.name)
    assert {end for chain in course.chains for end in (chain.subject, chain.object)} <= known
    text = file.read_text()
    assert [
        word for word in ("annika", "elias", "rachel", "bakery", "night-shift", "0199", "toner") if word in text
    ] == []


def test_staging_to_production(file, production):
    proposal = production.import_course(file)
    assert production.chat(QUESTION, scope="c").grounding_source == "none"
    production.accept(proposal.id, reviewer="pat")
    turn = production.chat("What causes pager storms?", scope="c")
    story = production.audit(turn.citations[0].id)
    assert (story.chain.provenance, story.lineage.proposal.reviewer) == ("imported", "pat")
    assert "many pages" in production.chat("What is a pager storm?", scope="c").reply
    assert production.import_course(file) is None
    assert production.export_course("alerts") == file.read_bytes() and production.verify().ok


def test_a_course_that_conflicts_with_production_needs_a_decision(file, production):
    old = taught(production, "Disk alerts are not caused by log growth").chain_ids[0]
    before = production.export_corpus()
    refused = production.import_course(file)
    assert refused.state == "rejected" and old in refused.gate.reasons[0]
    assert production.export_corpus() == before
    production.accept(production.import_course(file, supersedes=[old]).id, reviewer="pat")
    assert production.chat(QUESTION, scope="c").grounding_source == "corpus"


def test_an_altered_file_is_refused_and_one_laid_out_anew_is_not(file, production):
    text, seq = file.read_text(), production.seq
    for altered in (text.replace("log growth", "gremlins"), text.replace('"seal": "', '"seal": "0')):
        file.write_text(altered)
        with pytest.raises(RefusedError, match="altered"):
            production.import_course(file)
    for broken in (text[:200], "[]", text.replace('"dripstone_course": 1', '"dripstone_course": 2')):
        file.write_text(broken)
        with pytest.raises(InputError, match="not a course file"):
            production.import_course(file)
    assert production.seq == seq
    file.write_text(json.dumps(json.loads(text), indent=4), encoding="utf-8-sig", newline="\r\n")
    assert production.import_course(file).state == "pending"


def test_a_course_that_does_not_teach_its_checks_fails_formation(file, production):
    reseal(file, chains=tuple(chain for chain in read_course(file)[0].chains if chain.subject != "disk alert"))
    proposal = production.import_course(file)
    assert proposal.state == "rejected" and "formation review: check" in proposal.gate.reasons[0]


def test_a_malformed_course_under_a_good_seal_is_refused(file, production):
    reseal(file, terms=(Term("", "nothing"),))
    with pytest.raises(InputError, match="term of the course"):
        production.import_course(file)


def test_a_course_cannot_reach_a_protected_pack(file, production, monkeypatch):
    chain = Chain("honesty", Intent.CAUSE, "caused_by", "alert", sentence="Honesty is caused by alerts.")
    reseal(file, chains=(*read_course(file)[0].chains, chain))
    with pytest.raises(RefusedError, match="protected pack"):
        production.import_course(file)
    monkeypatch.setattr(Lexicon, "is_protected", lambda *_: False)  # formation review is a second line of defence
    proposal = production.import_course(file)
    assert proposal.state == "rejected" and proposal.gate.mastery.protected_moved == 1


def test_a_course_that_is_out_of_date_is_not_exported(file, staging):
    chain = next(chain for chain in staging.corpus() if chain.subject == "pager storm")
    staging.accept(staging.retire(chain.id).id, reviewer="rachel")
    with pytest.raises(RefusedError, match="no longer taught"):
        staging.export_course("alerts")


def test_every_starter_chain_gets_a_check_that_passes(memory):
    mastery = memory.build_course("cognition", "operations").gate.mastery
    assert (mastery.faults, mastery.unchecked_chains) == ([], 0)
