import pytest

from dripstone import EpistemicStatus
from dripstone.projections.scope.rows import claim_parts


@pytest.fixture
def tell(memory):
    """Records turns that are split by " | ", an assistant's starting with "A: ", and gives the claims that stand."""

    def tell(story, **options):
        for text in story.split(" | "):
            role = "assistant" if text.startswith("A: ") else "user"
            memory.observe(text.removeprefix("A: "), scope="s", role=role, **options)
        entries = (entry for entry in memory.entries(scope="s") if entry.status is not EpistemicStatus.FALSIFIED)
        return "; ".join(sorted({" ".join(claim_parts(entry).replace("|", "").split()) for entry in entries}))

    return tell
