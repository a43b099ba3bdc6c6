"""The article's open question, across the shipped recordings."""

import streamlit as st

from core.search import wording as say
from core.search.decision import OTHER_CAP, Findings, findings
from core.search.recording import shipped_recordings

from ...shell.layout import show_finding, show_table
from .controls import View
from .source import shipped, shipped_abouts, shipped_title


@st.cache_resource(max_entries=16, show_spinner=False)
def _findings(name: str) -> Findings:
    return findings(shipped(name).replay)


def overview(_: View) -> None:
    names, by_recording, status = list(shipped_recordings()), {}, st.empty()
    for done, name in enumerate(names):
        status.progress(done / len(names), "Replaying every recording")
        by_recording[name] = _findings(name)
    status.empty()
    show_finding(say.overview(list(by_recording.values())))
    rows = [
        {
            "Recording": shipped_title(name),
            "Patience 100 against tuning": say.claim_in_short(answers.claim),
            f"With {OTHER_CAP:,} trees at most": say.claim_in_short(answers.claim_at_other_cap),
            "Patience that is enough": f"{answers.enough_patience:,}",
            "Scouting against patience 100": say.scouting_in_short(answers),
        }
        for name, answers in by_recording.items()
    ]
    show_table(rows, "Each recording's ratios and verdicts.")
    credits = {about.title: about.credit for about in shipped_abouts().values()}
    credited = [f"{title}: {credit}" for title, credit in credits.items()]
    st.caption(" ".join([say.HOW_TO_READ_THE_OVERVIEW, *credited]))
