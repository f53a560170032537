import msgspec
import pytest
from talk import PROMOTING, wait

from dripstone import RefusedError, Runtime

FACTS = [("timeouts", "lock contention"), ("disk alerts", "log growth"), ("outages", "power cuts")]
CULPRIT = "{cause} is the culprit behind {effect}."
NEW = "Clock drift is the culprit behind login errors."


def talk(memory, phrasing=CULPRIT, facts=FACTS, fact="{effect} are caused by {cause}.", turns=6, **options):
    for effect, cause in facts:
        memory.observe(phrasing.format(cause=cause, effect=effect), scope="chat", **{"speaker": "bill", **options})
    for effect, cause in facts:
        memory.observe(fact.format(cause=cause, effect=effect), scope="s", speaker="eli")
    wait(memory, turns)


def learned(memory, phrasing=CULPRIT):
    talk(memory, phrasing)
    (derived,) = memory.derive_recognizers()
    memory.accept(derived.proposal.id, reviewer="rae")
    return derived


def claims(memory, text):
    return [(c.subject, c.connective, c.object) for c in memory.observe(text, scope="new").claims]


def test_a_missed_phrasing_is_derived_reviewed_used_and_retired(on_disk):
    talk(on_disk)
    assert claims(on_disk, NEW) == []
    (derived,) = on_disk.derive_recognizers()
    assert (derived.template, derived.connective) == ("<object> be the culprit behind <subject>", "caused_by")
    assert [entry.subject for entry in derived.proposal.evidence] == ["timeout", "disk alert", "outage"]
    assert [each.claim.object for each in on_disk.newly_read(derived.proposal.id)][-1] == "clock drift"
    assert claims(on_disk, NEW) == [] and on_disk.recognizers() == []

    on_disk.accept(derived.proposal.id, reviewer="rae")
    assert claims(on_disk, NEW) == [("login error", "caused_by", "clock drift")]
    (entry,) = on_disk.entries(scope="new")
    assert entry.status == "speculative" and on_disk.audit(entry.id).statements[0].origin == derived.id
    assert on_disk.audit(derived.id).proposal.reviewer == "rae"
    assert on_disk.derive_recognizers() == []

    on_disk.accept(on_disk.retire_recognizer(derived.id[:6]).id, reviewer="rae")
    assert claims(on_disk, "Dust is the culprit behind fan noise.") == []
    assert len(on_disk.entries(scope="new")) == 1 and on_disk.verify().ok


def test_the_same_anchors_give_the_same_bytes(memory):
    talk(memory)
    with Runtime.in_memory(PROMOTING) as other:
        talk(other, "well, {cause} are really the culprits behind the {effect}", FACTS[::-1], speaker="zoe")
        one, two = (each.derive_recognizers()[0] for each in (memory, other))
    assert one.id == two.id and msgspec.json.encode(one.proposal.change) == msgspec.json.encode(two.proposal.change)


@pytest.mark.parametrize(
    "conditions",
    [
        {"facts": FACTS[:2]},
        {"facts": [FACTS[0]] * 3},
        {"turns": 3},
        {"fact": "Maybe {effect} are caused by {cause}."},
        {"fact": "Our {effect} are caused by {cause}."},
        {"role": "assistant"},
        {"boundary_clean": False},
        {"phrasing": "{cause} is not the culprit behind {effect}."},
        {"phrasing": "{cause} is the culprit behind {effect}?"},
        {"phrasing": "If {cause} is the culprit behind {effect}, call."},
        {"phrasing": "{cause} and {effect}."},
        {"phrasing": "{cause} leads to {effect}."},
        {"phrasing": "{cause} is what Annika blames for {effect}."},
        {"phrasing": "{cause} is what bill blames for {effect}."},
        {"phrasing": "{cause} is my explanation for {effect}."},
        {"phrasing": "{cause} is ticket 4711 for {effect}."},
    ],
    ids=str,
)
def test_nothing_is_derived_without_three_settled_anchors_and_an_impersonal_unread_phrasing(memory, conditions):
    talk(memory, **conditions)
    assert memory.derive_recognizers() == []


@pytest.mark.parametrize(
    ("phrasing", "template"),
    [
        ("Mark blames {cause} for {effect}.", "blame <object> for <subject>"),
        ("{cause} explains {effect} says Grace.", "<object> explain <subject> say"),
    ],
)
def test_a_name_that_is_also_a_common_word_stays_out_of_the_template(memory, phrasing, template):
    talk(memory, phrasing)
    assert [derived.template for derived in memory.derive_recognizers()] == [template]


def test_a_phrasing_that_is_used_both_ways_round_is_not_derived(memory):
    talk(memory, "{cause} goes along with {effect}.")
    memory.observe("Timeouts go along with lock contention.", scope="chat")
    assert memory.derive_recognizers() == []


@pytest.mark.parametrize(
    ("phrasing", "template"),
    [
        ("I blame {cause} for {effect}.", "blame <object> for <subject>"),
        ("{cause} brings {effect} roaring back", "<object> bring <subject> roar back"),
        ("{effect} boil down to {cause}", "<subject> boil down to <object>"),
    ],
)
def test_words_around_the_slots_are_part_of_the_template(memory, phrasing, template):
    assert learned(memory, phrasing).template == template
    text = phrasing.format(cause="dust", effect="kernel panics")
    assert claims(memory, text) == [("kernel panic", "caused_by", "dust")]
    assert "caused_by" not in str(claims(memory, "Dust for kernel panics. Dust brings kernel panics."))


@pytest.mark.parametrize(
    "text",
    [
        "Dust is not the culprit behind fan noise.",
        "No dust is the culprit behind fan noise.",
        "I don't think dust is the culprit behind fan noise.",
        "Dust or heat is the culprit behind fan noise.",
        "Dust is the culprit behind heat is the culprit behind fan noise.",
        "It is the culprit behind fan noise.",
        "Is dust the culprit behind fan noise?",
    ],
)
def test_a_negated_or_ambiguous_match_is_refused(memory, text):
    learned(memory)
    assert claims(memory, text) == []


def test_a_hedged_match_stays_hedged(memory):
    learned(memory)
    assert memory.observe("Dust is probably the culprit behind fan noise.", scope="new").claims[0].hedged


def test_an_anchor_that_is_contested_meanwhile_blocks_acceptance(memory):
    talk(memory)
    (derived,) = memory.derive_recognizers()
    memory.observe("Timeouts are not caused by lock contention.", scope="s", speaker="dev")
    with pytest.raises(RefusedError, match="now contested"):
        memory.accept(derived.proposal.id, reviewer="rae")
