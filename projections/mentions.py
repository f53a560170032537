"""Finding other people's turns that name a speaker."""

import re
from collections.abc import Callable

from dripstone.events.schema.messages import ROLES
from dripstone.events.schema.turns import Said


def naming(speaker: str | None) -> Callable[[Said], bool]:
    """A test of whether somebody else's turn has the speaker's name as a whole word, in any letter case.

    A turn by "Ann" counts for "ann": the two may be one person, and are not erased or exported together.
    """
    if speaker is None or speaker in ROLES:  # a turn without a speaker goes by its role, which names nobody
        return lambda said: False
    # Chinese, Japanese and Thai put no space around a name, so only a Latin letter or a digit can continue one.
    name = re.compile(rf"(?<![0-9A-Za-zÀ-ɏ]){re.escape(speaker)}(?![0-9A-Za-zÀ-ɏ])", re.IGNORECASE)
    return lambda said: said.speaker != speaker and bool(name.search(said.text) or name.fullmatch(said.speaker))
