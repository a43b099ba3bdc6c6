"""One printed line to its named numbers. Nothing here is particular to one framework."""

import re
from dataclasses import dataclass, field

import numpy as np

from .. import names
from ..frameworks import SIGNATURE_NAMES

_NUMBER = r"[-+]?+(?:(?:\d++(?:\.\d*+|,\d++(?![.,]\d))?+|\.\d++)(?:e[-+]?+\d++)?+|(?:nan|inf)\b)"
_TOKEN = re.compile(
    r"(?P<clock>\d{2,4}+[-/.]\d\d[-/.]\d++|\d++:\d\d(?::\d\d)?+(?:[.,]\d++)?+)"
    r"|(?P<glued>(?:epoch|step|iter|fold)(?=[-_]?\d))[-_]?"
    rf"|(?P<number>{_NUMBER})(?: *+(?:/|of ) *+(?P<total>{_NUMBER}))?+(?P<unit>[^\W\d_]++| ?%)?+"
    r"|(?P<word>[^\W\d](?:\w|[/.'-](?=[^\W\d])|-(?=\d++(?![.\d]))|@[\d.:]*\d|\(\w{1,5}\)(?=:))*+)"
    r"|(?P<assign>[:=：])|(?P<end>[,;|\t，]| - )",
    re.IGNORECASE,
)
_FILLERS = {"is", "was", "of", "the", "on", "set", "data", "dataset", "tensor", "array", "with"}
_FILLERS |= {"np.float32", "np.float64", "at", "for", "and", "a", "reached"}
_MODIFIERS = {"avg", "average", "mean", "total", "learning", "macro", "micro", "weighted", "batch"}
_MODIFIERS |= {"min", "max", "top", "running", "ema", "cv_agg's"}
# A line about the best so far, or about saving, repeats a check. It is none of its own.
_REPEATS = re.compile(
    r"\b(best|lowest|highest|improv\w*|sav(ed|ing)|decreased|increased|restor\w*|final|load\w*"
    r"|previous|resum\w*|stopping|stopped)\b"
)
_COUNTERS = {"epoch": "epoch", "ep": "epoch", "e": "epoch", "round": "round", "batch": "batch"}
_COUNTERS |= dict.fromkeys(
    ["step", "steps", "iter", "iters", "iteration", "it", "update", "updates"], "step"
)
_COUNTERS |= dict.fromkeys(["fold", "trial", "seed", "run"], "run")
_NO_COUNTER_AFTER = {"per", "from", "last"}  # "time per epoch" changes too, but counts nothing
_PROGRESS_BAR = re.compile(r"%\||it/s|s/it")
_WHOLE_BAR = re.compile(r"(\d{1,3})%\|[^\[\n]*+\[[^\]\n]*+\](?!.*%\|)")
_HEADING_WORDS = {
    "results",
    "result",
    "metrics",
    "mode",
    "in",
    "phase",
    "start",
    "starting",
    "info",
}
_HEADING_WORDS |= {"running", "model", "summary", "performance"}
_LONGEST = 2000

type Span = tuple[int, int]


@dataclass(frozen=True)
class Field:
    label: str
    value: Span
    wording: Span  # all that leads up to the value, such as "Model 2 loss: "
    divisor: Span | int = 1  # for "9500/10000" and "95%"


@dataclass
class Line:
    """Where the numbers stand, so that this serves for every line of the same shape."""

    fields: list[Field] = field(default_factory=list)
    counters: dict[str, Span] = field(default_factory=dict)  # epoch, step, round, batch, run
    counter_names: tuple[str, ...] = ()  # as they are spelt: "max_epoch" is not "Epoch"
    name_spans: list[Span] = field(default_factory=list)  # names with digits, such as valid_1
    is_progress_bar: bool = False
    says_saved: bool = False
    heads: str = ""  # "Validation:" says which set the next lines are about
    announces_a_repeat: bool = False  # "Best iteration is:" says that the next line is no check


@dataclass(frozen=True)
class PrintedValues:
    """One name's values, on all the lines of one shape."""

    line: Line
    line_metrics: tuple[str, ...]  # the names of all the metrics that those lines hold
    wording: Span
    rows: np.ndarray
    values: np.ndarray

    @property
    def is_per_batch(self) -> bool:
        """A line with both a training and a validation value is a check, even in mid-epoch."""
        roles = {names.role_of(label) for label in self.line_metrics}
        return "batch" in self.line.counters and len(roles) == 1


def read_line(text: str) -> Line:
    """
    >>> [field.label for field in read_line("Epoch 3/9 | val Loss: 0.5 Acc: 81% | best 0.4").fields]
    ['val Loss', 'val Acc']
    """
    text = text[:_LONGEST]
    line = _LineReader(text).line
    if not (bar := line.is_progress_bar and _WHOLE_BAR.search(text)):
        return line
    # A bar leaves its line open, so what is printed next lands behind it.
    behind = _LineReader(text, bar.end()).line
    if not any(names.is_metric_label(field.label) for field in behind.fields):
        return line
    if len(bar[1]) == 3 and not behind.counters:  # at 100%, the bar is of the epoch just checked
        behind.counters = {unit: at for unit, at in line.counters.items() if unit != "batch"}
        behind.counter_names = line.counter_names
    return behind


def _is_measured_in(name: str, unit: str) -> bool:
    """ "PSNR: 30.8dB" is a metric's value. "cost: 3s" is a time, and "tokens: 4M" a count."""
    is_time_or_count = re.fullmatch(
        r"(?i)[mnuµ]?s|secs?|seconds|m(in)?s?|h|it|[kbg]|[kmg]i?b", unit
    )
    return names.meaning_of(name).maximize is not None and not is_time_or_count


