import json

import pytest
from click.testing import CliRunner

from dripstone.cli.main import dripstone

TICKETS = ["Is there parking?", "Is there any parking?", "My parcel hasn't arrived", "Where is my order?\x1b[2J"]


def run(*arguments, code=0):
    result = CliRunner().invoke(dripstone, arguments, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.output


def rows(*arguments):
    return [json.loads(line) for line in run(*arguments, "--json").splitlines()]


@pytest.fixture
def desk(tmp_path, monkeypatch, release):
    """Tickets that 0.1.0 recorded."""
    monkeypatch.setenv("DRIPSTONE_STORE", str(tmp_path / "desk"))
    script = f"with Runtime.open('desk') as m: [m.observe(t, scope=str(n)) for n, t in enumerate({TICKETS!r})]"
    release.script(script, tmp_path)


def test_a_lead_clears_the_queue_of_an_older_store(desk):
    parking, parcel, order = (gap["id"] for gap in rows("gaps"))
    assert "\x1b" not in run("gaps") + run("gaps", order)
    assert [turn["text"] for turn in rows("gaps", parking)] == TICKETS[:2]
    assert "2 people" in run("gaps", parcel, order, "--merge")
    run("gaps", order, parcel, "--dismiss")
    assert [gap["id"] for gap in rows("gaps", "--dismissed")] == [parcel]
    run("review", rows("teach", "Behind the hall.", "--gap", parking)[0]["id"], "--accept", "--reviewer", "rae")
    assert "No gaps" in run("gaps")
    assert "Behind the hall." in run("chat", "Is there some parking?", "--scope", "fay")
    run("feedback", "live:1", "--scope", "fay", "--unhelpful")
    run("gaps", parcel, "--restore")
    assert [(gap["askers"], gap["unhelpful"]) for gap in rows("gaps")] == [(2, 0), (1, 1)]
    assert "Marked unhelpful" in run("coverage")
    run("verify")
    for wrong in (["gaps", "--dismiss"], ["gaps", parcel, "--merge"], ["gaps", "g0"], ["feedback", "seq:1"]):
        assert run(*wrong, code=2).startswith("error: ")
