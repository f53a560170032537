import math

import pytest

from dripstone import Energy, VaultPromotionPolicy
from dripstone.handlers.rules import energy
from dripstone.handlers.rules.promotion import due_age


@pytest.mark.parametrize("heat", [600_000, 750_000, 1_000_000])
@pytest.mark.parametrize("residual", [0, 250_000, 500_000, 1_000_000])
def test_integer_energy_follows_the_formula(heat, residual):
    for age in range(300):
        expected = min(1, heat / 1e6 * math.exp(-age / 12) + 0.2 * residual / 1e6)
        assert energy.energy_of(heat, age, residual).energy_raw == pytest.approx(expected, abs=2e-6)


@pytest.mark.parametrize(
    ("raw", "name"),
    [(159_999, "E0"), (160_000, "E1"), (369_999, "E1"), (370_000, "E2"), (620_000, "E3"), (820_000, "E4")],
)
def test_classes_start_at_their_floors(raw, name):
    assert energy.energy_of(raw, 0, 0).energy_class == name


def test_a_restatement_adds_to_the_cooled_heat_within_bounds():
    assert energy.reheated(600_000, 0) == 750_000
    assert energy.reheated(600_000, 40) == 600_000
    assert energy.reheated(950_000, 0) == 1_000_000


@pytest.mark.parametrize(
    ("state", "promote", "because"),
    [
        (Energy(0.1, "E0", 0.0), True, "E0"),
        (Energy(0.3, "E1", 0.05), True, "E1"),
        (Energy(0.4, "E2", 0.0), False, "E2"),
        (Energy(0.1, "E0", 0.06), False, "residual"),
    ],
)
def test_the_policy_always_gives_its_reason(state, promote, because):
    decision = VaultPromotionPolicy(residual_threshold=0.05).decide(state)
    assert decision.promote is promote
    assert because in decision.reason


def test_only_a_clean_entry_is_ever_due():
    assert due_age(energy.FRESH_HEAT, energy.CLEAN) == 6
    assert due_age(energy.FRESH_HEAT, energy.HEDGED) is None
