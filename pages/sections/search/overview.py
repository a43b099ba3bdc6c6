"""The third step: the article's question, on every shipped recording."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from core.search.overview import OTHER_CAP, Claims, claims, standing
from core.search.recording import shipped_recordings
from core.search.replay import Replay
from core.search.wording import race as about_race
from core.search.wording import same_trials as say

from ...charts.search.claims import show_claims
from ...shell.layout import heading, picture_and_answer, show_table, show_verdict
from .source import shipped, shipped_abouts, shipped_title
from .steps import details, next_step


def overview() -> None:
    heading("Does early stopping always pay?", say.ABOUT_THE_OVERVIEW)
    by_title = _of_every_recording(claims)
    finding, places = say.overview(list(by_title.values())), picture_and_answer()
    with places.picture:
        show_claims(by_title)
    with places.answer:
        show_verdict(finding.headline)
        st.markdown(finding.detail)
    with places.more:
        st.caption(say.THE_ARTICLE)
        next_step()
    details({"As a table": lambda: _as_a_table(by_title), "For the same CPU": _for_the_same_cpu})


@st.cache_resource(max_entries=32, show_spinner=False, hash_funcs={type(claims): id})
def _answer(question: Callable[[Replay], Any], name: str) -> Any:
    """It outlasts its recording, which is large."""
    return question(shipped(name).replay)


def _of_every_recording[Answer](question: Callable[[Replay], Answer]) -> dict[str, Answer]:
    names, answers, status = list(shipped_recordings()), {}, st.empty()
    for done, name in enumerate(names):
        status.progress(done / len(names), "Replaying every recording")
        answers[shipped_title(name)] = _answer(question, name)
    status.empty()
    return answers


def _as_a_table(by_title: dict[str, Claims]) -> None:
    rows = [
        {
            "Recording": title,
            "Tuning up to 4,000 trees": say.claim_in_short(answers.as_recorded),
            f"Up to {OTHER_CAP:,}": say.claim_in_short(answers.at_other_cap),
            "Patience that is enough": f"{answers.enough_patience:,}",
        }
        for title, answers in by_title.items()
    ]
    show_table(rows, "Each recording's ratios and verdicts.")
    credits = {about.title: about.credit for about in shipped_abouts().values()}
    credited = [f"{title}: {credit}" for title, credit in credits.items()]
    st.caption(" ".join([say.WHAT_IS_ENOUGH, *credited]))


def _for_the_same_cpu() -> None:
    by_title = _of_every_recording(standing)
    st.markdown(about_race.standings(list(by_title.values())))
    rows = [
        {"Recording": title} | about_race.standing_in_short(answers)
        for title, answers in by_title.items()
    ]
    show_table(rows, "How scouting stands on each recording.")
    st.caption(about_race.HOW_TO_READ_THE_STANDINGS)
