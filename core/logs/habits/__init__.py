"""Each framework's naming habits, in one place: who wrote a log, what its names mean there, how it
lays out its files, and what its own early stopping calls a curve."""

from .layout import PART_OF_A_RUN, TELLING_NAMES, ULTRALYTICS_CONSOLE_COLUMNS, WHOLE_RUN_FILE
from .meanings import interpret
from .metric_names import BOOSTERS, booster_metric, monitor_name

__all__ = [
    "BOOSTERS",
    "PART_OF_A_RUN",
    "TELLING_NAMES",
    "ULTRALYTICS_CONSOLE_COLUMNS",
    "WHOLE_RUN_FILE",
    "booster_metric",
    "interpret",
    "monitor_name",
]
