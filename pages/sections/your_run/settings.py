"""The page's settings. None stands for what follows from the log."""

from core.logs.lines import LIBRARIES

from ...shell.address import choice, number, switch

MOST_PATIENCE = 10_000_000
PATIENCE = number("patience", None, 1, MOST_PATIENCE)
MIN_DELTA = number("min_delta", None, 0.0, 1e12)
WARM_UP = number("warm_up", 0, 0, MOST_PATIENCE)
KEEP = choice("keep", None, ["best", "last"])
BETTER = choice("better", None, ["lower", "higher"])
LIBRARY = choice("library", None, list(LIBRARIES))
ONE_RUN = switch("one_run")
# By its place in the list, so that no name from a log enters an address that may be shared.
CURVE = number("curve", None, 0, 10_000)
