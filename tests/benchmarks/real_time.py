"""Replayed time against real searches, and what recording adds to the library's own training.

Takes a table and `record`'s options for it, or else generates a table.
"""

import argparse
import tempfile
from pathlib import Path
from time import thread_time

import catboost
import lightgbm
import xgboost

from core.search.dataset import TableOptions, load_dataset
from core.search.learners import learner_class
from core.search.recorder import record
from core.search.replay import Replay, strategies
from core.search.trial import Search
from tests.support.real_search import real_search
from tests.support.tables import small_table


def train_with_both_sets(library, learner, parameters, rounds):
    sets = [learner.validation_set, learner.test_set]
    if library == "lightgbm":
        lightgbm.train(parameters, learner.train_set, rounds, sets, keep_training_booster=True)
    elif library == "xgboost":
        named = list(zip(sets, ["validation", "test"], strict=True))
        xgboost.train(parameters, learner.train_set, rounds, evals=named, verbose_eval=False)
    else:
        model = catboost.CatBoostClassifier(**parameters, iterations=rounds)
        model.fit(learner.train_set, eval_set=sets, use_best_model=False)


def main(folder):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", type=Path)
    parser.add_argument("--label", default="bought")
    parser.add_argument("--drop", action="append", default=[])
    parser.add_argument("--library", default="lightgbm")
    parser.add_argument("--max-rounds", type=int, default=1000)
    options = parser.parse_args()
    if not options.table:
        options.table = folder / "table.csv"
        small_table(30_000).to_csv(options.table, index=False)
    dataset = load_dataset(options.table, TableOptions(options.label, drop=options.drop), 0)
    library, rounds = options.library, options.max_rounds

    started = thread_time()
    search = Search(library, 20, rounds)
    recording = record(dataset, search, folder / "out.parquet", jobs=1, quiet=True)
    recorded = thread_time()
    learner = learner_class(library)(dataset, 0)
    for parameters in recording.parameters:
        train_with_both_sets(library, learner, learner.fixed | parameters, rounds)
    print(f"{library}: recording adds {(recorded - started) / (thread_time() - recorded) - 1:+.1%}")

    for name, strategy in strategies().items():
        replayed, real = Replay(recording).run(strategy), real_search(learner, recording, strategy)
        assert replayed.kept[0].tolist() == [trial.kept for trial in real]
        ours, theirs = replayed.seconds.sum(), sum(trial.seconds for trial in real)
        print(f"{name}: replayed {ours:.2f} s, real {theirs:.2f} s, {ours / theirs - 1:+.1%}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
