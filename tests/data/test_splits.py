import pytest

from dripstone import Intent

SPLITS = ("dev", "public", "holdout")


@pytest.mark.parametrize("split", SPLITS)
def test_a_split_covers_every_intent_and_passes_on_a_new_store(memory, split):
    cases = memory.cases(split)
    assert len(cases) >= 60
    assert {case.expected_intent for case in cases} == set(Intent)
    assert {case.expected_grounding for case in cases if case.context} >= {"vault", "none"}
    assert {result.id: result.failures for result in memory.evaluate(split).results if not result.passed} == {}


def test_no_case_is_in_two_splits(memory):
    cases = [(case.prompt, case.context) for split in SPLITS for case in memory.cases(split)]
    assert len(set(cases)) == len(cases)
