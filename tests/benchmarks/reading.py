"""Bytes to advice: ordinary logs at two sizes, and awkward text, where time must be linear."""

import json
from contextlib import suppress

import numpy as np
import pandas as pd

from core import advise
from core.errors import InputError
from core.logs.reading import parse_log, parse_logs

from .measuring import seconds

LIMIT = 20 * 2**20
_rng = np.random.default_rng(0)


def filled(size, each):
    """Whole pieces, numbered from 1, up to this many bytes."""
    pieces, used = [], 0
    while (used := used + len(piece := each(len(pieces) + 1).encode())) <= size:
        pieces.append(piece)
    return b"".join(pieces)


def value():
    return _rng.random()


def keras_epoch(epoch):
    bars = (
        f"\x1b[1m{step:3}/200\x1b[0m {'━' * (step // 10):20} {200 - step}s 9ms/step - accuracy: "
        f"{value():.4f} - loss: {value():.4f}"
        for step in range(1, 201)
    )
    return f"Epoch {epoch}/9999\n" + ("\b" * 40 + "\r").join(bars) + f" - val_loss: {value():.4f}\n"


def transformers_line(step):
    record = {
        "loss" if step % 9 else "eval_loss": value(),
        "grad_norm": value(),
        "epoch": step / 100,
    }
    return f"{record}\n"


def loop_line(step):
    said = f"batch {step % 50}/50 loss={value():.4f}" if step % 50 else f"Val Loss: {value():.4f}"
    return f"2025-01-01 10:00:00,123 INFO Epoch {step // 50} {said}\n"


def table(size, **options):
    rows = size // 22
    return (
        pd.DataFrame({"step": np.arange(rows), "val_loss": _rng.random(rows).round(9)})
        .to_csv(index=False, **options)
        .encode()
    )


ORDINARY = {
    "Keras, with progress bars": lambda size: filled(size, keras_epoch),
    "XGBoost": lambda size: filled(
        size,
        lambda n: f"[{n}]\tvalidation_0-rmse:{1 / n:.5f}\tvalidation_1-rmse:{1 + value():.5f}\n",
    ),
    "Transformers": lambda size: filled(size, transformers_line),
    "own loop": lambda size: filled(size, loop_line),
    "CSV": table,
    "decimal commas": lambda size: table(size, sep=";", decimal=","),
    "savetxt": lambda size: (
        b"# step val_loss\n" + filled(size - 20, lambda n: f"{n:.18e} {value():.18e}\n")
    ),
    "JSON Lines": lambda size: filled(
        size, lambda n: json.dumps({"step": n, "val_loss": value()}) + "\n"
    ),
    "a printed list": lambda size: (
        b"{'val_loss': [" + filled(size - 20, lambda _: f"{value()}, ") + b"]}"
    ),
}
AWKWARD = {
    "one long word": b"a",
    "one long number": b"1",
    "spaces": b" ",
    "brackets": b"[1, ",
    "quotes": b"'a",
    "empty lines": b"\n",
    "names on one line": b"val_loss: 0.5 ",
    "pipes": b"| a ",
    "rows of pipes": b"|1|2|\n",
    "tiny lines": b"1\n",
    "commas": b"1,\n",
    "pairs": b"1 2\n",
    "tiny tables": b"a b\n1 2\n3 4\n",
    "tiny lists": b"a=[1,2]\n",
    "tiny objects": b'{"a":1}\n',
    "headings": b"Validation:\nloss: 1.0\n",
}


def advice_on(content):
    advice = advise(parse_log(content))
    assert advice.series.meaning.role == "validation" and advice.checks > 50 and repr(advice)


def advice_or_refusal(content):
    with suppress(InputError):
        repr(advise(parse_log(content)))


def report(name, answer, small, large):
    print(
        f"{name}: {seconds(lambda: answer(small)):.2f} s for 2 MB, "
        f"{seconds(lambda: answer(large)):.2f} s for 20 MB",
        flush=True,
    )


def advice_across(files):
    assert len(advise(parse_logs(files)).runs) == len(files)


if __name__ == "__main__":
    advice_on(table(10_000))
    for name, make in ORDINARY.items():
        report(name, advice_on, make(LIMIT // 10), make(LIMIT))
    for name, piece in AWKWARD.items():
        small, large = (piece * (size // len(piece)) for size in (LIMIT // 10, LIMIT))
        report(name, advice_or_refusal, small, large)
    tiny = [(f"{n}.csv", table(1000)) for n in range(200)]
    print(f"200 tiny files: {seconds(lambda: advice_across(tiny)):.2f} s")
