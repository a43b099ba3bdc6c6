"""The search page's settings. Those without a default follow from the recording."""

from core.search.libraries import LIBRARIES
from core.search.metrics import TASKS
from core.search.recording import shipped_recordings
from core.search.replay.strategies import ARTICLE_PATIENCE, PRUNING

from ...shell.address import Choice, Number, Setting

# The page's own: they say how to search, whatever the table.
PATIENCE = Number("patience", "Patience (rounds)", (1, 100_000), default=ARTICLE_PATIENCE)
PRUNE = Choice("pruning", "Prune trials that trail", ["off", *PRUNING], default="off")
_TABS = ["One trial", "How sure?", "Every patience", "All recordings", "Use it"]
TAB = Choice("tab", options=_TABS, default="One trial")

BUDGET = Number("budget", "CPU for each search", (1e-3, 1e8))
TREES = Number("trees", "Most trees for tuning", (1, 10**8))
TRIALS = Number("trials", "Most trials in a search", (1, 10**6))
SCORE = Setting("score", "Score to draw")
TRIAL = Number("trial", "Trial, in the order drawn", (1, 10**6))
LIBRARY = Choice("library", "Library", list(LIBRARIES))
TASK = Choice("task", "Task", list(TASKS))
_OF_A_RECORDING = [BUDGET, TREES, TRIALS, SCORE, TRIAL, LIBRARY, TASK]

RECORDING = Choice(
    "recording",
    "Recording",
    list(shipped_recordings()),
    default="bank-marketing-lightgbm",
    owns=_OF_A_RECORDING,
)
UPLOADED_RECORDING = Setting("own", owns=_OF_A_RECORDING)
