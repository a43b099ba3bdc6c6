"""What a name in a log says about its numbers. All knowledge of frameworks' habits is here."""

import re
from dataclasses import dataclass
from typing import Literal

Role = Literal["validation", "test", "unlabelled", "training", "bookkeeping"]

_ROLE_WORDS: dict[Role, str] = {
    "validation": "val valid validation validate eval evaluation dev holdout oof cv",
    "test": "test testing",
    "training": "train training learn trn",
}
_ROLES = {word: role for role, said in _ROLE_WORDS.items() for word in said.split()}
_ULTRALYTICS_SCORE = re.compile(r"metrics\W(map|precision|recall|accuracy.top)", re.IGNORECASE)
_BOOKKEEPING = re.compile(
    r"\b(lr|learning rate|runtime|time|timestamp|seconds?|sec|ms|elapsed|duration|std|stdv|grad"
    r"|flos|memory|mem|tokens|momentum|batch size|size|count|support|examples|samples)\b"
)
_LOSS = re.compile(r"loss|entropy|\b(nll|ce|bce|deviance|xent)\b")
_ERROR = re.compile(
    r"\b(r?mse|r?msle|s?mape|mae|l1|l2|m?error|err|perplexity|ppl|wer|cer|fid|huber|quantile"
    r"|poisson|brier|bpc|bpb|lpips|cost|nloglik)\b"
)
_SCORE = re.compile(
    r"\b(acc|accuracy|auc|auroc|aucpr|auprc|prauc|ap|f1|fbeta|map\d*|precision|recall|r2|m?iou|dice"
    r"|bleu|sacrebleu|rouge\w*|meteor|ndcg|mrr|psnr|ssim|top\d|kappa|mcc|correlation|pearson\w*"
    r"|spearman\w*|exact match|reward|fitness|jaccard|gini)\b"
)
_POSITION = re.compile(
    r"((trainer|train|global|current|boosting|num|n) )*"
    r"(epoch|step|iter|iteration|round|batch|update|tree|check)s?( (num|number|no|idx|index))?"
)
_RUN = re.compile(r"(run|trial|experiment|model|config)( (id|name|number))?|name|seed|fold|version")
_ROW_OF_A_RUN = re.compile(r"number|id|state|status|params? .+|params|config .+|rank test .+")
_HYPERPARAMETER = re.compile(
    r"batch size|dropout|weight decay|optimi[sz]er|max depth|num leaves|n estimators|hidden.*"
    r"|(n |num )?layers"
)


@dataclass(frozen=True)
class Meaning:
    role: Role
    metric: str  # the name without its run and role, as lower-case words
    rank: int  # among series of one role, the lowest is the usual thing to stop on
    maximize: bool | None  # None: the name does not tell


def words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name[:300])  # valLoss, but not mAP
    joined = re.sub(r"^(val|valid|train|test)(?=loss|acc)", r"\1 ", spaced.lower())
    return " ".join(re.findall(r"[^\W_]+", joined))


def split_run(name: str) -> tuple[str, str]:
    """W&B exports name a column "run - metric"."""
    run, _, metric = name.rpartition(" - ")
    return ("", name) if role_of(metric) == "unlabelled" and _is_role(run) else (run, metric)


def _is_role(name: str) -> bool:
    return words(name) in _ROLES


def role_of(name: str) -> Role:
    marks = [_ROLES[word] for word in words(name).split() if word in _ROLES]
    if not marks:
        return "validation" if _ULTRALYTICS_SCORE.match(name.strip()) else "unlabelled"
    # The last word wins: "train/val_loss" is validation, and "eval_train_loss" is not.
    return marks[-1]


def meaning_of(name: str) -> Meaning:
    metric = " ".join(word for word in words(name).split() if word not in {*_ROLES, "metrics"})
    is_metric = _LOSS.search(metric) or _ERROR.search(metric) or _SCORE.search(metric)
    derived = re.search(r"(?i)__(min|max)$", name) or re.search(r"\b(best|std|stdv)\b", metric)
    if derived or is_position(name) or (_BOOKKEEPING.search(metric) and not is_metric):
        return Meaning("bookkeeping", metric, 9, None)

    if _LOSS.search(metric):
        whole = re.fullmatch(r"((total|mean|avg|epoch) )?loss( (epoch|total|mean))?", metric)
        rank, maximize = (0 if whole else 2), False
    elif _ERROR.search(metric):
        rank, maximize = 3, False
    elif _SCORE.search(metric):
        # A detector has no total loss, and its usual score says more than a part of the loss.
        rank, maximize = (1 if re.search(r"map\D*(50 95|0 5 0 95)", metric) else 4), True
    else:
        return Meaning(role_of(name), metric, 5, None)
    per_batch = metric.endswith(" step")
    return Meaning(role_of(name), metric, rank + 6 * per_batch, maximize or "neg" in metric.split())


def meaning_of_file(stem: str) -> Meaning:
    """What "learn_error" or TensorBoard's "run-validation-tag-epoch_loss" says of its contents."""
    run, _, tag = stem.rpartition("tag-")
    meaning = meaning_of(tag)
    role = role_of(tag if role_of(tag) != "unlabelled" else run)
    # In "training_log" or "metrics", the word is about the whole run, not about a set of data.
    about_a_set = run or meaning.maximize is not None or words(tag) in ("train", "val", "valid")
    return Meaning(role if about_a_set else "unlabelled", meaning.metric, 5, meaning.maximize)


def is_metric_label(cell: str) -> bool:
    """Whether a cell of a long table says which series its row belongs to."""
    return role_of(cell) != "unlabelled" or meaning_of(cell).maximize is not None


def is_position(name: str) -> bool:
    return bool(_POSITION.fullmatch(words(name)))


def is_row_index(name: str) -> bool:
    return words(name) in ("column 1", "unnamed 0", "index", "x", "")


def names_a_run(name: str) -> bool:
    return bool(_RUN.fullmatch(words(name)))


def describes_a_run(name: str) -> bool:
    """Columns that a table with one row per run has, and a curve has not."""
    own = words(name)
    return names_a_run(name) or bool(_ROW_OF_A_RUN.fullmatch(own) or _HYPERPARAMETER.fullmatch(own))
