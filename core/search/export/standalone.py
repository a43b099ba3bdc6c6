"""A random search for gradient boosting, with early stopping, that saves its best model.

Usage: python search.py TABLE LABEL [TRIALS] [--drop COLUMN] [--seconds CPU] (see --help)
Needs: pip install lightgbm pandas pyarrow scikit-learn charset-normalizer
"""

import argparse
import csv
import gzip
import io
import itertools
import json
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from charset_normalizer import from_bytes
from sklearn import metrics

LIBRARY: str = "lightgbm"
TASK: str = "binary"
METRIC: str = "log_loss"
MAXIMIZE: bool = False
MOST_ROUNDS: int = 4000
REFIT_POWER: float = 1.0
# Left out wherever the table has them.
DROP: list[str] = []
# Each stage's learning rate (None: as drawn), its patience, and the share of time where it ends.
# A stage takes the configurations best first, as the stage before it ranked them.
STAGES: list[tuple[float | None, int, float]] = []
FIXED: dict[str, Any] = {}
SPACE: dict[str, Any] = {}

MISSING = ["", "na", "n/a", "#n/a", "<na>", "null", "none", "?", "-", "--", ".", "nan"]
Rows = tuple[pd.DataFrame, np.ndarray]


def search(trainer: Any, trials: int, seconds: float | None, seed: int) -> tuple[Any, int]:
    """The parameters and the round count with the best validation score."""
    candidates = [draw(np.random.default_rng([seed, number])) for number in range(trials)]
    found: list[tuple[float, int, dict[str, Any]]] = []
    started = time.process_time()
    for rate, patience, until in STAGES:
        ranked: list[tuple[float, int, dict[str, Any]]] = []
        for drawn in candidates:
            if ranked and seconds and time.process_time() - started > seconds * until:
                break
            parameters = drawn | ({"learning_rate": rate} if rate else {})
            try:
                score, rounds = trainer.stop_early(parameters, patience)
            except trainer.error as error:
                print("A trial failed:", error)
                continue
            print(f"learning rate {parameters.get('learning_rate')}: {score:.5g} at round {rounds}")
            loss = np.nan_to_num(-score if MAXIMIZE else score, nan=np.inf)
            ranked.append((loss, rounds, parameters))
        ranked.sort(key=lambda result: result[0])
        candidates, found = [parameters for _, _, parameters in ranked], found + ranked
        seconds = seconds or (time.process_time() - started) / until
    if not found:
        sys.exit("Every trial failed.")
    _, rounds, parameters = min(found, key=lambda result: result[0])
    return parameters, rounds


def draw(rng: np.random.Generator) -> dict[str, Any]:
    drawn = {}
    for name, source in SPACE.items():
        if isinstance(source, list):
            drawn[name] = source[rng.integers(len(source))]
            continue
        low, high = source["low"], source["high"]
        if whole := isinstance(low, int) and isinstance(high, int):
            low, high = low - 0.5, high + 0.5
        share = rng.random()
        value = low * (high / low) ** share if source["log"] else low + (high - low) * share
        drawn[name] = round(value) if whole else value
    if drawn.get("boosting_type") == "goss":  # it samples rows itself, and refuses this
        drawn.pop("bagging_fraction", None)
    return drawn


def lightgbm_trainer(train: Rows, validation: Rows, categories: list[str], fixed: Any) -> Any:
    import lightgbm

    def binned(rows: Rows, reference: Any = None) -> Any:
        return lightgbm.Dataset(*rows, reference, categorical_feature=categories, params=fixed)

    train_set = binned(train)
    watched = [binned(validation, train_set)]

    class Trainer:
        error, suffix = lightgbm.basic.LightGBMError, ".txt"

        def stop_early(self, drawn: Any, patience: int) -> tuple[float, int]:
            stop = lightgbm.early_stopping(patience, verbose=False)
            model = lightgbm.train(
                fixed | drawn,
                train_set,
                MOST_ROUNDS,
                watched,
                keep_training_booster=True,
                callbacks=[stop],
            )
            return model.best_score["valid_0"][fixed["metric"]], model.best_iteration

        def fit(self, drawn: Any, rounds: int, rows: Rows, test: pd.DataFrame) -> tuple[Any, Any]:
            model = lightgbm.train(fixed | drawn, binned(rows), rounds)
            return model, model.predict(test, num_threads=fixed.get("num_threads", 0))

    return Trainer()


