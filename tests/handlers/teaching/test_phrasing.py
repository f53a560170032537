import pytest

from dripstone import read
from dripstone.handlers.rules.conflict import key_of
from dripstone.handlers.teaching.phrasing import chain_of
from dripstone.shipped import default_lexicon


@pytest.mark.parametrize(
    ("said", "worded"),
    [
        ("Honestly, orders are late because the van broke down", "Orders are late because the van broke down."),
        ("Well, refunds take 5 days", "Refunds take 5 days."),
        ("Frozen pipes cause leaks", "The leak happens because of frozen pipes."),
        ("The VPN is slow because Zoom is running", "The VPN is slow because Zoom is running."),
        (
            "A stuck drawer is fixed by tightening the screws, says Bob",
            "A stuck drawer is fixed by tightening the screws.",
        ),
    ],
)
def test_a_learned_chain_keeps_its_forms_and_nothing_else_that_was_said(said, worded):
    key = key_of(read(said).claims[0])
    assert chain_of(key, said, default_lexicon()).sentence == worded
