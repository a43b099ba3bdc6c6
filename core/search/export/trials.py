"""Every trial, with what each strategy made of it when run in the order drawn."""

import re

import numpy as np
import pandas as pd

from ..compare.endings import search_as_drawn
from ..replay import Replay, Strategy


def trials_csv(
    replay: Replay,
    named: dict[str, Strategy],
    trials: int | None = None,
    budget: float | None = None,
) -> str:
    recording = replay.recording
    table = pd.DataFrame(recording.parameters[:trials]).add_prefix("parameter_")
    table.insert(0, "trial", recording.numbers[:trials])
    for name, strategy in named.items():
        for leg in search_as_drawn(replay, strategy, trials, budget).legs:
            traces, rows, kept = leg.track.traces, leg.trials[0], leg.kept[0]
            scores = traces.at(traces.test, rows, kept)
            columns = {
                "ended": leg.ended[0],
                "kept": np.where(kept, kept, np.nan),
                "seconds": leg.seconds[0],
                "validation_loss": traces.at(traces.validation_loss, rows, kept),
                **{
                    f"test_{m}": s
                    for m, s in zip(recording.about.test_metrics, scores, strict=True)
                },
            }
            prefix = (
                f"{name}_at_{leg.track.learning_rate}_" if leg.track.learning_rate else f"{name}_"
            )
            table = table.join(pd.DataFrame(columns, rows).add_prefix(prefix))
    last = np.inf if trials is None or trials >= recording.trials else table["trial"].max()
    failed = {number: error for number, error in recording.failures.items() if number < last}
    failures = pd.DataFrame({"trial": np.array(list(failed), int), "error": failed.values()})
    table = pd.concat([table, failures]).sort_values("trial")
    for column in table.select_dtypes(exclude="number"):
        table[column] = table[column].map(_as_text, na_action="ignore")
    return str(table.to_csv(index=False, float_format="%.8g"))


def _as_text(cell: object) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return re.sub(r"^(?=\s*[=+\-@])", "'", str(cell))
