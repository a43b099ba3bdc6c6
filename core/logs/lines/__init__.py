"""The lines that make each library follow the rule on this curve, and where it cannot."""

from collections.abc import Callable

from ...errors import InputError, listed
from ..next_run import NextRun
from . import boosting, networks
from .common import Lines

LIBRARIES: dict[str, Callable[[NextRun], Lines]] = {
    "Keras": networks.keras,
    "Lightning": networks.lightning,
    "Transformers": networks.transformers,
    "PyTorch": networks.pytorch,
    "Ultralytics": networks.ultralytics,
    "scikit-learn": networks.scikit_learn,
    "LightGBM": boosting.lightgbm,
    "XGBoost": boosting.xgboost,
    "CatBoost": boosting.catboost,
}
_OTHER_NAMES = {"sklearn": "scikit-learn", "torch": "PyTorch", "yolo": "Ultralytics"}

__all__ = ["LIBRARIES", "Lines", "lines_for"]


def lines_for(run: NextRun, library: str | None = None) -> Lines:
    """By default for the library that wrote the log, or else for a loop of one's own."""
    known = {name.lower(): name for name in LIBRARIES} | _OTHER_NAMES
    asked = library or run.series.library or "PyTorch"
    if asked.strip().lower() not in known:
        raise InputError(
            f"There are no lines for {asked!r}, only for {listed(list(LIBRARIES))}.", "library"
        )
    return LIBRARIES[known[asked.strip().lower()]](run)
