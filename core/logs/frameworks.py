"""What only the framework that wrote a log can tell: what its names mean, and how its files lie."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np

from . import names, notes
from .names import MetricKind
from .pace import BOOSTERS
from .series import PRINTED, Series, by_run
from .shapes import improves_to_the_end, is_fitted_better, never_worsens

# Folders and files that hold a part of a run, and so are no run of their own.
PART_OF_A_RUN = re.compile(r"(?i)metrics|(.*_)?(train|learn|val|valid|validation|test|eval)\d*")
WHOLE_RUN_FILE = "catboost_training.json"  # its neighbours only repeat it
SIGNATURE_NAMES = {"v_num"}  # no metrics, but they tell who printed a line

# The first pattern that is found in any of a log's labels names its library.
_SIGNATURES = {
    "Ultralytics": r"^metrics/(mAP|accuracy_top|mIoU|pixel_acc|delta1)",
    "Transformers": r"^eval[_/](\w+_)?(runtime|samples_per_second)$",
    "CatBoost": r"^(learn(/.+)?|test\d*|Logloss|MultiClass|test-[A-Z].*-mean)$",
    "LightGBM": r"'s |^valid_\d+/|(binary|multi)_(logloss|error)"
    r"|[/ ]l[12](-mean)?$|^valid .*-mean$",
    "XGBoost": r"^validation_\d+[-/]|^(train|eval|test|val|valid)-[\w@]+(-mean)?$"
    r"|/m?logloss$|/aucpr$",
    "Keras": r"^epoch_loss$|^epoch/val_|_vs_iterations$",
    "scikit-learn": r"^Validation score$",
    "Lightning": r"^hp_metric$|^epoch$|^v_num$|loss_(step|epoch)$",
}
_SCORED_ON_VALIDATION = re.compile(  # mmengine's and Detectron's evaluators, and Ultralytics'
    r"(accuracy/top\d|coco/|pascal_voc/|(bbox|segm|keypoints)/AP|(sem_seg/)?m(IoU|Dice)$"
    r"|metrics\W(map|precision|recall|accuracy.top|miou|pixel.acc|delta1))",
    re.IGNORECASE,
)
_DETECTION_SCORE = re.compile(
    r"map\D*(50 95|0 5 0 95)|bbox (m ?)?ap$|^m ?iou$|^delta1$|^accuracy top1$"
)
_NUMBERED_SET = re.compile(r"(?i)^(?:valid(?:ation)?_\d+|test\d*)(?=$|[-/' ])")


def interpret(found: list[Series], path: str = "") -> list[Series]:
    """Give the series of one file their meaning and their library."""
    runs = by_run(found)
    return [series for run in runs.values() for series in _interpret_run(run, PurePosixPath(path))]


def _interpret_run(run: list[Series], path: PurePosixPath) -> list[Series]:
    library = _library(run, path)
    run = [replace(series, library=library, meaning=_meaning(series)) for series in run]
    run = _with_watched_curve(_settle_fold_means(run))
    if library in _CONVENTIONS:
        run = _CONVENTIONS[library](run, path)
    return _settle_numbered_sets(_settle_unlabelled(run, path), library)


def _library(run: list[Series], path: PurePosixPath) -> str | None:
    if stated := next((series.library for series in run if series.library), None):
        return stated
    if re.fullmatch(r"(learn|test\d*)_error.*", path.stem):
        return "CatBoost"
    labels = {series.label for series in run}
    is_printed = run[0].form == PRINTED
    if {"Training Loss", "Validation Loss"} <= labels and not is_printed:
        return "Transformers"
    for library, signature in _SIGNATURES.items():
        if any(re.search(signature, label[:300]) for label in labels):
            return library
    # Transformers calls its training loss plain "loss", and logs a "train_loss" only at the end.
    curves = {series.label for series in run if len(series.values) > 1}
    if any(re.fullmatch(r"eval_(\w+_)?loss", label[:300]) for label in labels):
        return None if "train_loss" in curves else "Transformers"
    if any(f"val_{label}" in labels for label in labels) and "train_loss" not in labels:
        return "Keras"
    # Lightning's CSV has both counters, and leaves a cell empty in most rows.
    sparse = len({series.rows[0] for series in run if series.rows is not None}) > 1
    return (
        "Lightning"
        if sparse and not is_printed and list(run[0].positions) == ["epoch", "step"]
        else None
    )


def _meaning(series: Series) -> names.Meaning:
    meaning = names.meaning_of(series.label)
    if meaning.role == "unlabelled" and _SCORED_ON_VALIDATION.match(series.label):
        meaning = replace(meaning, role="validation", maximize=True)
    if _DETECTION_SCORE.search(meaning.metric):
        meaning = replace(meaning, kind=MetricKind.DETECTION_SCORE)
    if series.stopped_on:
        meaning = replace(meaning, role="validation", library_stops_on_it=True)
    return meaning if series.maximize is None else replace(meaning, maximize=series.maximize)


def _settle_fold_means(run: list[Series]) -> list[Series]:
    """A booster's `cv` gives means over the folds, and may call the held-out ones "test"."""
    if run[0].library in BOOSTERS and any(series.label.endswith("-mean") for series in run):
        run = [replace(series, stated=replace(series.stated, folds="their mean")) for series in run]
    if run[0].stated.folds != "their mean":
        return run
    return [
        series.meant(role="validation") if series.meaning.role == "test" else series
        for series in run
    ]


