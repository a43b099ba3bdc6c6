"""What the words in a name say about its numbers, whoever wrote it. See `habits` for the rest."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

Role = Literal["validation", "test", "unlabelled", "training", "bookkeeping"]

_ROLE_WORDS: dict[Role, str] = {
    "validation": "val vali valid validation validate validating eval evaluation evaluate "
    "evaluating dev holdout oof cv 验证 验证集",
    "test": "test testing tst 测试 测试集",
    "training": "train training learn trn tr 训练 训练集",
}
ROLES = {word: role for role, said in _ROLE_WORDS.items() for word in said.split()}
_BOOKKEEPING = re.compile(
    r"\b(lr|learning rate|runtime|time|timestamp|seconds?|sec|ms|elapsed|duration|grad|eta|gpu"
    r"|flos|memory|mem|tokens|momentum|size|count|support|examples|samples|remaining|passed"
    r"|v num|batches|images|patience|counter)\b"
)
_DERIVED = re.compile(r"\b(best|std|stdv|lowest|highest|scale|scaler)\b|\b(min|max) (loss|acc)")
_LOSS = re.compile(
    r"loss|entropy|损失|\b(nll|ce|bce|deviance|xent|neg(ative)? ?log ?lik\w*|multi ?class)\b"
)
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
# scikit-learn's scorers negate a loss. "neg log likelihood" is itself a loss.
_NEGATED = re.compile(r"\bneg (mean|root|median|max|log ?loss|brier|r?mse|mae)\b")
_POSITION = re.compile(
    r"((trainer|train|global|current|boosting|num|n) )*"
    r"(?P<unit>epoch|step|iter|iteration|round|batch|update|tree|check)s?"
    r"( (num|number|no|idx|index))?"
)
_RUN = re.compile(r"(run|trial|experiment|model|config)( (id|name|number))?|name|seed|fold|version")
_ROW_OF_A_RUN = re.compile(r"number|id|state|status|params? .+|params|config .+|rank test .+")
_HYPERPARAMETER = re.compile(
    r"batch size|dropout|weight decay|optimi[sz]er|max depth|num leaves|n estimators|hidden.*"
    r"|(n |num )?layers"
)


@dataclass(frozen=True)
class Meaning:
    role: Role = "unlabelled"
    metric: str = ""  # the name without its run and role, as lower-case words
    rank: float = 5  # among series of one role, the lowest is the usual thing to stop on
    maximize: bool | None = None  # None: the name does not tell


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


def meaning_of(name: str) -> Meaning:
    metric = " ".join(word for word in words(name).split() if word not in {*ROLES, "metrics"})
    is_metric = _LOSS.search(metric) or _ERROR.search(metric) or _SCORE.search(metric)
    derived = re.search(r"(?i)__(min|max)$", name[-5:]) or _DERIVED.search(metric)
    if derived or is_position(name) or (_BOOKKEEPING.search(metric) and not is_metric):
        return Meaning("bookkeeping", metric, 9)

    rank: float
    if _LOSS.search(metric):
        whole = re.fullmatch(
            r"((total|mean|avg|average|epoch|batch) )?loss( (epoch|step|total|mean))?", metric
        )
        rank, maximize = (0 if whole else 2), False
    elif _ERROR.search(metric):
        rank, maximize = 3, False
    elif _SCORE.search(metric):
        rank, maximize = (
            (4 if not re.search(r"precision|recall|(top|acc|prec) ?5", metric) else 4.5),
            True,
        )
    else:
        return Meaning(role_of(name), metric)
    per_batch = metric.endswith(" step") or metric.startswith("batch ")
    negated = bool(_NEGATED.search(metric))
    return Meaning(role_of(name), metric, rank + 6 * per_batch, maximize or negated)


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
    own = words(name)
    return names_a_run(name) or bool(_ROW_OF_A_RUN.fullmatch(own) or _HYPERPARAMETER.fullmatch(own))


def split_run(name: str) -> tuple[str, str]:
    """A column of several runs is named "run - metric"."""
    run, _, metric = name.rpartition(" - ")
    return ("", name) if role_of(metric) == "unlabelled" and words(run) in ROLES else (run, metric)
