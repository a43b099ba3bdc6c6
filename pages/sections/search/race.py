"""The search page's first screen: one picture, one verdict, three searches."""

import streamlit as st

from core.search import wording as say
from core.search.compare import BudgetCurve, article_comparison, budget_curve, times_sooner
from core.search.replay import Tuning
from core.search.replay.endings import example_trial

from ...charts.search.race import SearchLine, show_race
from ...shell.layout import show_table, show_verdict
from ...shell.text import plain
from .controls import View


def _budget_curves(view: View) -> dict[str, BudgetCurve]:
    return {
        name: view.source.cached(budget_curve, strategy, view.trials)
        for name, strategy in view.strategies.items()
    }


def race(view: View) -> None:
    metric, watched, means = view.test_metric, view.recording.about.metric, view.means
    lines = {}
    for name, curve in _budget_curves(view).items():
        if metric:
            lines[name] = SearchLine(curve.seconds, curve.test[metric], means[name].test[metric])
        else:
            lines[name] = SearchLine(
                curve.seconds, curve.validation_loss, means[name].validation_loss
            )
    trial = view.source.cached(example_trial, view.patience, Tuning(view.most_trees))
    score = say.test_score_name(metric) if metric else f"Validation {say.validation_name(watched)}"
    facts = {
        "run": view.source.name,
        "trial_title": say.trial_title(trial, watched),
        "title": f"{score}, for the CPU spent",
        "is_share": say.is_share(metric or watched),
    }
    show_race(trial, lines, view.budget, facts)
    st.caption(plain(say.how_to_read_the_race(view.recording)))


def results(view: View) -> None:
    about, means = view.recording.about, view.means
    claim = view.source.cached(article_comparison, view.patience, view.most_trees, view.trials)
    show_verdict(say.article_claim(claim, view.patience, view.most_trees))
    same_cpu = say.for_the_same_cpu(means, view.budget, view.recording)
    st.markdown(" ".join([same_cpu, *say.out_of_trials(means, view.budget)]))
    rows = [
        {
            "Search": say.SEARCH_NAMES[name],
            "Trials": f"{search.trials:.0f}",
            "Validation": say.score(about.metric, search.validation_loss),
            **{
                say.test_score_name(metric): say.score(metric, search.test[metric])
                for metric in about.test_metrics[:2]  # a third would not fit
            },
        }
        for name, search in means.items()
    ]
    show_table(rows, "What each search achieves for the same CPU.")
    if "scouted" in means:
        curves, rival = _budget_curves(view), view.stopping_name
        sooner = times_sooner(curves["scouted"], curves[rival], means[rival].validation_loss)
        st.markdown(say.scouting_against(say.SEARCH_NAMES[rival], sooner))
    else:
        st.markdown(say.NO_LADDER)


def beside_the_article() -> None:
    st.caption(say.THE_ARTICLE)
