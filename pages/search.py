"""Boosting search: recorded searches, replayed for the same CPU. Nothing is trained here."""

from pages.sections.search.controls import controls
from pages.sections.search.details import details
from pages.sections.search.race import beside_the_article, race, results
from pages.shell.layout import heading, picture_and_answer
from pages.shell.router import show_page


def render() -> None:
    heading(
        "Tune the number of trees, or stop early?",
        "Gradient boosting adds one small decision tree each round, and too many overfit. A "
        "search for settings can **tune** their number, **stop** each trial early, or **scout**: "
        "try many settings quickly, and finish only the best.",
    )
    view = controls()
    places = picture_and_answer()
    with places.picture:
        race(view)
    with places.answer:
        results(view)
    with places.more:
        beside_the_article()
    details(view)


if __name__ == "__main__":
    show_page(render)