def xgboost_trainer(train: Rows, validation: Rows, categories: list[str], fixed: Any) -> Any:
    import xgboost

    def matrix(features: pd.DataFrame, labels: np.ndarray | None = None) -> Any:
        kinds = ["c" if name in categories else "q" for name in features]
        values = features.to_numpy()
        return xgboost.DMatrix(
            values,
            labels,
            feature_types=kinds,
            enable_categorical=True,
            nthread=fixed.get("nthread"),
        )

    train_set, watched = matrix(*train), [(matrix(*validation), "validation")]

    class Trainer:
        error, suffix = xgboost.core.XGBoostError, ".ubj"

        def stop_early(self, drawn: Any, patience: int) -> tuple[float, int]:
            stop = {"early_stopping_rounds": patience, "maximize": MAXIMIZE, "verbose_eval": False}
            model = xgboost.train(fixed | drawn, train_set, MOST_ROUNDS, evals=watched, **stop)
            return model.best_score, model.best_iteration + 1

        def fit(self, drawn: Any, rounds: int, rows: Rows, test: pd.DataFrame) -> tuple[Any, Any]:
            model = xgboost.train(fixed | drawn, matrix(*rows), rounds)
            return model, model.predict(matrix(test))

    return Trainer()


def catboost_trainer(train: Rows, validation: Rows, categories: list[str], fixed: Any) -> Any:
    import catboost

    def pool(features: pd.DataFrame, labels: np.ndarray | None = None) -> Any:
        codes = features[categories].fillna(-1).astype(np.int32)
        return catboost.Pool(features.assign(**codes), labels, categories)

    train_set, watched = pool(*train), pool(*validation)
    train_set.quantize(random_seed=fixed["random_seed"])

    class Trainer:
        error, suffix = catboost.CatBoostError, ".cbm"

        def stop_early(self, drawn: Any, patience: int) -> tuple[float, int]:
            model = catboost.CatBoost(fixed | drawn | {"iterations": MOST_ROUNDS})
            model.fit(train_set, eval_set=watched, early_stopping_rounds=patience)
            return model.best_score_["validation"][fixed["eval_metric"]], model.tree_count_

        def fit(self, drawn: Any, rounds: int, rows: Rows, test: pd.DataFrame) -> tuple[Any, Any]:
            model = catboost.CatBoost(fixed | drawn | {"iterations": rounds}).fit(pool(*rows))
            kind = "RawFormulaVal" if TASK == "regression" else "Probability"
            predictions = model.predict(pool(test), kind)
            return model, predictions[:, 1] if TASK == "binary" else predictions

    return Trainer()


def read_table(path: Path) -> pd.DataFrame:
    """Every cell as trimmed text, without titles, footers, empty rows or a saved row index."""
    content = path.read_bytes()
    if content.startswith(b"PAR1"):
        table = pd.read_parquet(path).reset_index(drop=True).astype("string")
    else:
        content = gzip.decompress(content) if content.startswith(b"\x1f\x8b") else content
        order = ["utf_8", "utf_16", "cp1252"]
        readings = from_bytes(content, cp_isolation=order, threshold=9, preemptive_behaviour=False)
        decoded = min(readings, key=lambda own: order.index(own.encoding), default="")
        text = io.StringIO(str(decoded), newline=None).read()
        head = [line for line in text[:200_000].splitlines() if line.strip(",;\t ")][:50]

        def width(separator: str) -> int:
            widths = Counter(len(row) for row in csv.reader(head, delimiter=separator))
            return widths.most_common(1)[0][0]

        separator = next((own for own in "\t;|," if width(own) > 1), ",")
        rows = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        filled = [row for row in rows if sum(bool(cell.strip()) for cell in row) > 1]
        header, *body = itertools.dropwhile(
            lambda r: 2 * sum(map(bool, r)) <= width(separator), filled
        )
        if any(any(row[len(header) :]) for row in body):
            sys.exit("A row has more cells than the header has names.")
        body = [row[: len(header)] for row in body if row != header]
        table = pd.DataFrame(body, columns=header, dtype="string")
    table = table.rename(columns=lambda name: str(name).strip()).apply(lambda c: c.str.strip())
    is_index = table.columns.str.fullmatch(r"|Unnamed: 0(\.\d+)?|__index_level_\d+__")
    return table.loc[:, ~is_index].replace("", pd.NA)


