"""Generated tables. None of them is, or stands in for, a published data set."""

import numpy as np
import pandas as pd


def small_table(rows=900, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 3)).round(4)
    colour = rng.choice(["red", "green", "blue", "grey"], rows)
    signal = x[:, 0] + x[:, 1] * x[:, 2] + (colour == "red") + rng.logistic(size=rows) / 2
    return pd.DataFrame(
        {
            "size": x[:, 0],
            'odd "name": [1]': x[:, 1],
            "gaps": np.where(rng.random(rows) < 0.1, np.nan, x[:, 2]),
            "colour": colour,
            "month": rng.integers(0, 5, rows),
            "bought": np.where(signal > 1, "yes", "no"),
        }
    )


def fraud_shaped_table(rows, seed=0):
    """Random values in the shape of Bank Account Fraud: 32 columns, 5 of text, 1% positive."""
    rng = np.random.default_rng(seed)
    columns = {f"measure_{n}": rng.normal(size=rows) * 100 for n in range(9)}
    columns |= {f"count_{n}": rng.poisson(3 + 20 * n, rows) for n in range(16)}
    for name in "payment_type", "employment_status", "housing_status", "source", "device_os":
        columns[name] = pd.Categorical.from_codes(
            rng.integers(0, 5, rows), [f"A{c}" for c in "ABCDE"]
        )
    risk = columns["measure_0"] / 100 + rng.logistic(size=rows)
    return pd.DataFrame(
        {"fraud_bool": (risk > 5).astype(int), **columns, "month": rng.integers(0, 8, rows)}
    )
