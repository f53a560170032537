import pytest
from msgspec.structs import replace
from talk import PROMOTING, wait

from dripstone import Runtime

COMPARE, HEDGED = "What is the difference between a router and a modem?", "What causes timeouts?"
GUESS = "Timeouts are caused by lock contention."
STORIES = {
    "successful_comparison": [(COMPARE, {}), ("thanks", {})],
    "hedge_acknowledged": [(GUESS, {"speaker": "eli"}), (HEDGED, {}), ("Yes, that's right.", {})],
    "oov_resolved_via_decomp": [("What is a backup server?", {})],
}


def play(memory, turns, *triggers):
    memory.configure(replace(PROMOTING, **dict.fromkeys(triggers, True)))
    played = [memory.chat(text, scope="s", **{"speaker": "ann", **options}) for text, options in turns]
    return played, [each for each in memory.candidates() if each.trigger in STORIES]


@pytest.mark.parametrize(
    ("trigger", "lesson", "question", "source"),
    [
        ("successful_comparison", "router", COMPARE, "corpus"),
        ("hedge_acknowledged", "lock contention", HEDGED, "corpus"),
        ("oov_resolved_via_decomp", "backup server", "Why does the backup server fail?", "none"),
    ],
)
def test_each_leads_through_review_to_shared_knowledge(on_disk, trigger, lesson, question, source):
    _, (candidate,) = play(on_disk, STORIES[trigger], trigger)
    assert candidate.trigger == trigger
    wait(on_disk)
    proposal = on_disk.accept(on_disk.propose(candidate.candidate_id).proposal.id, reviewer="rae")
    assert lesson in proposal.summary.lower()
    assert on_disk.chat(question, scope="other").grounding_source == source
    assert on_disk.verify().ok and on_disk.replay().diverged_at is None


def test_a_compound_becomes_a_term_under_its_head(memory):
    _, (candidate,) = play(memory, STORIES["oov_resolved_via_decomp"], *STORIES)
    (term,) = memory.propose(candidate.candidate_id).proposal.new_terms
    assert (term.name, term.parent) == ("backup server", "server")


def test_a_confirmation_is_no_evidence(memory):
    _, (candidate,) = play(memory, STORIES["hedge_acknowledged"], *STORIES)
    assert "1 speculative" in memory.propose(candidate.candidate_id).lacks


@pytest.mark.parametrize("trigger", STORIES)
def test_each_needs_its_own_setting(memory, trigger):
    assert play(memory, STORIES[trigger], *(STORIES.keys() - {trigger}))[1] == []


@pytest.mark.parametrize(
    "turns",
    [
        pytest.param([(COMPARE, {})], id="no next turn"),
        pytest.param([(COMPARE, {}), ("No, that's wrong.", {}), ("thanks", {})], id="corrected"),
        pytest.param([(COMPARE, {}), ("thanks", {"speaker": "bob"})], id="another's turn"),
        pytest.param([(COMPARE, {}), ("thanks", {"boundary_clean": False})], id="flagged next turn"),
        pytest.param([(COMPARE, {"role": "assistant"}), ("thanks", {})], id="not a user"),
        pytest.param([("Compare a zorblax and a modem.", {}), ("thanks", {})], id="ungrounded"),
        pytest.param([("Compare TCP and UDP.", {}), ("thanks", {})], id="already taught"),
        pytest.param([("What is a router?", {}), ("thanks", {})], id="no comparison"),
        pytest.param([(GUESS, {}), (HEDGED, {}), ("thanks", {}), ("yes", {})], id="not confirmed"),
        pytest.param([(GUESS, {}), (HEDGED, {}), ("yes", {"speaker": "bob"})], id="another confirms"),
        pytest.param([(GUESS, {}), *[("ok", {})] * 6, (HEDGED, {}), ("yes", {})], id="not hedged"),
        pytest.param([(HEDGED, {}), ("yes", {})], id="no answer"),
        pytest.param([("I live in Oslo.", {}), ("Where do I live?", {}), ("yes", {})], id="personal"),
        pytest.param([("What is a web server?", {})], id="known compound"),
        pytest.param([("What is a zorblax server?", {})], id="unknown part"),
        pytest.param([("Why is my backup server slow?", {})], id="owned compound"),
        pytest.param([("The backup server is new.", {})], id="no question"),
    ],
)
def test_conditions_that_block(memory, turns):
    assert play(memory, turns, *STORIES)[1] == []


def test_a_flagged_question_raises_an_inert_candidate(memory):
    _, (candidate,) = play(memory, [("What is a backup server?", {"boundary_clean": False})], *STORIES)
    assert "inert" in memory.propose(candidate.candidate_id).lacks


def test_they_change_nothing_but_the_candidates(memory):
    turns = [turn for story in STORIES.values() for turn in story]
    off, none = play(memory, turns)
    with Runtime.in_memory() as other:
        on, raised = play(other, turns, *STORIES)
        assert other.entries(scope="s") == memory.entries(scope="s")
        assert other.export_corpus() == memory.export_corpus()
    assert none == [] and {each.trigger for each in raised} == set(STORIES)
    assert [turn.reply for turn in on] == [turn.reply for turn in off]