def _with_watched_curve(run: list[Series]) -> list[Series]:
    """The curve that the log says its early stopping watched."""
    stated = run[0].stated
    if not (stated.watched and stated.patience):
        return run
    name = f" {names.words(stated.watched)}"
    return [
        series.meant(library_stops_on_it=True)
        if f" {names.words(series.label)}".endswith(name)
        else series
        for series in run
    ]


def _catboost(run: list[Series], path: PurePosixPath) -> list[Series]:
    """Its "test" sets are for validation. It stops on the first metric of the last one."""
    file_is_about = path.parent.name if "tfevents" in path.name else path.stem
    if re.fullmatch(r"test\d*(_error.*)?", file_is_about):
        last_set = [series for series in run if not re.search(r":\d+$", series.label)]
        return [
            series.meant(
                role="validation",
                library_stops_on_it=series in last_set[:1],
                is_secondary=series not in last_set,
            )
            for series in run
        ]
    tests = [series for series in run if series.meaning.role == "test"]
    if tests and not any(series.stopped_on for series in run):
        run = [
            series.meant(library_stops_on_it=True) if series is tests[-1] else series
            for series in run
        ]
    return [
        series.meant(role="validation") if series.meaning.role == "test" else series
        for series in run
    ]


def _keras(run: list[Series], path: PurePosixPath) -> list[Series]:
    """TensorBoard gets a file per set, with the same tags. Only validation's has "evaluation"."""
    if not any(series.label.startswith("epoch_") for series in run):
        return run
    is_validation = path.parent.name == "validation" or any(
        "_vs_iter" in series.label for series in run
    )
    prefix = "val_" if is_validation else ""
    by_epoch = [series for series in run if series.label.startswith("epoch_")]
    renamed = [
        replace(series, label=prefix + series.label.removeprefix("epoch_")) for series in by_epoch
    ]
    return [replace(series, meaning=_meaning(series)) for series in renamed]


def _scikit_learn(run: list[Series], path: PurePosixPath) -> list[Series]:
    """Its scores are always higher for better."""
    return [
        series.meant(maximize=True) if series.label == "Validation score" else series
        for series in run
    ]


def _transformers(run: list[Series], path: PurePosixPath) -> list[Series]:
    """In its printed table, the scores beside the two losses are for the validation set."""
    if not any(series.label == "Validation Loss" for series in run):
        return run
    return [
        series.meant(role="validation") if series.meaning.role == "unlabelled" else series
        for series in run
    ]


def _ultralytics(run: list[Series], path: PurePosixPath) -> list[Series]:
    """It stops on its fitness: mAP50-95, summed over boxes and masks or poses; mean top-1 and 5."""
    overall = [series for series in run if re.fullmatch(r"metrics/mAP50-95\([BMP]\)", series.label)]
    tops = [series for series in run if re.fullmatch(r"metrics/accuracy_top[15]", series.label)]
    match overall or tops:
        case [first, second] if len(first.values) == len(second.values):
            values = (first.values + second.values) / (1 if overall else 2)
            fitness = replace(first, label="fitness", values=values, problem=second.problem)
            fitness = fitness.meant(metric="fitness", library_stops_on_it=True)
            note = notes.fitness("sum" if overall else "mean", first.label, second.label)
            return [fitness.noting(note), *run]
    return run


def is_fitness(series: Series) -> bool:
    """Whether Ultralytics' own early stopping watches this curve."""
    meaning = series.meaning
    is_main_score = meaning.library_stops_on_it or meaning.kind is MetricKind.DETECTION_SCORE
    return series.library == "Ultralytics" and is_main_score


