"""How frameworks lay out their folders and their console output."""

import re

# Folders and files that hold a part of a run, and so are no run of their own.
PART_OF_A_RUN = re.compile(r"(?i)metrics|(.*_)?(train|learn|val|valid|validation|test|eval)\d*")
TELLING_NAMES = {"v_num"}  # no metrics, but they tell who printed a line
WHOLE_RUN_FILE = "catboost_training.json"  # its neighbours only repeat it


def _detection_scores(*kinds: str) -> list[str]:
    return [
        f"{name}({kind})" for kind in kinds for name in ("precision", "recall", "mAP50", "mAP50-95")
    ]


ULTRALYTICS_CONSOLE_COLUMNS = {  # by what the header of its validation table holds
    "Mask(": _detection_scores("B", "M"),
    "Pose(": _detection_scores("B", "P"),
    "mAP50-95": _detection_scores("B"),
    "mAP@.5:.95": ["precision", "recall", "mAP_0.5", "mAP_0.5:0.95"],
    "top5_acc": ["accuracy_top1", "accuracy_top5"],
}
