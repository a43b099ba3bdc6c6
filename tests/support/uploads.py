"""Small files for a visitor to upload, which differ in all that a setting could depend on."""

import tempfile
from functools import cache
from pathlib import Path

from core.network.export import run_csv
from core.network.run import run
from core.network.settings import Settings
from core.stopping import Rule

from .logs import EPOCHS, SCORE, TRAIN, VAL, csv
from .recordings import LADDER, THREE, write_by_hand

NO_LOG = b"just words"


@cache
def logs():
    texts = {
        "training.csv": csv({"epoch": EPOCHS, "loss": TRAIN}),
        "keras.csv": csv({"epoch": EPOCHS, "loss": TRAIN, "val_loss": VAL, "val_accuracy": SCORE}),
        "yolo.csv": csv({"epoch": EPOCHS, "metrics/mAP50-95(B)": SCORE, "val/box_loss": VAL}),
        "lesson.csv": run_csv(run(Settings(3, epochs=30)), Rule(7, 0.02, keep_best=False)),
    }
    return {name: text.encode() for name, text in texts.items()}


@cache
def recordings():
    kinds = {
        "binary.parquet": {},
        "rmse.parquet": {"task": "regression", "metric": "rmse", "library": "xgboost"},
    }
    with tempfile.TemporaryDirectory() as folder:
        return {
            name: write_by_hand(Path(folder, name), THREE, LADDER, **about).read_bytes()
            for name, about in kinds.items()
        }
