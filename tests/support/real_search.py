"""Searches trained for real, with each library's own early stopping and Optuna's own pruner."""

from dataclasses import dataclass
from time import thread_time

import catboost
import lightgbm
import optuna
import xgboost

from core.search.learners import learner_class
from core.search.metrics import METRICS
from core.search.replay import Stopping

optuna.logging.set_verbosity(optuna.logging.ERROR)


@dataclass
class RealTrial:
    kept: int  # 0 if pruned
    ended: int
    seconds: float
    predict: object


def learner_for(recording, dataset):
    about = recording.about
    learner = learner_class(about.library)(dataset, about.metadata["fixed"], about.metadata["seed"])
    learner.sets({})  # binning is charged to no trial
    return learner


def optuna_study(halving):
    pruner = optuna.pruners.SuccessiveHalvingPruner(
        min_resource=halving.first_rung, reduction_factor=halving.factor
    )
    return optuna.create_study(pruner=pruner, sampler=optuna.samplers.RandomSampler(0))


def real_search(learner, recording, strategy, trials=None, **overriding):
    """Train the recording's configurations again, tuned or stopped."""
    trainers = {"lightgbm": _lightgbm, "xgboost": _xgboost, "catboost": _catboost}
    patience = strategy.patience if isinstance(strategy, Stopping) else None
    study = optuna_study(strategy.halving) if patience and strategy.halving else None
    found = []
    for trial in range(recording.trials) if trials is None else trials:
        watch = _Watch(study, METRICS[recording.about.metric])
        rounds = recording.rounds if patience else int(recording.tuned_rounds[trial])
        parameters = learner.fixed | recording.parameters[trial] | overriding
        started = thread_time()
        kept, predict = trainers[recording.about.library](
            learner, parameters, rounds, patience, watch
        )
        seconds = thread_time() - started - watch.optuna_seconds
        found.append(
            RealTrial(0 if watch.pruned else kept, watch.rounds or rounds, seconds, predict)
        )
    return found


class _Watch:
    """Called with each round's validation value; true if Optuna prunes the trial."""

    def __init__(self, study, metric=METRICS["log_loss"]):
        self.trial, self.metric = study and study.ask(), metric
        self.rounds, self.best, self.pruned, self.optuna_seconds = 0, float("inf"), False, 0.0

    def __call__(self, value):
        self.rounds += 1
        if self.trial:
            started = thread_time()
            self.best = min(self.best, self.metric.as_loss(value))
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
        learner.sets({}).train,
        rounds,
        valid_sets=[learner.sets({}).validation] if patience else None,
        callbacks=[prune, lightgbm.early_stopping(patience, verbose=False)] if patience else None,
        keep_training_booster=True,  # skips writing the model out as text, which no replay counts
    )
    return booster.best_iteration if patience else rounds, booster.predict


def _xgboost(learner, parameters, rounds, patience, watch):
    class Prune(xgboost.callback.TrainingCallback):
        def after_iteration(self, model, epoch, log):
            return watch(log["validation"][parameters["eval_metric"]][-1])

    booster = xgboost.train(
        parameters,
        learner.sets({}).train,
        rounds,
        evals=[(learner.sets({}).validation, "validation")] if patience else None,
        callbacks=[
            Prune(),
            xgboost.callback.EarlyStopping(rounds=patience, maximize=watch.metric.maximize),
        ]
        if patience
        else None,
        verbose_eval=False,
    )
    kept = booster.best_iteration + 1 if patience and not watch.pruned else rounds
    return kept, lambda _: booster.predict(learner.sets({}).test, iteration_range=(0, kept))


def _catboost(learner, parameters, rounds, patience, watch):
    class Prune:
        def after_iteration(self, info):
            return not watch(info.metrics["validation"][parameters["eval_metric"]][-1])

    stopping = {
        "eval_set": learner.sets({}).validation,
        "early_stopping_rounds": patience,
        "callbacks": [Prune()] if watch.trial else None,  # CatBoost's callbacks are slow
    }
    model = catboost.CatBoost(parameters | {"iterations": rounds})
    model.fit(learner.sets({}).train, **(stopping if patience else {}))
    if patience:
        watch.rounds = len(model.evals_result_["validation"][parameters["eval_metric"]])

    def predict(_):
        kind = "RawFormulaVal" if parameters["loss_function"] == "RMSE" else "Probability"
        found = model.predict(learner.sets({}).test, kind)
        return found[:, 1] if parameters["loss_function"] == "Logloss" else found

    return model.tree_count_, predict


def optuna_replay(curves, strategy):
    """Drive Optuna's pruner over recorded curves. Each trial's last round, and if it was pruned."""
    study, endings = optuna_study(strategy.halving), []
    for curve in curves:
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
