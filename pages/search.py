"""Boosting search: recorded searches replayed three ways. Nothing is trained here."""

from core.search.replay import ARTICLE_PATIENCE
from pages.sections.search_details import details
from pages.sections.search_race import beside_the_article, controls, race, results
from pages.shell.address import keep_apart
from pages.shell.layout import heading, stage
from pages.shell.router import serve


def render() -> None:
    keep_apart("search", patience=ARTICLE_PATIENCE)
    heading(
        "Tune the number of trees, or stop early?",
        "Gradient boosting adds small decision trees one round at a time, each correcting the ones "
        "before. Too many overfit, so a search for settings must either **tune** their number or "
        "**stop** each trial early, and it can also **prune** trials that trail the others.",
    )
    view = controls()
    places = stage()
    with places.picture:
        race(view)
    with places.answer:
        results(view)
    with places.more:
        beside_the_article(view)
    details(view)


if __name__ == "__main__":
    serve(render)
