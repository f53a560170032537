"""What lands is what the reviewer saw, however long the proposal waited."""

import shutil
from pathlib import Path

import pytest
from talk import CAUSE, QUESTION, stored_bytes, taught, wait

from dripstone import Case, CaseEdit, InputError, RefusedError, Runtime

FROZEN = Path(__file__).parents[3] / "frozen" / "format-1"


def glossary(tmp_path, name, *rows):
    (tmp_path / name).write_text("\n".join(["term,definition,synonyms,parent", *rows]))
    return tmp_path / name


def rows(memory, proposal):
    return [(row.kind, row.action, row.before, row.after) for row in memory.differences(proposal.id)]


def reply(memory, text):
    return memory.chat(text, scope="s").reply


def test_a_second_glossary_does_not_hide_the_first_ones_definitions(memory, tmp_path):
    first, _ = memory.import_pack(glossary(tmp_path, "baking.csv", "levain,a starter dough,,"))
    second, _ = memory.import_pack(glossary(tmp_path, "french.csv", "levain,a word,,", "poolish,a sponge,levain,"))
    memory.accept(first.id, reviewer="rae")
    with pytest.raises(RefusedError, match="leave out"):
        memory.accept(second.id, reviewer="rae")
    assert rows(memory, second)[0][:2] == ("term", "leaves out")
    memory.accept(second.id, reviewer="rae")
    assert "a starter dough" in reply(memory, "What is levain?") and "a sponge" in reply(memory, "What is poolish?")


def test_other_effects_at_acceptance_are_shown_and_asked_about_again(memory):
    memory.observe(QUESTION, scope="a")
    first, second = memory.teach(CAUSE), memory.teach("Disk alerts are caused by backups.")
    memory.accept(first.id, reviewer="rae")
    assert memory.proposal(second.id).outdated
    with pytest.raises(RefusedError, match="changes 1 answer"):
        memory.accept(second.id, reviewer="rae")
    with pytest.raises(RefusedError, match="changes 1 answer"):
        memory.accept(second.id, reviewer="pat", seen=second.gate_seq)
    shown = memory.proposal(second.id)
    assert (shown.state, shown.outdated) == ("pending", False)
    assert memory.accept(second.id, reviewer="rae", seen=shown.gate_seq).state == "accepted"


def test_two_waiting_definitions_of_one_term_keep_both_synonyms(memory):
    waiting = [memory.define("levain", "a starter dough", synonyms=[word]) for word in ("mother dough", "chef dough")]
    for proposal in waiting:
        memory.accept(proposal.id, reviewer="rae")
    assert memory.terms("local")[0].synonyms == ("mother dough", "chef dough")


def test_a_redefinition_shows_old_beside_new(memory):
    memory.accept(memory.define("levain", "a starter").id, reviewer="rae")
    proposal = memory.define("levain", "a leaven", synonyms=["pet"])
    assert proposal.summary.startswith("Redefines levain") and '"pet" would mean levain' in proposal.warnings[0]
    assert rows(memory, proposal) == [("term", "changes", "a starter", "a leaven"), ("synonym", "adds", None, "pet")]
    with pytest.raises(RefusedError, match="change nothing"):
        memory.define("levain", "a starter")


def test_an_edit_that_only_sets_a_parent_does_that(memory, tmp_path):
    for terms in (["levain,a starter,,", "dough,flour and water,,"], ["levain,,,dough", "dough,,,"]):
        memory.accept(memory.import_pack(glossary(tmp_path, "baking.csv", *terms))[0].id, reviewer="rae")
    assert [(term.definition, term.parent) for term in memory.terms("baking")] == [
        ("a starter", "dough"),
        ("flour and water", None),
    ]
    assert memory.import_pack(tmp_path / "baking.csv")[0] is None


def test_a_removal_lists_the_chains_that_it_switches_off_and_an_amendment_the_old_case(memory):
    taught(memory, "Mould is caused by damp.")
    memory.add_cases([Case("mould", "What causes mould?", expected_grounding="corpus")])
    amended = CaseEdit("dev", (Case("mould", "What causes mould?", expected_grounding="none"),))
    switched, _, case = rows(memory, memory.remove_term("damp", cases=[amended]))
    assert switched == ("chain", "switches off", "Mould is caused by damp.", None)
    assert "corpus" in case[2] and "none" in case[3]


@pytest.mark.parametrize(
    ("first", "second", "state"),
    [
        ("Refunds take 5 days", "Refunds take 30 days", "rejected"),
        ("Refunds take 5 business days", "Refunds take two weeks", "rejected"),
        ("Postage costs $5", "Postage costs 7 euros", "rejected"),
        ("The van has 4 wheels", "The van has 2 doors", "pending"),
        ("Outages are caused by error 500", "Outages are caused by error 502", "pending"),
    ],
)
def test_two_amounts_for_one_thing_do_not_both_land(memory, first, second, state):
    taught(memory, first)
    assert memory.teach(second).state == state


