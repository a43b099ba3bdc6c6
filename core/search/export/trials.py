"""The trials of a race, in the order that they ran, with what each search made of them."""

import numpy as np
import pandas as pd

from ...files.writing import spreadsheet_text
from ..race import Race
from ..replay import Replay


def trials_csv(replay: Replay, race: Race, order: np.ndarray) -> str:
    recording = replay.recording
    table = pd.DataFrame(recording.parameters).add_prefix("parameter_").iloc[order]
    table.insert(0, "trial", recording.numbers[order])
    for name, search in race.searches.items():
        for stage in replay.run(search, order[None], race.budget).stage_results:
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
    failed = recording.failures
    failures = pd.DataFrame({"trial": np.array(list(failed), int), "error": failed.values()})
    table = pd.concat([table, failures])
    for column in table.select_dtypes(exclude="number"):
        table[column] = table[column].map(spreadsheet_text, na_action="ignore")
    return str(table.to_csv(index=False, float_format="%.8g"))
