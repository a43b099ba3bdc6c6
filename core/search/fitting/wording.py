"""What is said about a fit, and about predictions."""

from ...errors import listed
from ...phrases import counted, duration
from ..libraries import LIBRARIES
from ..metrics import METRICS
from ..scouting import Trial
from ..wording.names import METRIC_NAMES, loss_name, metric_name, parameter_lines, score
from ..wording.recording import describe_table
from .summary import Summary

_NEARLY_PERFECT = 0.001  # in log loss
INTERRUPTED = "refitting the best so far; Ctrl-C again gives it up"


def searching(trials: int, leader: Trial | None, metric: str) -> str:
    if leader is None:
        return "searching"
    best = f"{METRIC_NAMES[metric]} {METRICS[metric].as_loss(leader.loss):.4g}"
    return f"{counted(trials, 'trial')}, best validation {best}"


def report(summary: Summary) -> list[str]:
    rows, title = sum(summary.split_rows), LIBRARIES[summary.library].title
    chosen = f"{title}'s defaults" if summary.kept_defaults else "the winner's parameters"
    folds = f", each on {summary.folds} folds," if summary.folds > 1 else ""
    return [
        describe_table(summary.table, summary.task),
        f"It ran {counted(summary.trials, 'trial')}{folds} and took {duration(summary.seconds)}.",
        "",
        verdict(summary),
        *scores(summary),
        *cautions(summary),
        "",
        f"The model is refitted on all {rows:,} rows, for {counted(summary.rounds, 'round')}, "
        f"with {chosen}:",
        *(f"  {line}" for line in parameter_lines(summary.parameters)),
    ]


def verdict(summary: Summary) -> str:
    defaults = f"{LIBRARIES[summary.library].title}'s defaults"
    if summary.kept_defaults and summary.untuned_cut_short:
        return f"There was too little time to search, and no trial clearly beat {defaults}."
    if summary.kept_defaults:
        return f"Searching bought nothing: no trial clearly beat {defaults} in validation."
    change = summary.test_loss / (summary.untuned_test_loss or 1) - 1
    comparison = (
        f"the winner's test {loss_name(summary.metric)} is {abs(change):.1%} "
        f"{'lower' if change < 0 else 'higher'} than that of {defaults}"
    )
    nothing = "nothing worth having" if change < 0 else "nothing"
    return {
        "better": f"Searching helped: {comparison}.",
        "unsure": f"Searching may have helped: {comparison}, but that could be chance.",
        "nothing": f"Searching bought {nothing}: {comparison}.",
        "worse": f"Searching bought nothing, and did harm: {comparison}.",
    }[summary.verdict]


def scores(summary: Summary) -> list[str]:
    def listing(test: dict[str, float]) -> str:
        return ", ".join(
            f"{metric_name(name)} {score(name, value)}" for name, value in test.items()
        )

    def error(value: float) -> str:
        return score(summary.metric, value, like=summary.test[summary.metric])

    untuned = f"  Defaults with early stopping: {listing(summary.untuned_test)}"
    watched = METRIC_NAMES[summary.metric]
    errors = f"The standard error of the test {watched} is {error(summary.test_error)}"
    scored = f"on {summary.split_rows[2]:,} test rows, after a refit on the other rows."
    if summary.kept_defaults:
        return [untuned, f"That is {scored} {errors}."]
    why_saved = (
        "The winner is still the one that is saved: it won on validation data, and choosing by "
        "the test scores would spoil them."
    )
    return [
        f"  The winner:                   {listing(summary.test)}",
        untuned,
        f"Both are scored {scored} {errors}, and that of their difference is "
        f"{error(summary.difference_error)}.",
        *([why_saved] if summary.test_loss > summary.untuned_test_loss else []),
    ]


def cautions(summary: Summary) -> list[str]:
    said = []
    if summary.interrupted:
        said.append("The search was interrupted, so this is the best that it had found.")
    elif summary.untuned_cut_short:
        said.append(
            "The time ran out before early stopping had ended even the defaults, so both scores "
            "may be poorer than they need be. Give it more seconds."
        )
    if summary.refit_cut_short:
        said.append("The time ran out during a refit, which has fewer rounds than planned.")
    if summary.seconds > 1.25 * summary.seconds_asked:
        said.append(
            f"It needed more than the {duration(summary.seconds_asked)} asked. Starting and "
            f"reading the table took {duration(summary.reading_seconds)}, and the rest went on "
            "the least training that gives a model."
        )
    if summary.table["group_by"] or summary.table["split"].startswith("by "):
        said.append("The errors treat rows as independent, so in this split they may be too small.")
    if summary.test.get("log_loss", 1) < _NEARLY_PERFECT:
        said.append("That is nearly perfect. Check that no column gives the label away.")
    if summary.failures:
        failed = counted(summary.failures, "trial")
        said.append(f"{failed} failed. The first said: {summary.first_failure}")
    return said


def saved(file: str) -> str:
    return f"The model is saved as {file}"


def predicted(rows: int, file: str) -> str:
    return f"{file} has predictions for {counted(rows, 'row')}, in the table's order."


def new_categories(rows_by_column: dict[str, int]) -> list[str]:
    return [
        f"{listed([name])} holds a new category in {counted(rows, 'row')}. It counts as missing."
        for name, rows in rows_by_column.items()
    ]


def rows_left_out(empty_rows: int, footer: str | None) -> list[str]:
    said = []
    if empty_rows:
        said.append(
            f"There is no prediction for {counted(empty_rows, 'empty row')} among the others, so "
            "later rows move up. To score such a row, write NA in its cells."
        )
    if footer is not None:
        said.append(f"The last row holds only {listed([footer])}, and is left out as a footer.")
    return said
