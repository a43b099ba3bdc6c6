"""The search page's first screen: one picture, one verdict, three searches."""

import streamlit as st

from core.search import wording as say
from core.search.compare.comparison import PUBLISHED_SECONDS_PER_TRIAL, article_comparison
from core.search.compare.endings import telling_trial
from core.search.compare.means import order_count
from core.search.compare.race import course, times_sooner
from core.search.replay import Tuning
from core.search.replay.strategies import ARTICLE_PATIENCE

from ...charts.search.race import show_race
from ...shell.layout import show_table, show_verdict
from ...shell.text import plain
from .controls import View


def race(view: View) -> None:
    about, source = view.recording.about, view.source
    trial = source.ask(telling_trial, view.patience, Tuning(view.most_trees))
    courses = {key: source.ask(course, own, view.trials) for key, own in view.strategies.items()}
    at_budget = {
        key: (own.validation_loss, *own.test)[view.score] for key, own in view.means.items()
    }
    metric = about.test_metrics[max(view.score - 1, 0)]
    scored = (
        f"Test {say.METRIC_NAMES[metric]}"
        if view.score
        else f"Validation {say.validation_name(metric)}"
    )
    facts = {
        "run": source.name,
        "trial_title": say.trial_title(trial, metric=about.metric),
        "title": f"{scored}, for the CPU spent",
        "is_share": "%" in say.number_format(metric, 1),
    }
    show_race(trial, courses, at_budget, view.budget, view.score, facts)
    st.caption(
        f"Means over {order_count(view.recording.trials)} trial orders, with their middle half "
        "shaded. A line ends where its trials do. "
        f"{plain(say.describe_recording(view.recording))} {plain(about.credit)}"
    )


def results(view: View) -> None:
    about, means = view.recording.about, view.means
    claim = view.source.ask(article_comparison, view.patience, view.most_trees, view.trials)
    show_verdict(say.article_claim(claim, view.patience))
    st.markdown(
        " ".join(
            [
                say.for_the_same_cpu(means, view.budget, view.recording),
                *say.out_of_trials(means, view.budget),
            ]
        )
    )
    rows = [
        {
            "Search": say.SEARCH_NAMES[key],
            "Trials": f"{own.trials:.0f}",
            "Validation": say.score(about.metric, own.validation_loss),
            **{
                f"Test {say.METRIC_NAMES[metric]}": say.score(metric, score)
                for metric, score in zip(about.test_metrics[:2], own.test, strict=False)
            },
        }
        for key, own in means.items()
    ]
    show_table(rows, "What each search achieves for the same CPU.")
    if "scouted" in means:
        _, rival, _ = view.strategies
        ours, theirs = (
            view.source.ask(course, view.strategies[key], view.trials) for key in ("scouted", rival)
        )
        sooner = times_sooner(ours, theirs, means[rival].validation_loss)
        st.markdown(say.scouting_against(say.SEARCH_NAMES[rival], sooner))
    else:
        st.markdown(say.NO_LADDER)


def beside_the_article(view: View) -> None:
    tuned, stopping = PUBLISHED_SECONDS_PER_TRIAL.values()
    st.caption(
        "The article is Diogo Leitão's *Gradient Boosting: To Early Stop or Not To Early Stop*. "
        f"For the same trials, it published {tuned} s against {stopping} s each, "
        f"{tuned / stopping:.1f}×, with patience {ARTICLE_PATIENCE} against up to 4,000 trees on "
        "other data."
    )
