"""Learn: a small network trains on noisy digits, and a rule decides when it stops."""

from pages.charts.network.player import show_run
from pages.sections.network.controls import controls
from pages.sections.network.exercises import exercises, is_asking, settle_exercise
from pages.sections.network.lesson import explanations, results
from pages.sections.network.settings import view_in_force
from pages.sections.network.study import fluke, which_patience
from pages.shell.layout import heading, picture_and_answer
from pages.shell.router import show_page
from pages.shell.work import growing_run


def render() -> None:
    status = heading(
        "When should training stop?",
        "A small network learns handwritten digits. **Early stopping** ends the training once it "
        "stops improving on images it has not trained on.",
    )
    settle_exercise()
    controls()
    view, shows_result = view_in_force(), not is_asking()
    places = picture_and_answer()
    player = places.picture  # not `st.empty()`, which would wipe the chart while a run trains
    for run in growing_run(view.settings, status):
        player = show_run(run, view.rule, view.watch, shows_result, player)
        if run.epochs_done < view.settings.epochs:
            status.progress(
                run.epochs_done / view.settings.epochs, f"Training: epoch {run.epochs_done}"
            )
    status.empty()
    with places.answer:
        exercises(run)
        if shows_result:
            results(run, view)
    if shows_result:
        with places.more:
            explanations(run, view)
        which_patience(run, fluke(view), view)


if __name__ == "__main__":
    show_page(render)
