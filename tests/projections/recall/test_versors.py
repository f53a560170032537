import random
from unittest.mock import patch

import numpy as np
import pytest
from clifford_oracle import times_reverse
from hypothesis import given
from hypothesis import strategies as st

from dripstone.handlers.rules.algebra import claim_versor, query_versor
from dripstone.handlers.rules.lexicon import Lexicon
from dripstone.projections.recall import versors as module
from dripstone.projections.recall.versors import VersorTable

LEXICON = Lexicon()
terms = st.sampled_from("abcde")
levels = st.integers(0, 3)


def versor(subject, object):
    return claim_versor(subject, "is", object, False, None, LEXICON)


claims = st.builds(versor, terms, terms)
queries = claims | st.builds(query_versor, st.lists(terms, max_size=3), st.just(LEXICON))


def best(scores, rows, k):
    return [(row, scores[row]) for row in sorted(rows, key=lambda row: (-scores[row], row))[:k]]


@given(st.lists(st.tuples(claims, levels), min_size=1, max_size=50), queries, st.integers(0, 12), levels, st.data())
def test_top_k_agrees_with_brute_force_through_clifford(entries, query, k, min_level, data):
    table, any_row = VersorTable(), st.integers(0, len(entries) - 1)
    for row, (made, level) in enumerate(entries):
        table.append(made, level)
        if row % 7 == 0:
            table.top_k(query, 1)  # so that the table grows between queries
    level_of = {row: level for row, (_, level) in enumerate(entries)}
    for row, level in data.draw(st.dictionaries(any_row, levels)).items():
        table.set_level(row, level)
        level_of[row] = level
    rows = data.draw(st.none() | st.lists(any_row))

    with patch.multiple(module, _FIRST_BLOCK=2, _LARGEST_BLOCK=16, _MOST_SUBJECTS=3):
        found = table.top_k(query, k, min_level, rows)

    allowed = [row for row, level in level_of.items() if level >= min_level and (rows is None or row in rows)]
    assert found == best([times_reverse(made, query)[0] for made, _ in entries], allowed, k)


@pytest.mark.parametrize("subjects", [1, 30])
@pytest.mark.parametrize("k", [5, 700])
def test_scores_closer_than_float32_can_tell_are_ranked_exactly(subjects, k):
    rng = random.Random(1)
    made = [versor(str(rng.randrange(subjects)), str(rng.randrange(8000))) for _ in range(25_000)]
    table = VersorTable()
    table.extend(made, [0] * len(made))
    integers = (np.array(made) * 2**24).astype(np.int64)
    for query in (query_versor(["0"], LEXICON), made[-1]):
        scores = (integers @ (np.array(query) * 2**24).astype(np.int64) / 2**48).tolist()
        assert table.top_k(query, k) == best(scores, range(len(made)), k)


def test_the_level_is_applied_before_ranking_among_masses_of_ties():
    table = VersorTable()
    table.extend([versor("a", "b")] * 100_000, [3 if row % 10_000 == 9999 else 2 for row in range(100_000)])
    query = query_versor(["a"], LEXICON)
    assert [row for row, _ in table.top_k(query, 3)] == [0, 1, 2]
    assert [row for row, _ in table.top_k(query, 3, min_level=3)] == [9999, 19_999, 29_999]