class _LineReader:
    def __init__(self, text: str, start: int = 0) -> None:
        self.line = Line(is_progress_bar=bool(_PROGRESS_BAR.search(text, start)))
        self.line.says_saved = bool(re.search(r"(?i)\bsav(ed|ing)\b", text))
        self._text, self._set, self._is_repeat = text, "", False
        self._words: list[str] = []
        self._assigned, self._clause = False, start
        for token in _TOKEN.finditer(text, start):
            self._take(token)
        if self.line.fields:
            return
        left = names.words(" ".join(self._words))
        self.line.announces_a_repeat = "best" in left and text.rstrip().endswith(":")
        without_logger = names.words(text.rstrip(" :").rpartition(":")[2])
        for said in left, without_logger or left:
            is_heading = set(said.split()) <= {*names.ROLES, *_HEADING_WORDS, *_FILLERS}
            if is_heading and names.is_held_out(said or self._set):
                self.line.heads = names.role_of(said or self._set)

    def _take(self, token: re.Match[str]) -> None:
        if word := token["word"] or token["glued"]:
            self._words.append(word)
            self._assigned = False
            if re.search(r"\d", word) and names.is_metric_label(word):
                self.line.name_spans.append(token.span())
        elif token["assign"]:
            self._assigned = True
        elif token["number"]:
            self._number(token)
            self._words, self._assigned = [], False
        elif not (token["end"] == "\t" and self._assigned):
            self._note_context()
            self._words, self._assigned, self._clause = [], False, token.end()

    def _note_context(self) -> None:
        """A word such as "val" or "best" that stands alone holds for the rest of the line."""
        self._is_repeat |= not self.line.fields and self._says_repeat()
        alone = [word for word in self._words if word.lower() in names.ROLES]
        self._set = alone[-1] if alone else self._set

    def _says_repeat(self) -> bool:
        return bool(_REPEATS.search(names.words(" ".join(self._words[-12:]))))

    def _number(self, token: re.Match[str]) -> None:
        words = [word for word in self._words[-12:] if word.lower() not in _FILLERS]
        is_repeat = self._says_repeat()
        if is_repeat or self._is_repeat:
            self._is_repeat |= not self.line.fields or bool(self._counter(words))
            return
        has_unit = token["unit"] and "%" not in token["unit"]
        if counter := self._counter(words) or self._bare_counter(token, words):
            self._note_context()
            if counter == "step" and token["total"] and names.is_held_out(self._set):
                counter = "batch"  # "Val step 3/20" goes through the set, and not through training
            if not has_unit and counter not in self.line.counters:
                self.line.counters[counter] = token.span("number")
                self.line.counter_names += (" ".join(words[-2:]),)
            self._clause = token.end()
        elif words and (not has_unit or _is_measured_in(words[-1], token["unit"])):
            self._metric(token, words)

    def _counter(self, words: list[str]) -> str | None:
        last = names.words(" ".join(words[-2:])).split()
        if not last or (len(last) > 1 and last[-2] in _NO_COUNTER_AFTER):
            return None
        if last[-1] == "epoch" and names.meaning_of(words[-1]).maximize is not None:
            return None  # Lightning's "loss_epoch"
        is_metric = last[-1] == "step" and names.meaning_of(words[-1]).maximize is not None
        return None if is_metric else _COUNTERS.get(last[-1])

    def _bare_counter(self, token: re.Match[str], words: list[str]) -> str | None:
        """Before a line's values: "[25]" and "25:" count rounds, and "40/40" batches."""
        if self.line.fields or not token["number"].isdigit():
            return None
        if words and names.meaning_of(words[-1]).maximize is not None:
            return None
        before, after = self._text[: token.start()], self._text[token.end() :]
        if token["total"]:
            return "batch"
        in_brackets = before.rstrip().endswith("[") and after.startswith("]")
        is_round = in_brackets or (not before.strip() and after.startswith(":"))
        return "round" if is_round and "epoch" not in self.line.counters else None

    def _metric(self, token: re.Match[str], words: list[str]) -> None:
        words = words[-4:]
        in_label = [word.lower() in _MODIFIERS or names.is_metric_label(word) for word in words]
        is_known = names.is_metric_label(words[-1]) or names.is_learning_rate(" ".join(words[-2:]))
        is_known |= words[-1] in SIGNATURE_NAMES
        is_percent = "%" in (token["unit"] or "")
        is_decimal = not token["number"].lstrip("+-").isdigit()
        if not (self._assigned and (is_known or is_decimal)) and not (
            is_known and (is_decimal or is_percent)
        ):
            self._note_context()
            return
        first = in_label.index(True) if any(in_label) else len(words) - 1
        label, previous_set = " ".join(words[first:]), self._set
        self._note_context()
        if self._set != previous_set and len(words[first:]) == 1:
            self._set = previous_set  # "test: 0.5" is a value, and heads nothing
        is_bare = names.meaning_of(label).role == "unlabelled"
        label = f"{self._set} {label}" if self._set and is_bare else label

        wording, self._clause = (self._clause, token.start()), token.end()
        if token["total"] and is_decimal:
            self._pair(label, token, wording)
        else:
            divisor = token.span("total") if token["total"] else 100 if is_percent else 1
            self.line.fields.append(Field(label, token.span("number"), wording, divisor))

    def _pair(self, label: str, token: re.Match[str], wording: Span) -> None:
        """ "train/val loss: 0.4/0.5" holds two values."""
        if (both := re.search(r"(\w+)/(\w+)", label)) and label.count("/") == 1:
            for word, group in zip(both.groups(), ("number", "total"), strict=True):
                self.line.fields.append(
                    Field(label.replace(both[0], word), token.span(group), wording)
                )
