"""Boosting search: what boosting is, then recorded searches, one question at a time."""

from pages.sections.search.overview import overview
from pages.sections.search.primer import primer
from pages.sections.search.race import race
from pages.sections.search.same_trials import same_trials
from pages.sections.search.steps import choose_step, show_what_was_opened
from pages.shell.router import next_page, show_page


def render() -> None:
    sections = {
        "Primer": primer,
        "Same trials": same_trials,
        "All recordings": overview,
        "Same CPU": race,
    }
    sections[choose_step()]()
    next_page()
    show_what_was_opened()


if __name__ == "__main__":
    show_page(render)
