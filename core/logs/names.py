"""What the words in a name say about its numbers, whoever wrote it. `frameworks` has the rest."""

import re
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import lru_cache
from typing import Literal

type Role = Literal["validation", "test", "unlabelled", "training", "bookkeeping"]

_ROLE_WORDS: dict[Role, str] = {
    "validation": "val vali valid validation validate validating eval evaluation evaluate "
    "evaluating dev holdout oof cv validación validacion validação 验证 验证集",
    "test": "test testing tst 测试 测试集",
    "training": "train training learn trn tr entrenamiento treino treinamento 训练 训练集",
}
ROLES = {word: role for role, spellings in _ROLE_WORDS.items() for word in spellings.split()}
_BOOKKEEPING = re.compile(
    r"\b(lr|learning rate|runtime|time|timestamp|seconds?|sec|ms|elapsed|duration|grad|eta|gpu"
    r"|flos|memory|mem|tokens|momentum|size|count|support|examples|samples|remaining|passed"
    r"|v num|batches|images|patience|counter)\b"
)
_DERIVED = re.compile(
    r"\b(best|std|stdv|lowest|highest|scale|scaler)\b|\b(min|max) (loss|acc|auc|f1|m?iou|dice)"
)
_LOSS = re.compile(
    r"loss|entropy|损失|\b(nll|ce|bce|deviance|xent|neg(ative)? ?log ?lik\w*|multi ?class)\b"
)
_TOTAL_LOSS = re.compile(r"((total|mean|avg|average|epoch|batch) )?loss( (epoch|step|total|mean))?")
_ERROR = re.compile(
    r"\b(r?mse|r?msle|s?mape|mae|l1|l2|m?error|err|perplexity|ppl|wer|cer|fid|huber|quantile"
    r"|poisson|brier|bpc|bpb|lpips|cost|nloglik|eer|hd95|tweedie|rmspe)\b"
)
_SCORE = re.compile(
    r"准确率|\b(acc\d?|[am]acc|accuracy|accu|auc|auroc|aucpr|auprc|prauc|ap\d*|f1\w*|fbeta|fscore|map\d*"
    r"|precision|prec\d?|recall|r2|m?iou|m?dice|dsc|bleu\d?|sacrebleu|rouge\w*|meteor|n?dcg|mrr|psnr"
    r"|ssim|top\d|kappa|mcc|correlation|pearson\w*|spearman\w*|exact match|reward|fitness|jaccard"
    r"|gini|pfound|likelihood|cider)\b"
)
_PARTIAL_SCORE = re.compile(r"precision|recall|(top|acc|prec) ?5")
# scikit-learn's scorers negate a loss. "neg log likelihood" is itself a loss.
_NEGATED = re.compile(r"\bneg (mean|root|median|max|log ?loss|brier|r?mse|mae)\b")
_POSITION = re.compile(
    r"((trainer|train|global|current|boosting|num|n) )*"
    r"(?P<unit>epoch|step|iter|iteration|round|batch|update|tree|check)s?"
    r"( (num|number|no|idx|index))?"
)
_RUN = re.compile(
    r"(run|trial|experiment|model|config)( (id|uuid|name|number))?|name|seed|fold|version"
)
_ROW_OF_A_RUN = re.compile(r"number|id|state|status|params? .+|params|config .+|rank test .+")
_HYPERPARAMETER = re.compile(
    r"batch size|dropout|weight decay|optimi[sz]er|max depth|num leaves|n estimators|hidden.*"
    r"|(n |num )?layers"
)


class MetricKind(IntEnum):
    """In the order in which people prefer to stop on them."""

    TOTAL_LOSS = auto()
    DETECTION_SCORE = auto()  # a detector's main score, which says more than a part of its loss
    OTHER_LOSS = auto()
    ERROR = auto()
    SCORE = auto()
    PARTIAL_SCORE = auto()  # such as precision or recall alone
    UNKNOWN = auto()


