"""Which parts of speech an English word can be, and its lemma as each. The dictionary is LemmInflect's."""

from functools import lru_cache


@lru_cache(maxsize=1 << 16)
def senses(word: str) -> dict[str, str]:
    """The word's lemma as each of "noun", "verb", "adj" and "adv" that it can be. With a capital, as a name.

    The result is shared between callers, so it must not be changed.
    """
    if not word.replace("-", "").isalpha():  # a path or a code
        return {}
    # Imported late: loading it takes about as long as the rest of a cold start, and most commands read no text.
    from lemminflect import getAllLemmas  # type: ignore[import-untyped]

    found = getAllLemmas(word, "PROPN" if word[:1].isupper() else None)
    return {part.lower(): lemmas[0] for part, lemmas in found.items()}
