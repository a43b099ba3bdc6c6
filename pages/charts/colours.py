"""Okabe and Ito's hues, shaded to show on both themes. Each means the same on every page."""

TRAINING = "#bd7d00"  # the training set, and so its wrong labels
VALIDATION = "#2b83cf"
TEST = "#c2609b"
KEPT = "#009670"  # what early stopping gives you
STOP = "#dd5a12"
NO_STOPPING = "#7f8890"  # training to the end, or to a drawn tree count
SCOUTING = "#8f6fe6"
INK = "currentColor"
PAPER = "light-dark(#ffffff, #11171b)"  # the backgrounds in .streamlit/config.toml
