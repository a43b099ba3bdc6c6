"""The verdict beside the chart, and the explanations."""

import streamlit as st

from core.network import wording as say
from core.network.export import run_csv, run_file_name
from core.network.findings import STORY_SEED, training_longer
from core.network.run import Run

from ...shell.layout import download, show_verdict
from .controls import View

_THE_IDEA = """\
An **epoch** is one pass over the training images. After each, the network is scored on \
**validation** images that it never trains on. **Loss** is how wrong it is.

A new lowest validation loss saves the weights and resets a counter. When the counter reaches the \
**patience**, training stops and the saved weights are **kept**. The **best** epoch may come \
later, but the rule never sees the thin part of the curve.

Strokes that many images share are learned first, and both losses fall. A wrong label fits no \
pattern, so the network must **memorise** that one image, which comes late. That misleads it about \
new images, so the validation loss turns upward."""


def results(run: Run, view: View) -> None:
    show_verdict(say.verdict(run, view.rule, view.watch))
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        for name, value, note in say.figures(run, run.result(view.rule, view.watch)):
            st.metric(name, value, note, "off", delta_arrow="off", width="content")


def explanations(run: Run, view: View) -> None:
    with st.expander("The idea, and why it works"):
        st.markdown(_THE_IDEA)
        st.caption(say.method(run))
    with st.expander("True or false: longer is always better"):
        claim = "Training for longer always gives a better model."
        if guess := st.radio(claim, ["True", "False"], index=None, horizontal=True):
            opening = "Right, it is false." if guess == "False" else "It is false."
            st.markdown(
                f"**{opening}** {say.longer_is_better(training_longer(run), run.settings.noise)}"
            )
    download(
        "This run (CSV)",
        lambda: run_csv(run, view.rule, view.watch),
        run_file_name(run.settings, view.rule, view.watch),
    )
    if run.seed == STORY_SEED:
        st.caption(
            f"Seed {STORY_SEED} was chosen because it tells the story well. [Is it a "
            "fluke?](#fluke)"
        )
