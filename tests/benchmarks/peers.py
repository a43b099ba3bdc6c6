"""Real runs on three small tables, for the same CPU: scouting, random search with patience 100,
Optuna's TPE with patience 100, and FLAML's LightGBM search in its own space."""

import itertools
from time import process_time

import flaml
import lightgbm
import numpy as np
import optuna

from core.search.compare import usual_budget
from core.search.metrics import METRICS
from core.search.replay import Replay
from core.search.replay.strategies import RECOMMENDED
from core.search.spaces import Range, draw_trial
from tests.support.real_search import learner_for

from .tables import recording_and_table

SEEDS = range(1, 9)  # the recordings, on which scouting was chosen, drew with seed 0
optuna.logging.set_verbosity(optuna.logging.ERROR)


def train(learner, parameters, patience, deadline):
    """The best validation loss by the deadline, and its model."""
    losses = []

    def watch(env):
        losses.append(env.evaluation_result_list[0][2])
        if process_time() > deadline:
            raise lightgbm.callback.EarlyStopException(env.iteration, env.evaluation_result_list)

    callbacks = [watch, lightgbm.early_stopping(patience, verbose=False)]
    model = lightgbm.train(
        learner.fixed | parameters,
        learner.train_set,
        4000,
        [learner.validation_set],
        callbacks=callbacks,
        keep_training_booster=True,
    )
    rounds = int(np.argmin(losses)) + 1
    return min(losses), lambda rows: model.predict(rows, num_iteration=rounds, num_threads=1)


def drawn(recording, seed):
    return (draw_trial(recording.about.space, seed, n, 4000)[0] for n in itertools.count())


def in_turn(learner, configurations, patience, deadline, **overriding):
    in_time = itertools.takewhile(lambda _: process_time() < deadline, configurations)
    found = [(*train(learner, drawn | overriding, patience, deadline), drawn) for drawn in in_time]
    return sorted(found, key=lambda result: result[0])


def scouting(recording, dataset, learner, seed, budget):
    started, configurations, found = process_time(), drawn(recording, seed), []
    for stage in RECOMMENDED.stages:
        deadline = started + budget * stage.until
        ranked = in_turn(
            learner,
            configurations,
            stage.stopping.patience,
            deadline,
            learning_rate=stage.learning_rate,
        )
        configurations, found = [drawn for *_, drawn in ranked], found + ranked
    return min(found, key=lambda result: result[0])[1]


def patience_100(recording, dataset, learner, seed, budget):
    return in_turn(learner, drawn(recording, seed), 100, process_time() + budget)[0][1]


def tpe(recording, dataset, learner, seed, budget):
    def suggest(trial, name, source):
        if not isinstance(source, Range):
            return trial.suggest_categorical(name, source)
        kind = trial.suggest_int if isinstance(source.low, int) else trial.suggest_float
        return kind(name, source.low, source.high, log=source.log)

    study, found = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=seed)), []
    deadline = process_time() + budget
    while process_time() < deadline:
        trial = study.ask()
        parameters = {
            name: suggest(trial, name, source) for name, source in recording.about.space.items()
        }
        if parameters["boosting_type"] == "goss":
            parameters.pop("bagging_fraction", None)
        found.append(train(learner, parameters, 100, deadline))
        study.tell(trial, found[-1][0])
    return min(found, key=lambda result: result[0])[1]


def flaml_search(recording, dataset, learner, seed, budget):
    is_binary, search = dataset.task == "binary", flaml.AutoML()
    search.fit(
        dataset.train.features,
        dataset.train.labels,
        X_val=dataset.validation.features,
        y_val=dataset.validation.labels,
        task="binary" if is_binary else "regression",
        metric=recording.about.metric,
        estimator_list=["lgbm"],
        time_budget=budget,
        n_jobs=1,
        seed=seed,
        verbose=0,
        retrain_full=False,
    )
    return (lambda rows: search.predict_proba(rows)[:, 1]) if is_binary else search.predict


if __name__ == "__main__":
    for name in "concrete-lightgbm", "wine-quality-lightgbm", "spambase-lightgbm":
        recording, dataset = recording_and_table(name)
        learner, budget = learner_for(recording, dataset), usual_budget(Replay(recording))
        metric = recording.about.metric
        score = METRICS[metric].score
        print(f"{name}, {budget:.1f} s, test error {recording.test_errors[metric]:.3g}")
        for search in scouting, patience_100, tpe, flaml_search:
            started = process_time()
            models = [search(recording, dataset, learner, seed, budget) for seed in SEEDS]
            spent = (process_time() - started) / len(SEEDS)
            assert 0.8 < spent / budget < 1.3, f"{search.__name__} took {spent:.1f} s."
            validation, test = (
                np.mean([score(rows.labels, predict(rows.features)) for predict in models])
                for rows in (dataset.validation, dataset.test)
            )
            print(
                f"  {search.__name__}: {spent:.1f} s, validation {validation:.4g}, test {test:.4g}",
                flush=True,
            )
