"""One small run. At patience 2 it keeps check 3 and stops at 5; its best is check 6."""

import pandas as pd

VAL = [0.9, 0.7, 0.5, 0.6, 0.55, 0.4, 0.45, 0.5, 0.52, 0.6, 0.61, 0.65]
TRAIN = [round(1 / (n + 1), 4) for n in range(12)]
SCORE = [round(1 - value, 2) for value in VAL]
EPOCHS = list(range(12))


def csv(columns, **options):
    return pd.DataFrame(columns).to_csv(**{"index": False} | options)


def keras_console(losses, planned, last_lines=""):
    epochs = [f"Epoch {n}/{planned}\nval_loss: {loss}\n" for n, loss in enumerate(losses, start=1)]
    return f"{''.join(epochs)}{last_lines}\n"
