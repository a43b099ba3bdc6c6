"""Learn: a small network trains on noisy digits, and a rule decides when it stops."""

from pages.sections.network.controls import controls
from pages.sections.network.lab import show_lab
from pages.sections.network.path import show_step
from pages.sections.network.settings import view_in_force
from pages.sections.network.steps import step_in_force
from pages.shell.layout import heading
from pages.shell.router import show_page


def render() -> None:
    status = heading(
        "When should training stop?",
        "**Early stopping** ends the training once a model stops improving on new data.",
    )
    step = step_in_force()
    controls(is_on_the_path=step is not None)
    if step:
        show_step(step, view_in_force(), status)
    else:
        show_lab(view_in_force(), status)


if __name__ == "__main__":
    show_page(render)
