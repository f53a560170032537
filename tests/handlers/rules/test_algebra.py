import hashlib
import math
import struct

import pytest
from clifford_oracle import layout, times_reverse
from hypothesis import given
from hypothesis import strategies as st

from dripstone.events.schema.knowledge import Pack, Term
from dripstone.handlers.rules import algebra
from dripstone.handlers.rules.algebra import claim_versor, halves, query_versor, versor_bytes, versor_condition
from dripstone.handlers.rules.lexicon import Lexicon

TERMS = (
    Term("storage"),
    Term("disk", parent="storage", synonyms=("drive",)),
    Term("ssd", parent="disk"),
    Term("tape", parent="storage"),
    Term("network"),
    Term("router", parent="network"),
    Term("full", synonyms=("filled",)),
)
LEXICON = Lexicon([Pack("things", TERMS)])
words = st.text(max_size=6) | st.sampled_from([term.name for term in TERMS])
versors = st.builds(claim_versor, words, words, words, st.booleans(), st.none() | words, st.just(LEXICON))


def versor(subject, object="space", lexicon=LEXICON):
    return claim_versor(subject, "need", object, False, None, lexicon)


def score(terms, entry):
    return times_reverse(query_versor(terms, LEXICON), entry)[0]


def test_live_blades_are_the_even_blades_of_the_first_four_vectors():
    blades = [layout().bladeTupList[place] for place in algebra.LIVE_BLADES]
    assert blades == [(), (1, 2), (1, 3), (1, 4), (2, 3), (2, 4), (3, 4), (1, 2, 3, 4)]


@given(versors)
def test_a_claim_is_a_unit_versor_on_the_grid(made):
    product = times_reverse(made, made)
    assert math.hypot(product[0] - 1, *product[1:]) < 1e-6
    assert all((part * 2**24).is_integer() for part in made)
    assert struct.unpack("<8f", versor_bytes(made)) == made


@given(st.tuples(*[st.floats(-1, 1)] * 8))
def test_the_condition_of_any_element_is_cliffords(element):
    product = times_reverse(element, element)
    assert versor_condition(element) == pytest.approx(math.hypot(product[0] - 1, *product[1:]), abs=1e-12)


@given(versors, versors)
def test_the_inner_product_is_the_mean_of_the_halves_products(left, right):
    pairs = zip(sum(halves(left), ()), sum(halves(right), ()), strict=True)
    assert times_reverse(left, right)[0] == sum(a * b for a, b in pairs) / 2


def test_synonyms_give_the_same_versor():
    assert claim_versor("drive", "is", "drive", False, "filled", LEXICON) == claim_versor(
        "disk", "is", "disk", False, "full", LEXICON
    )
    assert query_versor(["drive", "disk"], LEXICON) == query_versor(["disk"], LEXICON)


def test_every_part_of_a_claim_counts():
    claim = ("disk", "need", "space", False, None)
    others = ("tape", "use", "power", True, "full")
    changed = [(*claim[:part], other, *claim[part + 1 :]) for part, other in enumerate(others)]
    assert len({claim_versor(*parts, LEXICON) for parts in (claim, *changed)}) == 6


def test_a_query_ranks_its_subject_then_relatives_by_distance():
    scores = [score(["ssd"], versor(subject)) for subject in ("ssd", "disk", "storage", "router")]
    assert scores == sorted(scores, reverse=True)
    assert scores[0] == pytest.approx(1, abs=1e-4)


@given(words)
def test_no_object_lifts_a_relative_above_the_subject_itself(object):
    assert score(["disk"], versor("disk", object)) > score(["disk"], versor("ssd", "disk"))


def test_the_object_decides_between_claims_of_one_subject():
    assert score(["disk"], versor("router", "disk")) > score(["disk"], versor("router", "network"))


def test_the_order_of_a_querys_terms_does_not_matter():
    assert query_versor(["disk", "cat", "router"], LEXICON) == query_versor(["router", "disk", "cat"], LEXICON)
    assert query_versor([], LEXICON) == (0,) * 8


def test_each_lexicon_places_terms_by_its_own_hierarchy():
    before = versor("ssd")
    assert versor("ssd", lexicon=Lexicon()) != before
    assert versor("ssd") == before == versor("ssd", lexicon=Lexicon(LEXICON.packs))


def test_a_cycle_in_the_hierarchy_gives_the_same_versors_in_any_order_of_use():
    packs = [Pack("loop", (Term("a", parent="b"), Term("b", parent="a")))]
    first, second = Lexicon(packs), Lexicon(packs)
    assert [versor(name, lexicon=first) for name in "ab"] == [versor(name, lexicon=second) for name in "ba"][::-1]


def test_the_bytes_are_those_that_stored_digests_were_made_from():
    made = b"".join(versor_bytes(versor(term.name, f"thing {n}")) for term in TERMS for n in range(50))
    assert hashlib.sha256(made).hexdigest()[:16] == "8b4e9c7adfc276fb"
