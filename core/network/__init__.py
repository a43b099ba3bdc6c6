"""A small network on noisy digits. Start reading at `training.py`."""
