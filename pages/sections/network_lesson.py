"""The verdict beside the chart, the three exercises, and the explanations."""

import math

import streamlit as st

from core.network.digits import CREDIT
from core.network.export import run_csv
from core.network.lesson import EXERCISES, STORY_SEED, longer_is_better, verdict
from core.network.run import Run
from core.network.settings import Rule, Settings

from ..shell.address import linked
from ..shell.layout import download, show_verdict
from .network_controls import set_controls


def percent(share: float) -> str:
    return "none" if math.isnan(share) else f"{share:.1%}"


def results(run: Run, rule: Rule) -> None:
    result, wrong = run.result(rule), len(run.mislabelled.rows)
    show_verdict(verdict(run, rule))
    memorised = run.memorised[result.kept - 1] if result.kept else 0
    figures = [
        (
            "Test accuracy",
            percent(result.accuracy_kept),
            f"{percent(result.accuracy_last)} at the end",
        ),
        (
            "Memorised",
            f"{memorised} of {wrong}" if wrong else "0",
            f"{run.memorised[-1]} at the end" if wrong else "no wrong labels",
        ),
        ("Epochs saved", str(run.epochs_done - result.outcome.trained), f"of {run.epochs_done}"),
    ]
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        for name, value, note in figures:
            st.metric(name, value, note, "off", delta_arrow="off", width="content")


def exercises(run: Run, rule: Rule) -> None:
    with st.container(border=True):
        names = [f"Exercise {number}" for number in range(1, len(EXERCISES) + 1)]
        name = st.segmented_control(
            "Exercise",
            names,
            default=names[0],
            required=True,
            label_visibility="collapsed",
            **linked("exercise"),
        )
        exercise = EXERCISES[names.index(name)]
        st.markdown(exercise.question)
        wanted = Settings(run.settings.seed, exercise.noise, train_size=Settings().training_images)
        if (run.settings, rule) == (wanted, Rule(exercise.patience)):
            st.expander("Show the answer", key=f"answer {name}").markdown(exercise.answer(run))
        else:
            values = {"noise": exercise.noise, "patience": exercise.patience}
            st.button("Set it up", type="primary", on_click=set_controls, kwargs=values)


def explanations(run: Run, rule: Rule) -> None:
    st.expander("The idea").markdown(
        "An **epoch** is one pass over the training images. After each, the network is scored on "
        "**validation** images that it never trains on. **Loss** is how wrong it is.\n\n"
        "A new lowest validation loss saves the weights and resets a counter. When the counter "
        "reaches the **patience**, training stops and the saved weights are **kept**. The **best** "
        "epoch may come later, but the rule never sees the faint part of the curve."
    )
    st.expander("Why it works").markdown(
        "Strokes that many images share are learned first, and both losses fall. A wrong label "
        "fits no pattern, so the network must **memorise** that one image, which comes late.\n\n"
        "Memorising lowers the training loss but misleads the network about new images, so the "
        "validation loss turns upward. Stopping there keeps the patterns and leaves the noise."
    )
    with st.expander("True or false: longer is always better"):
        claim = "Training for longer always gives a better model."
        guess = st.radio(claim, ["True", "False"], index=None, horizontal=True)
        if guess:
            opening = "Right, it is false." if guess == "False" else "It is false."
            st.markdown(f"**{opening}** {longer_is_better(run)}")
    split, settings = run.split, run.settings
    st.expander("The method").markdown(
        f"{len(split.train.rows)} images train, {len(split.validation.rows)} choose the stop, and "
        f"{len(split.test.rows)} others give the test score. Each training label is redrawn from "
        f"all ten digits with probability {settings.noise:g}%; {len(run.mislabelled.rows)} changed."
        f"\n\nThe network is 64 → {settings.hidden} → 10 with ReLU, trained just now by SGD "
        f"(step {settings.learning_rate:g}, momentum 0.9, batches of {settings.batch_size}). It "
        "runs to the end so that you can see what stopping gave up."
        f"\n\nImages: {CREDIT}."
    )
    if settings.seed == STORY_SEED:
        st.caption(
            f"Seed {STORY_SEED} was chosen because it tells the story well. "
            "[Is it a fluke?](#fluke)"
        )
    download("This run (CSV)", lambda: run_csv(run, rule), f"digits-seed-{settings.seed}.csv")
