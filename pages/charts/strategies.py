"""How the three search strategies look in every chart and table."""

from .vega import KEPT, NO_STOPPING, PRUNED

COLOURS = {"tuned": NO_STOPPING, "early_stopping": KEPT, "pruned": PRUNED}
SHORT_NAMES = {"tuned": "tuned", "early_stopping": "stopping", "pruned": "pruning"}


def score_facts(recall: bool, of_what: str) -> dict[str, str]:
    return {
        "title": f"Test {'recall' if recall else 'log loss'} {of_what}",
        "format": ".1%" if recall else ".4f",
    }
