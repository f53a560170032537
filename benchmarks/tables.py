"""Results as Markdown tables."""


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.1 else f"{seconds * 1e3:.2f} ms"


def verdict(ratio: float, target: float, *, at_most: bool = False) -> tuple[str, str]:
    met = ratio <= target if at_most else ratio >= target
    return f"{ratio:.2f}x", f"{'at most ' * at_most}{target:g}x, {'met' if met else '**missed**'}"


def faster(work: str, rates: dict[str, float], peer: str, target: float, also: str = "") -> None:
    against = ", ".join(f"{name} {rates[name] / 1e3:,.1f}k/s" for name in (peer, also) if name)
    row(work, f"{rates['dripstone'] / 1e3:,.1f}k/s", against, *verdict(rates["dripstone"] / rates[peer], target))


def no_slower(work: str, ours: float, against: str, theirs: float, target: float) -> None:
    row(work, duration(ours), f"{against} {duration(theirs)}", *verdict(ours / theirs, target, at_most=True))
