"""What is said about many seeds of one setting."""

from ...phrases import Finding
from ..findings import has_learned
from ..study import BestAgainstLast, Summary

HOW_TO_READ_THE_PAIRS = "Each line is one seed: what stopping kept, and what the last epoch scores."


def study_finding(summary: Summary | None) -> Finding:
    if summary is None:
        return Finding("Every seed diverged.", "Lower the learning rate.")
    if not has_learned(summary.accuracy_kept):
        return Finding(
            "These networks barely learn:", f"they score {summary.accuracy_kept:.1%} on average."
        )
    first, last = summary.best_epochs
    epochs = f"is {first} in all" if first == last else f"ranges from {first} to {last}"
    figures = (
        f"On average, stopping scores {summary.accuracy_kept:.1%} and the end "
        f"{summary.accuracy_last:.1%}. The best epoch {epochs}."
    )
    if summary.diverged:
        figures += f" {summary.diverged} more diverged."
    counts = {"lower": summary.last_below_kept, "higher": summary.last_above_kept}
    mostly, seldom = sorted(counts, key=counts.__getitem__, reverse=True)
    if not counts[mostly]:
        return Finding(f"Stopping changes no score in these {summary.seeds} seeds.", figures)
    others = f", and {seldom} in {counts[seldom]}" if counts[seldom] else ""
    share = f"{counts[mostly]} of {summary.seeds} seeds{others}"
    return Finding(f"Training to the end scores {mostly} than stopping in {share}.", figures)


def best_against_last(summary: BestAgainstLast) -> str:
    first, last = summary.best_epochs
    return (
        f"Best epoch {first} to {last}. Mean test accuracy {summary.accuracy_best:.1%} there and "
        f"{summary.accuracy_last:.1%} at the end, lower in {summary.last_below_best} of "
        f"{summary.seeds}."
    )


def study_cut_short(seeds: int) -> str:
    return f"These settings are slow to train, so the study stops at {seeds} seeds."
