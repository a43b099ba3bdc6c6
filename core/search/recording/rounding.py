"""Digits that no result depends on are zeroed, which makes a recording less than half the size."""

from typing import Any

import numpy as np

from ...stopping import History, Rule

VALIDATION_BITS, TEST_BITS, TIME_BITS = 18, 15, 5  # five digits, four and a half, and 2%
TIMES = "train_microseconds", "monitor_microseconds"


def _rounded(values: np.ndarray, bits: int, how: np.ufunc = np.rint) -> np.ndarray:
    fraction, exponent = np.frexp(values)
    return np.asarray(np.ldexp(how(np.ldexp(fraction, bits)), exponent - bits))


def rounded_validation(values: np.ndarray, maximize: bool) -> np.ndarray:
    """Rounded towards worse, so no round becomes an improvement. One that would stop being an
    improvement stays exact, as does the best. So every patience stops and keeps as before."""
    rule = Rule(maximize=maximize)
    rounded = rule.as_loss(_rounded(rule.as_loss(values), VALIDATION_BITS, np.ceil))
    improving = History(values, rule).improvements - 1
    exact = np.append(improving[1:][np.diff(rounded[improving]) == 0], improving[-1:])
    rounded[exact] = values[exact]
    return np.asarray(rounded)


def compact(row: dict[str, Any], maximize: bool) -> dict[str, Any]:
    """One curve's row of the recording."""
    return row | {
        "validation": rounded_validation(np.array(row["validation"]), maximize),
        "test": list(_rounded(np.array(row["test"], np.float32), TEST_BITS)),
        **{
            name: _rounded(np.array(row[name], float), TIME_BITS).astype(np.uint32)
            for name in TIMES
        },
    }
