"""What the readers tell a person about how a log was read. `Series.notes` carries these."""

CUT_LINE = "The last line is cut short, as if the log were still being written, and is left out."
LEADING_ZERO = "The first line, 0, is read as a value and not as a header."
SUMMARY_ROW = "The last row is a summary, and is left out."
NO_POSITIONS = "No epoch or step is printed, so each value is taken for one check."
SORTED = "The rows were not in training order, so they were sorted by epoch or step."
RESUMED = "The run was resumed from a checkpoint; repeated epochs count once, as redone."
CARRIES_ON = "The count restarts but the curve carries on, so it is read as one resumed run."
EARLIER_EVALUATION = "The first epoch is evaluated more than once, and its last value counts."
LATER_EVALUATION = "An evaluation after the last check is left out."
MAY_BE_TRAINING = (
    "It never gets worse. If this set is the training set, it cannot say when to stop."
)


def summary_rows(count: int) -> str:
    if count == 1:
        return "The last row has no epoch or step, and is left out as a summary."
    return f"The last {count} rows have no epoch or step, and are left out as a summary."


def empty_column(name: str) -> str:
    return f"The column {name[:100]!r} is empty."


def unusable_column(problem: str) -> str:
    return f"{problem[:300]} Until then, that column is left out."


def logged_less_often(label: str) -> str:
    return f"{label} is logged less often than the loss, so it is taken for validation."


def taken_for_training(set_name: str) -> str:
    return f"{set_name} keeps improving beyond the other sets, so it is taken for the training set."


def fitness(sum_or_mean: str, first: str, second: str) -> str:
    return f"Ultralytics stops on its fitness, here the {sum_or_mean} of {first} and {second}."
