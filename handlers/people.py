"""Who a turn is from, so that a person with several tickets is counted once."""

# An imported conversation that names no customer gets a scope of its own, whose name starts with this.
OWN_SCOPE_PREFIX = "chat-"
# What files call a speaker whom they do not identify, without case, spacing or punctuation.
NAMELESS = frozenset({"", "user", "customer", "enduser", "client", "requester", "human"})


def person_of(scope: str, speaker: str) -> tuple[str, str]:
    """Equal for two turns of one person. This is for counting: it gives no scope a view of another."""
    is_address = "@" in speaker[1:]
    if is_address or (scope.startswith(OWN_SCOPE_PREFIX) and _is_a_name(speaker)):
        return "", speaker.casefold()
    return scope, speaker


def _is_a_name(speaker: str) -> bool:
    return "".join(filter(str.isalnum, speaker.casefold())) not in NAMELESS
