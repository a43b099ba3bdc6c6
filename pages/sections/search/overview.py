"""The article's open question, across the shipped recordings."""

import streamlit as st

from core.search import wording as say
from core.search.compare.overview import OTHER_CAP, Findings, findings
from core.search.recording import shipped_recordings

from ...shell.layout import show_finding, show_table
from .controls import View
from .source import shipped, shipped_abouts, shipped_title


@st.cache_resource(max_entries=16, show_spinner=False)
def _findings(name: str) -> Findings:
    return findings(shipped(name).replay)


def overview(_: View) -> None:
    names, found, status = list(shipped_recordings()), {}, st.empty()
    for done, name in enumerate(names):
        status.progress(done / len(names), "Replaying every recording")
        found[name] = _findings(name)
    status.empty()
    show_finding(*say.overview(list(found.values())))
    rows = [
        {
            "Recording": shipped_title(name),
            "Patience 100 against tuning": say.claim_in_short(own.claim),
            f"With {OTHER_CAP:,} trees at most": say.claim_in_short(own.claim_at_other_cap),
            "Patience that is enough": f"{own.enough_patience:,}",
            "Scouting against patience 100": say.scouting_in_short(own),
        }
        for name, own in found.items()
    ]
    show_table(rows, "Each recording's ratios and verdicts.")
    credits = {about.title: about.credit for about in shipped_abouts().values()}
    st.caption(
        "Enough is within 0.1% of the best validation loss. Scouting is timed to the validation "
        "loss that patience 100 has after a quarter of its trials' time, and its test score is "
        "for that same time. " + " ".join(f"{title}: {credit}" for title, credit in credits.items())
    )