def checks_without_fitness(series: Series) -> int:
    """Ultralytics counts no patience until its fitness has risen above 0."""
    if not is_fitness(series):
        return 0
    zeros = int(np.argmax(np.append(series.values, 1) != 0))
    return min(zeros, len(series.values) - 1)


_CONVENTIONS: dict[str, Callable[[list[Series], PurePosixPath], list[Series]]] = {
    "CatBoost": _catboost,
    "Keras": _keras,
    "scikit-learn": _scikit_learn,
    "Transformers": _transformers,
    "Ultralytics": _ultralytics,
}


def _role_of_file(path: PurePosixPath) -> names.Role:
    """What "learn_error", "run-validation-tag-epoch_loss" or a folder "val" says of a file."""
    run, _, tag = path.stem.rpartition("tag-")
    # In "training_log" or "metrics", the word is about the whole run, not about a set of data.
    is_set = names.words(tag) in ("train", "val", "valid", "validation")
    if is_set or (
        names.meaning_of(tag).maximize is not None and names.role_of(tag) != "unlabelled"
    ):
        return names.role_of(tag)
    is_events = "tfevents" in path.name and PART_OF_A_RUN.fullmatch(path.parent.name)
    return names.role_of(path.parent.name if is_events else f"{run} {tag}" if run else "")


def _settle_unlabelled(run: list[Series], path: PurePosixPath) -> list[Series]:
    """Give a role to series that name none, from their neighbours or from the file's name."""
    unlabelled = [series for series in run if series.meaning.role == "unlabelled"]
    losses = [
        series
        for series in unlabelled
        if series.meaning.maximize is False and series.meaning.is_main_loss
    ]
    role = (
        _role_of_file(path)
        if path.stem not in ("train", "training") or len(run) < 3
        else "unlabelled"
    )
    has_held_out = any(series.meaning.role in ("validation", "test") for series in run)
    # Keras and Transformers call the training loss plain "loss", and give its other metrics no set.
    if has_held_out or (losses and role == "unlabelled"):
        role = "training"
    densest = max((len(series.values) for series in run if series.meaning.is_main_loss), default=0)
    by_file = names.meaning_of(path.stem.rpartition("tag-")[2])

    def settled(series: Series) -> Series:
        if series.meaning.role != "unlabelled":
            return series
        if series.meaning.maximize and not has_held_out and 3 * len(series.values) < 2 * densest:
            return series.meant(role="validation").noting(notes.logged_less_often(series.label))
        if names.is_nameless(series.label):
            return series.meant(role=role, maximize=by_file.maximize)
        return series.meant(role=role)

    return [settled(series) for series in run]


def _settle_numbered_sets(run: list[Series], library: str | None) -> list[Series]:
    """The boosting libraries number their sets, and one of them is often the training set."""
    sets: dict[str, list[Series]] = defaultdict(list)
    for series in run:
        if (numbered := _NUMBERED_SET.match(series.label)) and series.meaning.role == "validation":
            sets[numbered[0]].append(series)
    if not sets or any(series.problem for series in run):
        return run
    first_curves = {name: curves[0] for name, curves in sets.items()}
    has_training = any(series.meaning.role == "training" for series in run)
    fitted = None if has_training and library != "CatBoost" else _training_set(first_curves)
    note = None
    if fitted:
        note = notes.taken_for_training(fitted)
    elif len(sets) == 1 and library == "XGBoost" and never_worsens(*first_curves.values()):
        note = notes.MAY_BE_TRAINING
    one_is_held_out = len(sets) - bool(fitted) == 1

    def settled(series: Series) -> Series:
        name = next((name for name, curves in sets.items() if series in curves), None)
        if name is None:
            return series
        metric = names.words(series.label.removeprefix(name))
        if name == fitted:
            return series.meant(role="training", metric=metric)
        held_out = series.meant(metric=metric) if one_is_held_out else series
        return held_out.noting(note) if note else held_out

    return [settled(series) for series in run]


def _training_set(sets: dict[str, Series]) -> str | None:
    """The first set, if it is fitted better than the rest. A later one must stand out by more."""
    for place, (name, series) in enumerate(sets.items()):
        others = [other for other in sets.values() if other is not series]
        is_plausible = place == 0 or not any(map(improves_to_the_end, others))
        if others and is_plausible and all(is_fitted_better(series, other) for other in others):
            return name
    return None
