import pytest

from dripstone import Intent

SPLITS = ("dev", "public", "holdout")


@pytest.mark.parametrize("split", SPLITS)
def test_a_split_covers_every_intent(memory, split):
    cases = memory.cases(split)
    assert len(cases) >= 60
    assert {case.expected_intent for case in cases} == set(Intent)
    assert {case.expected_grounding for case in cases if case.context} >= {"vault", "none"}


@pytest.mark.parametrize("split", ["dev", "public"])
def test_the_gated_splits_pass_on_a_new_store(memory, split):
    assert {result.id: result.failures for result in memory.evaluate(split).results if not result.passed} == {}


def test_holdout_is_hard_enough_to_show_progress(memory):
    evaluation = memory.evaluate("holdout")
    assert 0 < evaluation.passed < evaluation.cases


def test_no_case_is_in_two_splits(memory):
    cases = [(case.prompt, case.context) for split in SPLITS for case in memory.cases(split)]
    assert len(set(cases)) == len(cases)
