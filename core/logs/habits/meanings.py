"""Who wrote a log, and so what its series are."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath

from .. import names
from ..series import PRINTED, Series
from .layout import PART_OF_A_RUN
from .numbered_sets import settle_numbered_sets

# The first pattern that is found in any of a log's labels names its library.
_SIGNATURES = {
    "Ultralytics": r"^metrics/(mAP|accuracy_top|mIoU|pixel_acc|delta1)",
    "Transformers": r"^eval[_/](\w+_)?(runtime|samples_per_second)$|^eval_(\w+_)?loss$",
    "CatBoost": r"^(learn(/.+)?|test\d*|Logloss|MultiClass)$",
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


def interpret(found: list[Series], path: str = "") -> list[Series]:
    """Give the series of one file their meaning and their library."""
    runs: dict[str, list[Series]] = defaultdict(list)
    for series in found:
        runs[series.run].append(series)
    return [series for run in runs.values() for series in _interpret_run(run, PurePosixPath(path))]


def _interpret_run(run: list[Series], path: PurePosixPath) -> list[Series]:
    library = _library(run, path)
    run = [replace(own, library=library, meaning=_meaning(own)) for own in run]
    habit = _OWN_HABITS.get(library or "")
    run = _settle_unlabelled(habit(run, path) if habit else run, path)
    return settle_numbered_sets(run, library)


def _library(run: list[Series], path: PurePosixPath) -> str | None:
    if stated := next((own.library for own in run if own.library), None):
        return stated
    if re.fullmatch(r"(learn|test\d*)_error.*", path.stem):
        return "CatBoost"
    labels = {own.label for own in run}
    is_printed = run[0].form == PRINTED
    if {"Training Loss", "Validation Loss"} <= labels and not is_printed:
        return "Transformers"
    for library, signature in _SIGNATURES.items():
        if any(re.search(signature, label[:300]) for label in labels):
            return library
    if any(f"val_{label}" in labels for label in labels) and "train_loss" not in labels:
        return "Keras"
    # Lightning's CSV has both counters, and leaves a cell empty in most rows.
    sparse = len({own.rows[0] for own in run if own.rows is not None}) > 1
    return (
        "Lightning"
        if sparse and not is_printed and list(run[0].positions) == ["epoch", "step"]
        else None
    )


def _meaning(series: Series) -> names.Meaning:
    meaning = names.meaning_of(series.label)
    if meaning.role == "unlabelled" and _SCORED_ON_VALIDATION.match(series.label):
        meaning = replace(meaning, role="validation", maximize=True)
    if _DETECTION_SCORE.search(meaning.metric):  # it says more than one part of a detector's loss
        meaning = replace(meaning, rank=1)
    if series.stopped_on:
        meaning = replace(meaning, role="validation", rank=-1)
    return meaning if series.maximize is None else replace(meaning, maximize=series.maximize)


def _catboost(run: list[Series], path: PurePosixPath) -> list[Series]:
    """Its "test" sets are for validation. It stops on the first metric of the last one."""
    if re.fullmatch(
        r"test\d*(_error.*)?", path.parent.name if "tfevents" in path.name else path.stem
    ):
        last_set = [own for own in run if not re.search(r":\d+$", own.label)]
        ranks = {id(own): -1 if own is last_set[0] else own.meaning.rank for own in last_set}
        return [own.meant(role="validation", rank=ranks.get(id(own), 8)) for own in run]
    tests = [own for own in run if own.meaning.role == "test"]
    if tests and not any(own.stopped_on for own in run):
        run = [own.meant(rank=-1) if own is tests[-1] else own for own in run]
    return [own.meant(role="validation") if own.meaning.role == "test" else own for own in run]


def _keras(run: list[Series], path: PurePosixPath) -> list[Series]:
    """TensorBoard gets a file per set, with the same tags. Only validation's has "evaluation"."""
    if not any(own.label.startswith("epoch_") for own in run):
        return run
    is_validation = path.parent.name == "validation" or any("_vs_iter" in own.label for own in run)
    prefix = "val_" if is_validation else ""
    by_epoch = [own for own in run if own.label.startswith("epoch_")]
    renamed = [replace(own, label=prefix + own.label.removeprefix("epoch_")) for own in by_epoch]
    return [replace(own, meaning=_meaning(own)) for own in renamed]


def _transformers(run: list[Series], path: PurePosixPath) -> list[Series]:
    """In its printed table, the scores beside the two losses are for the validation set."""
    if not any(own.label == "Validation Loss" for own in run):
        return run
    return [s.meant(role="validation") if s.meaning.role == "unlabelled" else s for s in run]


def _ultralytics(run: list[Series], path: PurePosixPath) -> list[Series]:
    """It stops on its fitness: mAP50-95, summed over boxes and masks or poses; mean top-1 and 5."""
    overall = [s for s in run if re.fullmatch(r"metrics/mAP50-95\([BMP]\)", s.label)]
    tops = [s for s in run if re.fullmatch(r"metrics/accuracy_top[15]", s.label)]
    parts = overall or tops
    if len(parts) != 2 or len(parts[0].values) != len(parts[1].values):
        return run
    values = (parts[0].values + parts[1].values) / (1 if overall else 2)
    how = f"{'the sum' if overall else 'the mean'} of {parts[0].label} and {parts[1].label}"
    fitness = replace(parts[0], label="fitness", values=values, problem=parts[1].problem)
    fitness = fitness.meant(metric="fitness", rank=-1)
    return [fitness.noting(f"Ultralytics stops on its fitness, here {how}."), *run]


_OWN_HABITS: dict[str, Callable[[list[Series], PurePosixPath], list[Series]]] = {
    "CatBoost": _catboost,
    "Keras": _keras,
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
    unlabelled = [own for own in run if own.meaning.role == "unlabelled"]
    losses = [own for own in unlabelled if own.meaning.maximize is False and own.meaning.rank == 0]
    role = (
        _role_of_file(path)
        if path.stem not in ("train", "training") or len(run) < 3
        else "unlabelled"
    )
    has_held_out = any(own.meaning.role in ("validation", "test") for own in run)
    # Keras and Transformers call the training loss plain "loss", and leave its companions bare.
    if has_held_out or (losses and role == "unlabelled"):
        role = "training"
    densest = max((len(own.values) for own in run if own.meaning.rank == 0), default=0)
    by_file = names.meaning_of(path.stem.rpartition("tag-")[2])

    def settled(series: Series) -> Series:
        if series.meaning.role != "unlabelled":
            return series
        if series.meaning.maximize and not has_held_out and 3 * len(series.values) < 2 * densest:
            note = (
                f"{series.label} is logged less often than the loss, so it is taken for validation."
            )
            return series.meant(role="validation").noting(note)
        if names.is_nameless(series.label):
            return series.meant(role=role, maximize=by_file.maximize)
        return series.meant(role=role)

    return [settled(series) for series in run]
