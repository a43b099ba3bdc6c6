"""What Transformers' trainer_state.json says of its run, beside the log that it holds."""

import re
from dataclasses import replace
from typing import Any

from ..series import Series
from ..stated import Stated

_CALLBACK = "stateful_callbacks", "EarlyStoppingCallback"


def with_trainer_state(found: list[Series], document: Any) -> list[Series]:
    if not (isinstance(document, dict) and {"log_history", "max_steps"} <= set(document)):
        return found
    patience = _count(document, *_CALLBACK, "args", "early_stopping_patience")
    waited = _count(document, *_CALLBACK, "attributes", "early_stopping_patience_counter")
    checkpoint = re.search(r"checkpoint-(\d{1,9})$", str(document.get("best_model_checkpoint")))
    watched = next((series for series in found if _holds_best(series, document)), None)
    stated = Stated(
        patience=patience,
        watched=watched.label if watched else None,
        best=int(checkpoint[1]) if checkpoint else _count(document, "best_global_step"),
        best_unit="step",
        **_plan(document),
    )
    # Every checkpoint holds a copy of this file. Only the last has the summary of the training.
    if patience and waited == patience:
        stated = replace(stated, ending="stop message")
    elif any(series.label == "train_runtime" for series in found):
        stated = replace(stated, ending="finished")
    return [replace(series, library="Transformers", stated=stated) for series in found]


def _plan(document: dict[str, Any]) -> dict[str, Any]:
    """Its epochs are rounded up, so they are the plan only if its steps fill them."""
    epochs, steps = _count(document, "num_train_epochs"), _count(document, "max_steps")
    epoch, step = document.get("epoch"), _count(document, "global_step")
    if epochs and steps and step and isinstance(epoch, float):
        if abs(epoch * steps / step - epochs) > 0.05:
            return {"planned": steps, "planned_unit": "step", "reached": step}
        return {"planned": epochs, "reached": epoch}
    return {"planned": epochs}


def _holds_best(series: Series, document: dict[str, Any]) -> bool:
    best = document.get("best_metric")
    return isinstance(best, float) and series.label.startswith("eval") and best in series.values


def _count(node: Any, *keys: str) -> int | None:
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return int(node) if isinstance(node, float) and 0 < node < 1e12 else None
