"""A draft is a reading, together with what only the scope's earlier turns can settle."""

from msgspec import Struct

from dripstone.events.schema.readings import Reading


class Draft(Struct, frozen=True, gc=False):
    reading: Reading  # what the text says by itself
