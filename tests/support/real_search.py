"""Searches trained for real, with each library's own early stopping and Optuna's own pruner."""

from dataclasses import dataclass
from time import thread_time

import catboost
import lightgbm
import optuna
import xgboost

optuna.logging.set_verbosity(optuna.logging.ERROR)


@dataclass
class RealTrial:
    kept: int  # 0 if pruned
    ended: int
    seconds: float
    predict: object


def optuna_study(halving):
    pruner = optuna.pruners.SuccessiveHalvingPruner(
        min_resource=halving.first_rung, reduction_factor=halving.factor
    )
    return optuna.create_study(pruner=pruner, sampler=optuna.samplers.RandomSampler(0))


def real_search(learner, recording, strategy):
    """Train the recording's configurations again, under one strategy."""
    train = {"lightgbm": _lightgbm, "xgboost": _xgboost, "catboost": _catboost}[
        recording.about.library
    ]
    study = strategy.halving and optuna_study(strategy.halving)
    trials = []
    for parameters, tuned in zip(
        recording.parameters, recording.tuned_rounds.tolist(), strict=True
    ):
        watch = _Watch(study)
        rounds = recording.rounds if strategy.patience else tuned
        started = thread_time()
        kept, predict = train(learner, learner.fixed | parameters, rounds, strategy.patience, watch)
        seconds = thread_time() - started - watch.optuna_seconds
        trials.append(
            RealTrial(0 if watch.pruned else kept, watch.rounds or rounds, seconds, predict)
        )
    return trials


class _Watch:
    """Called with each round's validation loss; true if Optuna prunes the trial."""

    def __init__(self, study):
        self.trial = study and study.ask()
        self.rounds, self.best, self.pruned, self.optuna_seconds = 0, float("inf"), False, 0.0

    def __call__(self, loss):
        self.rounds += 1
        if self.trial:
            started = thread_time()
            self.best = min(self.best, loss)
            self.trial.report(self.best, self.rounds)
            self.pruned = self.trial.should_prune()
            self.optuna_seconds += thread_time() - started
        return self.pruned


def _lightgbm(learner, parameters, rounds, patience, watch):
    def prune(env):
        if watch(env.evaluation_result_list[0][2]):
            raise lightgbm.callback.EarlyStopException(0, env.evaluation_result_list)

    booster = lightgbm.train(
        parameters,
        learner.train_set,
        rounds,
        valid_sets=[learner.validation_set] if patience else None,
        callbacks=[prune, lightgbm.early_stopping(patience, verbose=False)] if patience else None,
        keep_training_booster=True,  # skips writing the model out as text, which no replay counts
    )
    return booster.best_iteration if patience else rounds, booster.predict


def _xgboost(learner, parameters, rounds, patience, watch):
    class Prune(xgboost.callback.TrainingCallback):
        def after_iteration(self, model, epoch, log):
            return watch(log["validation"]["logloss"][-1])

    booster = xgboost.train(
        parameters,
        learner.train_set,
        rounds,
        evals=[(learner.validation_set, "validation")] if patience else None,
        callbacks=[Prune(), xgboost.callback.EarlyStopping(rounds=patience)] if patience else None,
        verbose_eval=False,
    )
    kept = booster.best_iteration + 1 if patience and not watch.pruned else rounds
    return kept, lambda _: booster.predict(learner.test_set, iteration_range=(0, kept))


def _catboost(learner, parameters, rounds, patience, watch):
    class Prune:
        def after_iteration(self, info):
            return not watch(info.metrics["validation"]["Logloss"][-1])

    stopping = {
        "eval_set": learner.validation_set,
        "early_stopping_rounds": patience,
        "callbacks": [Prune()] if watch.trial else None,  # CatBoost's callbacks are slow
    }
    model = catboost.CatBoostClassifier(**parameters, iterations=rounds)
    model.fit(learner.train_set, **(stopping if patience else {}))
    if patience:
        watch.rounds = len(model.evals_result_["validation"]["Logloss"])
    return model.tree_count_, lambda _: model.predict_proba(learner.test_set)[:, 1]


def optuna_replay(recording, strategy):
    """Drive Optuna's pruner over recorded curves. Each trial's last round, and if it was pruned."""
    study, endings = optuna_study(strategy.halving), []
    for curve in recording.validation_loss:
        watch, best_round = _Watch(study), 0
        for loss in curve:
            best_round = watch.rounds + 1 if loss < watch.best else best_round
            if watch(float(loss)) or watch.rounds - best_round >= strategy.patience:
                break
        if watch.pruned:
            study.tell(watch.trial, state=optuna.trial.TrialState.PRUNED)
        else:
            study.tell(watch.trial, watch.best)
        endings.append((watch.rounds, watch.pruned))
    return endings
