"""Each sentence on the search page agrees with the table beside it, whatever the recording and the
controls. Both are read off the page, as text."""

import random
import re

import numpy as np
import pytest

from core.search.recording import read_recording, shipped_recordings
from pages.sections.search import controls
from pages.sections.search.unpacked import Source
from tests.support.recordings import LADDER, curve, with_auc, write_by_hand

from .conftest import chart_with, labelled, plainly

NAMES = "untuned|tuning|stopping|pruning|scouting"


def random_recording(seed, path):
    rng = np.random.default_rng(seed)
    trials, is_auc = int(rng.choice([1, 6, 40])), seed % 3 == 0

    def curves(count, scale=1.0):
        made = []
        for _ in range(count):
            losses = (0.5 + rng.normal(-0.004, 0.01, 30).cumsum()).round(rng.choice([2, 5]))
            losses[rng.integers(30) :] += rng.choice([0, 0, 0, 0.3, np.nan])
            test = (losses + rng.normal(0, 0.02)).tolist()
            seconds, tuned = scale * rng.lognormal(-3, 1), int(rng.integers(1, 31))
            made.append(curve(losses.tolist(), seconds, seconds / 9, tuned, test))
        return with_auc(made) if is_auc else made

    ladder = {rate: curves(trials, 0.3) for rate in LADDER} if seed % 5 else None
    untuned = curves(1)[0] if seed % 4 else None
    errors, metric = [0.01] * (2 + is_auc), "auc" if is_auc else "log_loss"
    return write_by_hand(path, curves(trials), ladder, errors, untuned, metric=metric)


@pytest.fixture(params=range(24))
def at(request, open_page, tmp_path, monkeypatch):
    """Opens a tab, on one recording with one set of controls. Every fourth is a shipped one."""
    seed, rng = request.param, random.Random(request.param)
    shipped = list(shipped_recordings().values())
    path = rng.choice(shipped) if seed % 4 == 3 else random_recording(seed, tmp_path / "r")
    source = Source(str(seed), read_recording(path))
    monkeypatch.setattr(controls, "shipped", lambda _: source)
    choices = {
        "patience": [1, 3, 100],
        "budget": [0.01, 0.4, 3, 600],
        "trees": [10, 1000],
        "trials": [1, 5, 30],
        "pruning": ["hard"],
        "score": ["validation", "recall"],
    }
    address = {name: rng.choice(values) for name, values in choices.items() if rng.random() < 0.5}

    def opened(tab, **more):
        app = open_page("search", tab=tab, **address | more)
        assert not re.search(r"\b(nan|inf|None|1 (rounds|trials|trees))\b|\de[+-]\d", plainly(app))
        return app, plainly(app), app.table[0].value.set_index(app.table[0].value.columns[0])

    return opened


def number(text):
    return float(re.sub("[,%± s]", "", text)) if text != "no model" else np.nan


def last_digit(text):
    """How far rounding can have moved the difference of two such figures."""
    return 1.51 * 10.0 ** -len(text.rstrip("%").partition(".")[2])


def is_rounded_ratio(said, of_rounded_times):
    return abs(said - of_rounded_times) <= 0.05 + 0.011 * of_rounded_times


def gain(title):
    """1 if a higher score is the better one."""
    return 1 if re.search("recall|AUC|accuracy", title) else -1


def check_the_same_trials(app, said, table):
    tuning, stopping = map(number, table.iloc[0])
    verdict = re.search(r"Patience .*?(?:(\S+)× (\w+)|as much).*(?:model is|but) (.*)\.", said)
    ratio = {"cheaper": tuning / stopping, "dearer": stopping / tuning, None: tuning / stopping}
    assert is_rounded_ratio(number(verdict[1] or "1"), ratio[verdict[2]])
    piles = chart_with(app, "blocks")["blocks"].groupby("row").end.max()
    assert piles.tolist() == pytest.approx([tuning, stopping], rel=0.006)

    assert ("cannot be compared" in verdict[3]) == ("no model" in table.to_numpy())
    worse, _, better = verdict[3].partition("better on")
    tests = [title for title in table.index if title.startswith("Test")]
    for title, error in zip(tests, re.findall(r"±[\d.,]*\d", said), strict=True):
        cells, name = table.loc[title], title.removeprefix("Test ")
        lead = gain(title) * (number(cells.iloc[1]) - number(cells.iloc[0]))
        if abs(abs(lead) - number(error)) > last_digit(error):
            assert (name in better, name in worse) == (lead > number(error), -lead > number(error))


def check_the_race(app, said, table):
    title = table.columns[-1]
    scores = (gain(title) * table[title].map(number)).dropna()
    verdict = re.search(r"Given .* each, (.*)", said)[1]
    named = re.findall(NAMES, verdict)
    if len(scores) < 2:
        assert named == list(scores.index) and "best" not in verdict
        return
    best, *close = named
    assert scores[best] == scores.max() and title[5:] in verdict
    assert re.findall(r"[\d,]+\.\d+%?", verdict) == table[title][named].tolist()
    assert ("best" in verdict) == (not close)
    error = re.search(r"±[\d.,]*\d", said)[0]
    for name, behind in (scores[best] - scores.drop(best)).items():
        if abs(behind - number(error)) > last_digit(error):
            assert (name in close) == (behind < number(error))
    heading = chart_with(app, "finishes")["facts"].title[0].partition(";")[0]
    drawn = chart_with(app, "finishes")["finishes"].at_budget * (100 if "%" in heading else 1)
    assert drawn.tolist() == pytest.approx(
        table[heading].map(number).tolist(), rel=0.01, nan_ok=True
    )


def check_the_decision(app, said, table):
    title, budget = table.columns[1], chart_with(app, "finishes")["facts"].budget[0]
    scores = (gain(title) * table[title].map(number)).dropna()
    if needs := re.search(
        r"Stopping needs (\S+) s .*? Scouting needs (\S+) s, .*?there (?:(\S+)× (\w+))?", said
    ):
        stopping, scouting = number(needs[1]), number(needs[2])
        ratio = scouting / stopping if needs[4] == "later" else stopping / scouting
        assert stopping <= budget * 1.006
        assert is_rounded_ratio(number(needs[3] or "1"), ratio)
        assert (
            scouting <= budget * 1.006 or not scores.get("scouting", -np.inf) > scores["stopping"]
        )
    use = re.search(rf"use (?:the )?({NAMES}).*?Its validation .*?, (\S+), is", said)
    assert bool(use) == ("keeps round" in said) == bool(len(scores))
    if use:
        assert use[2] == table[title][use[1]]
        assert scores[use[1]] == pytest.approx(scores.max(), rel=0.0015, abs=0.001)
    return use and use[1]


def test_every_sentence_agrees_with_its_table(at):
    check_the_same_trials(*at("Same trials"))
    app, said, table = at("Use it")
    check_the_race(app, said, table)
    search = check_the_decision(app, said, table)
    if pick := re.search(
        r"picks trial (\d+), which [a-z ]+ at round (\S+) and keeps round (\S+)\.", said
    ):
        app, *_ = at("One trial", trial=pick[1])
        picker, endings = labelled(app.selectbox, "Trial"), app.table[1].value.to_numpy().tolist()
        assert search in picker.format_func(picker.value)
        assert [pick[2], pick[3]] in [row[1:3] for row in endings if row[0].startswith(search)]
