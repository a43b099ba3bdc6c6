"""What is said about a replayed search."""

from .compare import Comparison, Estimate


def cost(times_cheaper: Estimate) -> str:
    ratio = times_cheaper.value
    said = f"{ratio:.1f}× cheaper" if ratio >= 1 else f"{1 / ratio:.1f}× dearer"
    return said if times_cheaper.verdict in ("better", "worse") else f"{said} (not reliably)"


def verdict(comparison: Comparison, patience: int) -> str:
    stopping, pruned = (comparison.against_tuned[name] for name in ("early_stopping", "pruned"))
    said = (
        f"Patience {patience:,} is {cost(stopping.times_cheaper)} than tuning the tree count. "
        f"With pruning, a search is {cost(pruned.times_cheaper)}."
    )
    findings = [
        f"{name} gives {estimate.verdict} {score}"
        for name, difference in (("early stopping", stopping), ("pruning", pruned))
        for score, estimate in (
            ("log loss", difference.test_log_loss),
            ("recall", difference.test_recall),
        )
        if estimate.verdict in ("better", "worse")
    ]
    if not findings:
        return f"{said} In quality there is no difference that can be told."
    return f"{said} On the test set, {' and '.join(findings)}."
