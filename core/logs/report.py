"""The advice as plain text, for a terminal or a notebook."""

from ..stopping import value_at
from . import wording as say
from .assessment import Assessment
from .cautions import cautions
from .lines import Lines


def report(advice: Assessment) -> list[str]:
    findings = [say.diagnosis(advice.review), say.action(advice), say.recommendation(advice)]
    marks = [
        f"  {name}: check {check:,}, {value_at(advice.series.values, check):.6g}"
        + (f" ({advice.series.where(check)})" if advice.series.where(check) else "")
        for name, check in advice.marks.items()
        if check
    ]
    return [
        say.understood(advice),
        "",
        *map(str, dict.fromkeys(findings)),  # the action may be the recommendation
        say.effect(advice),
        *marks,
        *(f"Note: {caution}" for caution in cautions(advice)),
        "",
        *listing(advice.lines),
        say.about_the_lines(advice),
    ]


def listing(lines: Lines) -> list[str]:
    return [f"Lines for {lines.library}:", "", *lines.code.split("\n"), ""]
