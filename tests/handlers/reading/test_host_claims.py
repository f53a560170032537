import pytest
from talk import only_entry, statuses

from dripstone import Claim, InputError


def test_a_hosts_claim_replaces_the_readers_and_is_marked(memory):
    claim = {"subject": "my parcels", "connective": "go to", "object": "Locker 9"}
    memory.observe("From now on: parcels -> locker 9!", scope="s", speaker="ann", claims=[claim])
    entry = only_entry(memory)
    assert (entry.subject, entry.connective, entry.object) == ("parcel", "go_to", "locker 9")
    assert (entry.owner, entry.origin) == ("ann", "host")


def test_a_citation_says_that_the_claim_is_the_hosts(memory):
    memory.observe("timeouts <- lock contention", scope="s", claims=[Claim("timeouts", "caused_by", "lock contention")])
    turn = memory.chat("What causes timeouts?", scope="s")
    assert [citation.origin for citation in turn.citations] == ["host"]
    assert "host" in turn.reply


def test_no_claims_means_that_the_reader_makes_none_either(memory):
    memory.observe("I live in Oslo.", scope="s", claims=[])
    assert memory.entries(scope="s") == []


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        ({"subject": "payments", "connective": "go_to", "object": "locker"}, "subject of claim 1 does not occur"),
        ({"subject": "parcels", "connective": "go_to", "object": "account 99"}, "object of claim 1 does not occur"),
        ({"subject": "parcels", "connective": "go_to", "object": "locker", "span": [3, 900]}, "span"),
        ({"subject": "parcels"}, "connective"),
    ],
)
def test_a_claim_that_the_text_does_not_bear_is_refused(memory, claim, cause):
    with pytest.raises(InputError, match=cause):
        memory.observe("parcels -> locker", scope="s", claims=[claim])
    assert memory.status().turns == 0


def test_terms_may_differ_from_the_text_where_the_claim_names_its_span(memory):
    claim = {"subject": "I", "connective": "lives_in", "object": "Munich", "span": [7, 28]}
    memory.observe("Hallo! Ich wohne in München.", scope="s", claims=[claim])
    entry = only_entry(memory)
    assert (entry.object, entry.text) == ("munich", "Ich wohne in München.")


def test_a_claim_can_name_the_entry_that_it_replaces(memory):
    memory.observe("I play squash.", scope="s")
    claim = {"subject": "I", "connective": "play", "object": "padel", "instead_of": only_entry(memory).id}
    with pytest.raises(InputError, match="`instead_of` in claim 1"):
        memory.observe("padel all the way", scope="s", speaker="bob", claims=[claim])
    turn = memory.observe("padel all the way", scope="s", claims=[claim])
    assert statuses(memory) == {"I play squash.": "falsified", "padel all the way": "speculative"}
    assert turn.claims[0].replaces and not turn.claims[0].instead_of
