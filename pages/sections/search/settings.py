"""The search page's settings. Those without a default follow from the recording."""

from core.search.libraries import LIBRARIES
from core.search.metrics import TASKS
from core.search.primer import LEARNING_RATES
from core.search.recording import shipped_recordings
from core.search.replay.strategies import ARTICLE_PATIENCE, PRUNING
from core.search.wording.names import METRIC_NAMES

from ...shell.address import Choice, Number, Setting

# The page's own: they say how to search, whatever the table.
PATIENCE = Number("patience", "Patience (rounds)", (1, 100_000), default=ARTICLE_PATIENCE)
PRUNE = Choice("pruning", "Prune trials that trail", ["off", *PRUNING], default="off")

# Each step asks one question. Its details open beneath it.
STEPS = {
    "Primer": [],
    "Same trials": ["Enough patience"],
    "All recordings": ["As a table", "For the same CPU"],
    "Same CPU": ["One trial", "How sure?", "Every patience", "Use it"],
}
TAB = Choice("tab", options=[tab for step, details in STEPS.items() for tab in [step, *details]])

PRIMER_RATE = Choice("learning_rate", "Learning rate", LEARNING_RATES, default=0.1)
PRIMER_PATIENCE = Number("primer_patience", "Patience (trees to wait)", (1, 50), default=10)

BUDGET = Number("budget", "CPU for each search", (1e-3, 1e8))
TREES = Number("trees", "Most trees for tuning", (1, 10**8))
TRIALS = Number("trials", "Most trials in a search", (1, 10**6))
SCORE = Choice("score", "Score to draw", ["validation", *METRIC_NAMES.values()])
TRIAL = Number("trial", "Trial", (1, 10**6))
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