def as_numbers(cells: pd.Series) -> pd.Series | None:
    """None if the column holds text. One that is mostly numbers, but not all, is refused."""
    given = cells.mask(cells.str.lower().isin(MISSING)).dropna()
    if given.str.fullmatch(r"-?([1-9]\d{0,2}(\.\d{3})+|\d+),(\d{1,2}|\d{4,})|-?0,\d+").any():
        given = given.str.replace(".", "").str.replace(",", ".")  # decimal commas
    numbers = pd.to_numeric(given, errors="coerce")
    odd = given[numbers.isna()].unique()
    if not len(odd):
        return numbers.astype(float).reindex(cells.index)
    if given.drop_duplicates().str.fullmatch(r"[-+$€£(]?[\d., ']*\d[\d., ']*[%)]?").mean() > 0.5:
        sys.exit(f"Column {cells.name!r} holds numbers, but also {odd[0]!r}. Mend it or --drop it.")
    return None


def as_codes(cells: pd.Series) -> tuple[np.ndarray, list[str]]:
    codes, names = pd.factorize(cells.str.normalize("NFKC").str.lower())
    return np.where(codes < 0, np.nan, codes), list(names)


def read_labels(cells: pd.Series, positive: str | None) -> tuple[np.ndarray, list[str]]:
    numbers = as_numbers(cells)
    if (cells if numbers is None else numbers).isna().any():
        sys.exit(f"The label {cells.name!r} is missing in some rows.")
    if TASK == "regression":
        if numbers is None:
            sys.exit(f"This script is for regression, but {cells.name!r} holds text.")
        return numbers.to_numpy(np.float32), []
    names = cells.str.lower() if numbers is None else numbers.map("{:.15g}".format)
    counts = names.value_counts().sort_index()
    classes = list(counts.index)
    if (len(classes) == 2) != (TASK == "binary") or len(classes) > 100:
        sys.exit(f"This script is for a {TASK} task, but {cells.name!r} has {len(classes)} values.")
    if TASK == "binary":
        usual = next((own for own in classes if own in ("1", "true", "yes")), counts.idxmin())
        if (chosen := (positive or usual).lower()) not in classes:
            sys.exit(f"The classes are {classes}, so {positive!r} cannot be the positive one.")
        classes.sort(key=lambda own: own == chosen)
    return names.map({name: code for code, name in enumerate(classes)}).to_numpy(int), classes


def split(strata: np.ndarray, times: pd.Series | None, seed: int) -> list[np.ndarray]:
    """Training, validation and test rows: 60 / 20 / 20 of each class, or by the last two times."""
    if times is not None:
        numbers = as_numbers(times)
        order = (
            pd.to_datetime(times, format="ISO8601", errors="coerce") if numbers is None else numbers
        )
        if order.isna().any() or order.nunique() < 3:
            sys.exit(f"{times.name!r} needs three or more numbers, or dates as YYYY-MM-DD.")
        from_last = order.rank(method="dense", ascending=False).to_numpy()
        return [np.flatnonzero(own) for own in (from_last > 2, from_last == 2, from_last == 1)]
    rng, pieces = np.random.default_rng(seed), []
    for stratum in np.unique(strata):
        rows = rng.permutation(np.flatnonzero(strata == stratum))
        pieces.append(np.split(rows, [round(0.6 * len(rows)), round(0.8 * len(rows))]))
    return [np.sort(np.concatenate(part)) for part in zip(*pieces, strict=True)]