@dataclass(frozen=True)
class Meaning:
    role: Role = "unlabelled"
    metric: str = ""  # the name without its run and role, as lower-case words
    kind: MetricKind = MetricKind.UNKNOWN
    maximize: bool | None = None  # None: the name does not tell
    library_stops_on_it: bool = False
    is_secondary: bool = False  # of a single batch, or of a set that the library does not watch

    @property
    def preference(self) -> tuple[bool, bool, MetricKind]:
        """A sort key. Among series of one role, the usual one to stop on comes first."""
        return not self.library_stops_on_it, self.is_secondary, self.kind

    @property
    def is_main_loss(self) -> bool:
        return self.kind is MetricKind.TOTAL_LOSS and not self.is_secondary

    @property
    def is_recognised(self) -> bool:
        return self.role != "unlabelled" or self.kind is not MetricKind.UNKNOWN


@lru_cache(maxsize=4096)
def _words(name: str) -> str:
    spaced = re.sub(
        r"(?<=[a-z]{2})(?=[A-Z])|(?<=[集证试练])(?=[损准])", " ", name
    )  # valLoss, not mAP
    joined = re.sub(r"\b(val|valid|train|test)(?=loss|acc|\d)", r"\1 ", spaced.lower())
    return " ".join(re.findall(r"[^\W_]+", joined.replace("'s", "")))


def words(name: str) -> str:
    return _words(name[:300])


def role_of(name: str) -> Role:
    marks = [ROLES[word] for word in words(name).split() if word in ROLES]
    # The last word wins: "train/val_loss" is validation, and "eval_train_loss" is not.
    return marks[-1] if marks else "unlabelled"


def is_held_out(name: str) -> bool:
    return role_of(name) in ("validation", "test")


def meaning_of(name: str) -> Meaning:
    metric = " ".join(word for word in words(name).split() if word not in {*ROLES, "metrics"})
    kind = _kind_of(metric)
    derived = re.search(r"(?i)__(min|max)$", name[-5:]) or _DERIVED.search(metric)
    if derived or is_position(name) or (kind is MetricKind.UNKNOWN and _BOOKKEEPING.search(metric)):
        return Meaning("bookkeeping", metric, is_secondary=True)
    if kind is MetricKind.UNKNOWN:
        return Meaning(role_of(name), metric)
    is_score = kind in (MetricKind.SCORE, MetricKind.PARTIAL_SCORE)
    maximize = is_score or bool(_NEGATED.search(metric))
    is_per_batch = metric.endswith(" step") or metric.startswith("batch ")
    return Meaning(role_of(name), metric, kind, maximize, is_secondary=is_per_batch)


def _kind_of(metric: str) -> MetricKind:
    if _LOSS.search(metric):
        return MetricKind.TOTAL_LOSS if _TOTAL_LOSS.fullmatch(metric) else MetricKind.OTHER_LOSS
    if _ERROR.search(metric):
        return MetricKind.ERROR
    if _SCORE.search(metric):
        return MetricKind.PARTIAL_SCORE if _PARTIAL_SCORE.search(metric) else MetricKind.SCORE
    return MetricKind.UNKNOWN


def is_metric_label(cell: str) -> bool:
    """Whether a word, or a cell of a long table, says which series a number belongs to."""
    return role_of(cell) != "unlabelled" or meaning_of(cell).maximize is not None


def position_unit(name: str) -> str | None:
    found = _POSITION.fullmatch(words(name))
    return found["unit"] if found else None


def is_position(name: str) -> bool:
    return position_unit(name) is not None


def is_learning_rate(name: str) -> bool:
    return bool(re.search(r"\b(lr|learning rate)\b", words(name)))


def is_row_index(name: str) -> bool:
    return words(name) in ("column 1", "unnamed 0", "index", "x", "")


def is_nameless(name: str) -> bool:
    """What a reader, or an exporter, calls a column that has no name of its own."""
    return bool(re.fullmatch(r"value|column \d+|\d+", words(name)))


def names_a_run(name: str) -> bool:
    return bool(_RUN.fullmatch(words(name)))


def describes_a_run(name: str) -> bool:
    """Columns that a table with one row per run has, and a curve has not."""
    patterns = _RUN, _ROW_OF_A_RUN, _HYPERPARAMETER
    return any(pattern.fullmatch(words(name)) for pattern in patterns)


def split_run(name: str) -> tuple[str, str]:
    """A column of several runs is named "run - metric"."""
    run, _, metric = name.rpartition(" - ")
    return ("", name) if role_of(metric) == "unlabelled" and words(run) in ROLES else (run, metric)
