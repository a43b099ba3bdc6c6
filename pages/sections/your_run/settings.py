"""The page's settings, which all belong to the log on show. Most follow from it until set."""

from core.logs.examples import EXAMPLES
from core.logs.lines import LIBRARIES
from core.logs.starting import KINDS

from ...shell.address import Choice, Number, Setting, Switch

_MOST_CHECKS = 10_000_000
BETTER = Choice("better", "Better is", ["lower", "higher"])
# By its place in the list, so that no name from a log enters an address that may be shared.
CURVE = Number("curve", "Curve to watch", (0, 10_000), owns=[BETTER])
PATIENCE = Number("patience", "Patience (checks)", (1, _MOST_CHECKS))
MIN_DELTA = Number("min_delta", "Least gain that counts (min_delta)", (0.0, 1e12))
WARM_UP = Number("warm_up", "Checks to ignore as warm-up", (0, _MOST_CHECKS), default=0)
KEEP = Choice("keep", "Weights to keep", ["best", "last"])
ONE_RUN = Switch("one_run", "Advise from this run alone")
LIBRARY = Choice("library", "Library", list(LIBRARIES))

_OF_A_LOG = [CURVE, PATIENCE, MIN_DELTA, WARM_UP, KEEP, ONE_RUN, LIBRARY]
START = Choice("start", "What will you train?", list(KINDS), default="network", owns=[LIBRARY])
NO_LOG = "Where to start"
EXAMPLE = Choice(
    "example",
    "No log at hand?",
    [NO_LOG, *EXAMPLES],
    default="Overfitting",
    owns=[*_OF_A_LOG, START],
)
UPLOADED_LOG = Setting("own", owns=[*_OF_A_LOG, EXAMPLE])
