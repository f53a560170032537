import random

from dripstone.projections.gaps import grouping
from dripstone.projections.gaps.grouping import Grouping

TOPICS = ["parcel tracking courier", "gift voucher balance", "locker padlock jammed", "sauna towel rental"]
FRAMES = ["Where is the {}?", "I need help with {}", "Tell me about {} number {}", "{} for room {}"]


def texts(count):
    pick = random.Random(1)
    topics = [pick.randrange(len(TOPICS)) for _ in range(count)]
    return topics, [pick.choice(FRAMES).format(TOPICS[topic], place) for place, topic in enumerate(topics)]


def test_groups_are_the_same_whenever_they_were_asked_for_and_settled_blocks_are_not_read_again(monkeypatch):
    monkeypatch.setattr(grouping, "FIRST_BLOCK", 128)
    monkeypatch.setattr(grouping, "BLOCK", 50)
    topics, wordings = texts(400)
    read = []

    def between(start, end):
        read.append(start)
        return wordings[start:end]

    at_once = Grouping().settled(400, between).with_rest(400, between)
    stepwise = Grouping()
    for count in (1, 2, 70, 130, 200, 390):
        stepwise = Grouping.from_bytes(stepwise.settled(count, between).to_bytes())
        stepwise.with_rest(count, between)
    read.clear()
    groups, fits = stepwise.settled(400, between).with_rest(400, between)
    assert read == [378]
    assert (groups.tolist(), fits.tolist()) == (at_once[0].tolist(), at_once[1].tolist())
    assert len(set(zip(topics, groups.tolist(), strict=True))) == len(set(groups.tolist())) == len(TOPICS)
