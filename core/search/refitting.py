"""How many rounds a model needs when it is trained again on more rows."""


def refit_rounds(rounds: int, training_rows: int, refit_rows: int) -> int:
    """The best round count grows in step with the rows, as tests/benchmarks/refit.py measures.

    >>> refit_rounds(300, training_rows=600, refit_rows=800)
    400
    """
    return round(rounds * refit_rows / training_rows) if training_rows else rounds
