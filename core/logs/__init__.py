"""A training log to advice: `formats` reads series, `names` and `frameworks` say what they are,
`choosing` picks the curve, `assessment` finds what happened and what to do, and `wording` says it.
"""