def prepare(options: argparse.Namespace) -> tuple[list[Rows], dict[str, Any]]:
    """The three sets, and what a later prediction must know about their columns."""
    table = read_table(options.table)
    by_lower_case = {name.casefold(): name for name in table.columns}

    def column(name: str) -> str:
        if name not in table.columns and name.strip().casefold() not in by_lower_case:
            sys.exit(f"The table has no column {name!r}. It has {list(table.columns)}.")
        return name if name in table.columns else str(by_lower_case[name.strip().casefold()])

    labels, classes = read_labels(table.pop(column(options.label)), options.positive)
    times = table.pop(column(options.split_by)) if options.split_by else None
    dropped = {*map(column, options.drop), *(name for name in DROP if name in table.columns)}
    forced = set(map(column, options.category))
    features = {}
    columns: list[dict[str, Any]] = []
    for name in [name for name in table.columns if name not in dropped]:
        numbers = None if name in forced else as_numbers(table[name])
        values, categories = (
            as_codes(table[name]) if numbers is None else (numbers.to_numpy(), None)
        )
        features[f"x{len(columns)}"] = values.astype(np.float32)
        columns.append({"name": name, "categories": categories})
    print(f"{len(table):,} rows, {len(columns)} features. Left out: {sorted(dropped) or 'none'}.")
    frame, parts = pd.DataFrame(features), split(labels * bool(classes), times, options.seed)
    sets = [(frame.iloc[rows], labels[rows]) for rows in parts]
    return sets, {"columns": dict(zip(features, columns, strict=True)), "classes": classes}


def score(labels: np.ndarray, predictions: np.ndarray) -> float:
    scorer = {
        "log_loss": metrics.log_loss,
        "auc": metrics.roc_auc_score,
        "average_precision": metrics.average_precision_score,
        "rmse": metrics.root_mean_squared_error,
    }
    return float(scorer[METRIC](labels, predictions))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, help="CSV or Parquet")
    parser.add_argument("label")
    parser.add_argument("trials", type=int, nargs="?", default=100)
    parser.add_argument("--seconds", type=float, help="of CPU; the trial under way is finished")
    parser.add_argument("--drop", action="append", default=[], help="identifiers, and leaks")
    parser.add_argument("--category", action="append", default=[])
    parser.add_argument("--positive")
    parser.add_argument("--split-by", help="its last value tests, the one before validates")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not options.table.is_file() or not options.table.stat().st_size:
        sys.exit(f"There is no table in {str(options.table)!r}.")

    (train, validation, test), coding = prepare(options)
    categories = [x for x, own in coding["columns"].items() if own["categories"] is not None]
    fixed = FIXED | {"random_seed" if LIBRARY == "catboost" else "seed": options.seed}
    if len(train[1]) < 50_000:  # on a small table, threads cost more than they save
        fixed[
            {"lightgbm": "num_threads", "xgboost": "nthread", "catboost": "thread_count"}[LIBRARY]
        ] = 1
    if TASK == "multiclass" and LIBRARY != "catboost":
        fixed["num_class"] = len(coding["classes"])
    trainer = globals()[f"{LIBRARY}_trainer"](train, validation, categories, fixed)
    parameters, rounds = search(trainer, options.trials, options.seconds, options.seed)

    both = pd.concat([train[0], validation[0]]), np.concatenate([train[1], validation[1]])
    refit_rounds = round(rounds * (len(both[1]) / len(train[1])) ** REFIT_POWER)
    model, predictions = trainer.fit(parameters, refit_rounds, both, test[0])
    names = (f"model{f'-{n}' if n > 1 else ''}{trainer.suffix}" for n in itertools.count(1))
    path = next(Path(name) for name in names if not Path(name).exists())
    model.save_model(str(path))
    path.with_name(f"{path.name}.columns.json").write_text(json.dumps(coding, indent=1))
    print(f"Best parameters: {parameters}, at round {rounds}")
    print(f"Refitted with the validation rows for {refit_rounds} rounds, and saved as {path}")
    print(f"Test {METRIC.replace('_', ' ')}: {score(test[1], predictions)}")


if __name__ == "__main__":
    main()
