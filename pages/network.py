"""Learn: a small network trains on noisy digits, and the visitor decides when it stops."""

from core.network.settings import Rule
from pages.charts.network import show_run
from pages.sections.network_controls import controls
from pages.sections.network_lesson import exercises, explanations, results
from pages.sections.network_study import fluke, which_patience
from pages.shell.address import keep_apart
from pages.shell.layout import heading, stage
from pages.shell.router import serve
from pages.shell.work import growing_run


def render() -> None:
    keep_apart("network", patience=Rule.patience, min_delta=Rule.min_delta)
    status = heading(
        "When should training stop?",
        "A small network learns handwritten digits. **Early stopping** ends the training once it "
        "stops improving on images it has not trained on.",
    )
    settings, rule = controls()
    places = stage()
    player = places.picture  # not `st.empty()`, which would wipe the chart while a run trains
    for run in growing_run(settings, status):
        player = show_run(run, rule, player)
        if run.epochs_done < settings.epochs:
            status.progress(run.epochs_done / settings.epochs, f"Training: epoch {run.epochs_done}")
    status.empty()
    with places.answer:
        results(run, rule)
    with places.more:
        exercises(run, rule)
        explanations(run, rule)
    which_patience(run, fluke(settings, rule), rule)


if __name__ == "__main__":
    serve(render)
