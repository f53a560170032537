"""Which parts of speech an English word can be, and its lemma as each.

The table is LemmInflect's. Importing that package loads numpy, looks for spaCy and parses the whole table, which
takes longer than the rest of a cold start; so the table is taken from its loader, like code, and searched in place.
"""

import zlib
from bisect import bisect_left
from functools import cache
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec


@cache
def _rows() -> list[str]:
    """Rows of `word,part of speech,lemma/rarer lemma`, in order."""
    spec = find_spec("lemminflect")
    if spec is None or not isinstance(spec.loader, SourceFileLoader) or not spec.submodule_search_locations:
        raise ModuleNotFoundError("Dripstone needs the package lemminflect", name="lemminflect")
    packed = spec.loader.get_data(f"{spec.submodule_search_locations[0]}/resources/lemma_lu.csv.gz")
    return sorted(zlib.decompress(packed, wbits=31).decode().splitlines())


def senses(word: str) -> dict[str, str]:
    """The word's lemma as each of "noun", "verb", "adj" and "adv" that it can be. Names are listed with a capital."""
    rows, prefix = _rows(), word + ","
    found = {}
    at = bisect_left(rows, prefix)
    while at < len(rows) and rows[at].startswith(prefix):
        part, _, spellings = rows[at][len(prefix) :].partition(",")
        found[part] = spellings.partition("/")[0]
        at += 1
    return found
