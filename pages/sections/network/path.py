"""A step of the guided path: one idea beside one picture. A question comes before its answer."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.network.exercises import Quiz, likely_stops
from core.network.path import SEEDS_ON_THE_PATH, Step, Topic
from core.network.run import Run
from core.network.study import summarise
from core.network.wording.patience import which_to_use
from core.network.wording.seeds import HOW_TO_READ_THE_PAIRS, study_finding

from ...charts.network.close_up import show_close_up
from ...charts.network.player import Panels, show_run
from ...charts.network.sets import show_sets
from ...charts.network.study import show_pairs
from ...shell.layout import Layout, picture_and_answer, scroll_to, show_finding
from ...shell.work import finished_run, studied_seeds
from .cures import compare_with_stopping
from .puzzles import why_higher, why_two_bests
from .settings import ANSWER, View
from .steps import answer_with, back_and_next, position

_CURVES_ALONE = Panels(marks=False, gallery=False, accuracy=False)
_ONCE_ANSWERED: dict[Topic, Panels] = {
    "overfitting": Panels(marks=False, accuracy=False),
    "rule": Panels(gallery=False, accuracy=False),
    "patience": Panels(gallery=False),
    "clean labels": Panels(gallery=False),
}


def show_step(step: Step, view: View, status: DeltaGenerator) -> None:
    run, places = finished_run(view.settings, status), picture_and_answer()
    quiz = step.quiz(run) if step.quiz else None
    answer = dict(enumerate(quiz.options, start=1)).get(ANSWER.value) if quiz else None
    with places.answer:
        with st.container(key="step_title", gap=None):
            st.caption(position(step))
            st.header(step.title, anchor=False)
            # Or a phone would stay at the foot of the page, where the last click was.
            scroll_to(
                "reply" if answer else "step_title", f"{step.topic} {bool(answer)}", "nearest"
            )
        st.markdown(step.introduction(run))
        if quiz and answer:
            _reply(quiz, answer)
    # Back and Next are drawn first, so that they work while a study trains.
    result, buttons, depth = (places.more.container() for _ in range(3))
    with buttons:
        back_and_next(is_asking=bool(quiz and not answer))
    around_the_buttons = Layout(result, places.picture, depth)
    if step.topic == "fluke":
        _many_seeds(run, view, around_the_buttons)
    elif step.topic == "cures":
        compare_with_stopping(view, around_the_buttons)
    elif quiz is None:
        _the_data(run, view, places)
    elif answer is None:
        _ask(step.topic, quiz, run, view, around_the_buttons)
    else:
        _tell(step.topic, run, view, around_the_buttons)


def _the_data(run: Run, view: View, places: Layout) -> None:
    show_run(run, view.rule, view.watch, _CURVES_ALONE, places.picture)
    with places.answer:
        show_sets(run.split)


def _ask(topic: Topic, quiz: Quiz, run: Run, view: View, places: Layout) -> None:
    if topic == "rule":
        stops, kept = zip(*likely_stops(run), strict=True)
        with places.picture:
            show_close_up(run.history(view.rule), min(kept) - 1, max(stops) + 1)
            st.caption("A filled dot is a new low. Point at an epoch to read its loss.")
    else:
        show_run(run, view.rule, view.watch, _CURVES_ALONE, places.picture)
    with places.answer:
        st.container(key="question").markdown(quiz.question)
        with st.container(key="options", horizontal=True, gap="xsmall"):
            for place, option in enumerate(quiz.options, start=1):
                st.button(option, on_click=answer_with, args=(place,))


def _reply(quiz: Quiz, answer: str) -> None:
    with st.container(key="reply", border=True):
        icon = ":material/check_circle:" if answer == quiz.right else ":material/cancel:"
        show_finding(quiz.reply_to(answer), icon)


def _tell(topic: Topic, run: Run, view: View, places: Layout) -> None:
    show_run(run, view.rule, view.watch, _ONCE_ANSWERED[topic], places.picture)
    with places.more:
        if topic == "overfitting":
            why_higher(run)
        elif topic == "patience":
            why_two_bests(run)


def _many_seeds(run: Run, view: View, places: Layout) -> None:
    with places.picture:
        seeds = studied_seeds(
            view.settings, view.watch, keep_best=True, same_data=False, count=SEEDS_ON_THE_PATH
        )
        results = [seed.result(view.rule) for seed in seeds]
        show_pairs(results, height=320)
        st.caption(HOW_TO_READ_THE_PAIRS)
    with places.answer:
        show_finding(study_finding(summarise(results)))
    with places.more.expander("Which patience, then?"):
        show_finding(which_to_use(run, seeds, view.rule, view.watch))