def test_dissent_shows_whenever_it_was_stated(memory):
    proposal = memory.teach("Refunds take 5 days.")
    memory.observe("Refunds take 30 days.", scope="team", speaker="eli")
    assert [entry.speaker for entry in memory.proposal(proposal.id).dissent] == ["eli"]


def test_a_corrected_wording_replaces_the_typo_and_links_to_it(memory):
    (old,) = taught(memory, "Mould is caused by damp. See https://x.example/mold").chain_ids
    (new,) = taught(memory, "Mould is caused by damp. See https://x.example/mould").chain_ids
    assert "x.example/mould [" in reply(memory, "What causes mould?")
    assert (memory.audit(new).chain.replaces, memory.audit(old).chain.replaced_by) == ([old], [new])
    with pytest.raises(InputError, match="already taught"):
        memory.teach("Mould is caused by damp. See https://x.example/mould")


def test_no_part_of_a_text_is_dropped(memory):
    text = "Refunds take 5 days. Gift cards are excluded. See https://x.example/r"
    assert {chain.sentence for chain in memory.teach(text).change.chains} == {text}


def test_every_shipped_chain_can_be_retired_at_once_or_replaced(memory):
    shipped = [chain.id for chain in memory.corpus()]
    assert taught(memory, "Mould is caused by damp", supersedes=shipped).state == "accepted"
    assert memory.gate().passed


def test_an_older_stores_shipped_cases_give_way_too_and_its_own_do_not(tmp_path):
    with Runtime.open(shutil.copytree(FROZEN, tmp_path / "old")) as old:
        chain = next(chain.id for chain in old.corpus() if chain.subject == "deadlock")
        assert old.retire(chain).state == "pending"
        old.add_cases([Case("mine", "What causes deadlocks?", expected_grounding="corpus")])
        assert old.teach("Mould is caused by damp", supersedes=[chain]).state == "rejected"


def test_a_store_without_the_starter_knows_nothing_of_servers_and_passes_its_gate():
    memory = Runtime.in_memory(starter=False)
    assert (memory.corpus(), reply(memory, "What is a load balancer?")) == ([], "I don't know.")
    assert memory.cases() and memory.gate().passed


@pytest.mark.parametrize(
    ("said", "worded"),
    [
        ("Sadly, payments fail because the card has expired.", "Payments fail because the card has expired."),
        ("Payments fail due to an expired card.", "Payments fail because of an expired card."),
    ],
)
def test_a_proposed_chain_keeps_the_meaning_and_is_withheld_once_its_evidence_is_erased(memory, said, worded):
    memory.chat("Why do payments fail?", scope="customer")
    memory.observe(said, scope="team")
    wait(memory, scope="team")
    proposal = memory.propose_all()[0].proposal
    assert proposal.change.chains[0].sentence == worded
    memory.erase(scope="team")
    shown = (
        memory.proposals(),
        memory.audit(proposal.id),
        memory.differences(proposal.id),
        list(memory.tail(proposal.seq)),
    )
    assert "expired" not in repr(shown)
    with pytest.raises(RefusedError, match="erased"):
        memory.reproduce_gate(proposal.id)


@pytest.mark.parametrize("options", [{}, {"questions": [QUESTION]}])
def test_a_candidate_that_has_been_answered_no_longer_waits(memory, options):
    memory.chat(QUESTION, scope="customer")
    assert len(memory.waiting_candidates()) == 1
    taught(memory, CAUSE, **options)
    assert (memory.waiting_candidates(), memory.propose_all(), len(memory.candidates())) == ([], [], 1)


def test_a_ruling_from_a_stale_page_is_refused(memory):
    memory.observe("The hall has a piano.", scope="s", speaker="mo")
    memory.observe("The hall does not have a piano.", scope="s", speaker="jo")
    one, other = memory.entries(scope="s")
    memory.falsify(one.id, reviewer="rae", status="contested")
    with pytest.raises(RefusedError, match="no longer contested"):
        memory.falsify(other.id, reviewer="pat", status="contested")


def test_added_terms_do_not_store_their_pack_again_and_fold_the_same_late(on_disk):
    on_disk.observe("Soggy crusts are not caused by steam.", scope="s")
    for number, subject in enumerate(["Sunken cakes", "Soggy crusts", "Flat scones"]):
        taught(on_disk, f"{subject} are caused by steam.")
        on_disk.accept(on_disk.define(f"loaf{number}", "a bread", synonyms=[f"cob{number}"]).id, reviewer="rae")
        on_disk.observe(f"The cob{number} needs salt.", scope="s")
    assert sum(b'"loaf0"' in content for name, content in stored_bytes(on_disk.path / "objects").items()) == 1
    with Runtime.open(on_disk.path) as cold:
        assert cold.entries(scope="s") == on_disk.entries(scope="s")
        assert [cold.versor(e.id) for e in cold.entries(scope="s")] == [
            on_disk.versor(e.id) for e in on_disk.entries(scope="s")
        ]
    assert on_disk.entries(scope="s", status="contested") and on_disk.verify().ok
