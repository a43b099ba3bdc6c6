"""What is said about a recording itself, and about making one."""

from collections.abc import Mapping
from typing import Any

from ...errors import listed
from ...phrases import counted
from ..compare import order_count
from ..libraries import LIBRARIES
from ..recording import About, Recording

_ENOUGH_TRIALS = 30
ABOUT_RECORDINGS = "A recording is a search that really ran, saved so that it can be replayed."
HOW_TO_ADD_WHAT_IT_LACKS = "To add what it lacks, see record's --reuse."


def recording_title(about: About) -> str:
    return f"{about.title}, {LIBRARIES[about.library].title}"


def describe_recording(recording: Recording) -> str:
    about, used = recording.about, sum(recording.about.split_rows)
    rows = f"{used:,} of {about.rows:,}" if used < about.rows else f"{used:,}"
    failed = f", and {len(recording.failures):,} more failed" if recording.failures else ""
    return (
        f"{recording_title(about)}: {about.task}, {rows} rows, split {about.split}. "
        f"{counted(recording.trials, 'trial')} trained up to "
        f"{counted(recording.rounds, 'round')}{failed}."
    )


def trial_orders(recording: Recording) -> str:
    return f"means over {order_count(recording.trials)} orders of the trials"


def what_it_lacks(recording: Recording) -> list[str]:
    if not recording.ladder:
        return [
            "This recording is in format version 1, so it cannot show scouting or the untuned "
            "model. Its test errors are estimated from the size of the test set."
        ]
    return [] if recording.untuned else ["This recording holds no untuned model to compare with."]


def are_too_few(trials: int) -> bool:
    return trials < _ENOUGH_TRIALS


def caution(trials: int) -> list[str]:
    few = (
        f"With only {counted(trials, 'trial')}, much of this is luck. Use {_ENOUGH_TRIALS} or more "
        "before you choose a search or a patience by it."
    )
    return [few] if are_too_few(trials) else []


def failed_trials(recording: Recording) -> list[str]:
    return [f"Trial {number} failed: {error}" for number, error in recording.failures.items()]


def describe_table(table: Mapping[str, Any], task: str) -> str:
    """`table` is what a recording says about its data."""
    sizes = " / ".join(f"{rows:,}" for rows in table["split_rows"])
    label = {
        "binary": f"Positive class: {table.get('positive')!r}",
        "multiclass": f"{len(table['classes'])} classes",
        "regression": "Regression",
    }[task]
    sentences = [
        f"{sizes} rows to train, validate and test ({table['split']}). {label}.",
        f"{counted(len(table['features']), 'feature')}; categories: "
        f"{listed(table['categories']) or 'none'}.",
    ]
    if table["dates"]:
        sentences.append(f"Dates, read as numbers: {listed(table['dates'])}.")
    if table["merged_spellings"]:
        spellings = listed(table["merged_spellings"])
        sentences.append(f"Classes ignore letter case, which merges spellings: {spellings}.")
    if table["dropped"]:
        sentences.append(f"Dropped: {listed(table['dropped'])}.")
    if table["identifiers"]:
        sentences.append(
            f"Left out, as text that differs in almost every row: {listed(table['identifiers'])}."
        )
    return " ".join(sentences)


def time_to_record(interval: str, trials: int, workers: int) -> str:
    return (
        f"Estimated time: about {interval} for {trials} trials on {workers} workers. "
        "If it is stopped, the same command resumes it."
    )


def recorded(file: str, recording: Recording) -> str:
    return f"{file}: {recording.trials} trials trained, {len(recording.failures)} failed."
