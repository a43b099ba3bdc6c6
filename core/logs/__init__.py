"""A training log to advice: `formats` reads series, `habits` and `names` say what they are,
`choosing` picks the curve, and `advice` says what happened and what to do."""
