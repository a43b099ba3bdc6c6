"""From a table to a model: `fit.py` searches within a time, refits, and gives a `model.py`."""
