"""Seeded damage to good files of every kind that is read."""

import json
import tempfile
from pathlib import Path

import numpy as np
import optuna
from tensorboardX import SummaryWriter

from tests.core.test_logs import SHAPES
from tests.core.test_printed_logs import LOSSES, SCORES
from tests.support.logs import VAL

PIECES = [
    b"nan",
    b"inf",
    b"-1e999",
    b"\n",
    b"\n\n",
    b",",
    b";",
    b"\t",
    b'"',
    b"[",
    b"]",
    b"{",
    b"}",
    b"|",
    b"/0",
    b"null",
    b" ",
    b"val_loss",
    b"Epoch 0",
    b"9" * 30,
    b"\xff",
    b"\\ud800",
    b":",
    b"...",
    b"0",
    b"-",
    b"%",
]


def good_logs():
    texts = [text for text, *_ in [*SHAPES.values(), *LOSSES.values(), *SCORES.values()]]
    texts.append("".join(f"17000000000{n:02} {v} {n}\n" for n, v in enumerate(VAL)))
    outputs = [
        {"text": texts[-3]},
        {"data": {"text/html": "<table><tr><th>val_loss</th></tr></table>"}},
    ]
    texts.append(json.dumps({"cells": [{"outputs": outputs}]}))
    with tempfile.TemporaryDirectory() as folder:
        with SummaryWriter(folder) as writer:
            for step, value in enumerate(VAL):
                writer.add_scalar("val/loss", value, step)
        study = optuna.create_study(storage=f"sqlite:///{folder}/study.db")
        study.optimize(lambda trial: [trial.report(v, n) for n, v in enumerate(VAL)] and 0, 2)
        binary = [path.read_bytes() for path in sorted(Path(folder).iterdir())]
    return [text.encode() for text in texts] + binary * 4


def damaged(good, count, seed):
    rng = np.random.default_rng(seed)
    for _ in range(count):
        content = bytearray(good[rng.integers(len(good))])
        for _ in range(rng.integers(1, 5)):
            start = int(rng.integers(len(content) + 1))
            end = start + int(
                rng.choice([0, 1, 1, 5, 60, 10**6], p=[0.3, 0.2, 0.2, 0.15, 0.1, 0.05])
            )
            options = [
                b"",
                PIECES[rng.integers(len(PIECES))],
                content[start:end] * 2,
                rng.bytes(min(end - start, 8)),
            ]
            content[start:end] = options[rng.choice(4, p=[0.2, 0.5, 0.15, 0.15])]
        yield bytes(content)
