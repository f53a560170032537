"""The wording of a reply. It repeats its sources and says whose they are, so it can say no more than they do."""

from collections.abc import Sequence

from dripstone.events.schema.readings import Intent, Reading
from dripstone.events.schema.turns import Citation, EpistemicStatus

SHORT_ID = 10
DONT_KNOW = "I don't know."


def grounded_reply(citations: Sequence[Citation], verdict: bool | None, asker: str) -> str:
    """`verdict` is the answer to a yes/no question."""
    statuses = {citation.status for citation in citations}
    if EpistemicStatus.CONTESTED in statuses:
        opening = "That is contested."
    elif verdict is None:
        opening = ""
    elif statuses == {EpistemicStatus.SPECULATIVE}:
        opening = "Possibly yes." if verdict else "Possibly not."
    else:
        opening = "Yes." if verdict else "No."
    return " ".join([opening, *(_source(citation, asker) for citation in citations)]).strip()


def ungrounded_reply(quotations: Sequence[Citation], asker: str) -> str:
    if not quotations:
        return DONT_KNOW
    return " ".join([DONT_KNOW, "This may be related:", *(_source(quotation, asker) for quotation in quotations)])


def acknowledgement(reading: Reading, remembered: bool, withdrawn: bool) -> str:
    """The reply to a turn that asks nothing."""
    if withdrawn:
        return "Understood: I have withdrawn that."
    if remembered:
        return "Noted."
    if reading.intent is Intent.CORRECTION:
        return "Understood. Tell me what is right, and I will remember it."
    return "Okay."


def _source(citation: Citation, asker: str) -> str:
    if citation.kind == "term":
        return f"{citation.text} [pack {citation.id.partition(':')[0]}]"
    if citation.kind == "chain":
        return f"{citation.text} [chain {citation.id[:SHORT_ID]}]"
    who = "You" if citation.speaker == asker else citation.speaker
    if citation.kind == "turn":
        return f'{who} said "{citation.text}" [turn {citation.id}]'
    doubt = " (unconfirmed, not yet settled)" if citation.status is EpistemicStatus.SPECULATIVE else ""
    reader = ", as the host read it" if citation.origin == "host" else ""
    return f'{who} said "{citation.text}"{doubt} [entry {citation.id[:SHORT_ID]}{reader}]'
