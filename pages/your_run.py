"""Your run: what happened in the visitor's own training log, and which patience to use."""

from core.logs.advice import Advice
from core.logs.wording import about_the_lines
from pages.charts.log import show_log
from pages.sections.your_run.advice import (
    cautions_and_marks,
    every_patience,
    lines_to_paste,
    verdict,
)
from pages.sections.your_run.controls import advice_for
from pages.sections.your_run.source import Log, read_source
from pages.sections.your_run.starting import starting_patience
from pages.shell.layout import heading, picture_and_answer
from pages.shell.router import next_page, show_page


def render() -> None:
    status = heading(
        "What patience should your training use?",
        "Give the log that your training wrote or printed. It stays in this visit's memory.",
    )
    log = read_source(status)
    if log is None:
        starting_patience()
    elif advice := advice_for(log):
        _show_advice(advice, log)
    next_page()


def _show_advice(advice: Advice, log: Log) -> None:
    places = picture_and_answer()
    with places.picture:
        show_log(advice)
    with places.answer:
        verdict(advice, log)
    with places.more:
        cautions_and_marks(advice)
    lines_to_paste(advice.lines, about_the_lines(advice))
    every_patience(advice)


if __name__ == "__main__":
    show_page(render)
