"""Every trial, with what each strategy made of it when run in the order drawn."""

import numpy as np
import pandas as pd

from ...files.writing import spreadsheet_text
from ..replay import Replay, Strategy


def trials_csv(
    replay: Replay,
    strategies: dict[str, Strategy],
    trials: int | None = None,
    budget: float | None = None,
) -> str:
    recording = replay.recording
    table = pd.DataFrame(recording.parameters[:trials]).add_prefix("parameter_")
    table.insert(0, "trial", recording.numbers[:trials])
    for name, strategy in strategies.items():
        for stage in replay.run_as_drawn(strategy, trials, budget).stage_results:
            rows, kept = stage.trials[0], stage.kept[0]  # of the one search
            curves, rate = stage.index.curves, stage.index.learning_rate
            columns = {
                "ended": stage.ended[0],
                "kept": np.where(kept, kept, np.nan),
                "seconds": stage.seconds[0],
                "validation_loss": curves.at(curves.validation_loss, rows, kept),
            }
            for metric, scores in curves.test_at(rows, kept).items():
                columns[f"test_{metric}"] = scores
            prefix = f"{name}_at_{rate}_" if rate else f"{name}_"
            table = table.join(pd.DataFrame(columns, rows).add_prefix(prefix))
    last = np.inf if trials is None or trials >= recording.trials else table["trial"].max()
    failed = {number: error for number, error in recording.failures.items() if number < last}
    failures = pd.DataFrame({"trial": np.array(list(failed), int), "error": failed.values()})
    table = pd.concat([table, failures]).sort_values("trial")
    for column in table.select_dtypes(exclude="number"):
        table[column] = table[column].map(spreadsheet_text, na_action="ignore")
    return str(table.to_csv(index=False, float_format="%.8g"))
