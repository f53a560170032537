"""When a SPECULATIVE entry settles."""

from functools import lru_cache

from dripstone.events.schema.record import Record
from dripstone.handlers.rules.energy import DECAY, Energy, energy_of

COOL_CLASSES = ("E0", "E1")


class PromotionDecision(Record, frozen=True):
    promote: bool
    reason: str


class VaultPromotionPolicy(Record, frozen=True):
    residual_threshold: float = 0.05

    def decide(self, energy: Energy) -> PromotionDecision:
        residual, threshold = energy.coherence_residual, self.residual_threshold
        if residual > threshold:
            return PromotionDecision(False, f"its residual {residual:g} is over the threshold {threshold:g}")
        if energy.energy_class not in COOL_CLASSES:
            return PromotionDecision(False, f"it is still {energy.energy_class}, and must cool to E1")
        return PromotionDecision(True, f"it cooled to {energy.energy_class} with a residual within {threshold:g}")


POLICY = VaultPromotionPolicy()


@lru_cache(maxsize=4096)
def due_age(heat: int, residual: int) -> int | None:
    """The first age at which the policy says yes, or None if cooling alone never gets there."""
    return next((age for age in range(len(DECAY)) if POLICY.decide(energy_of(heat, age, residual)).promote), None)
