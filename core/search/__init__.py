"""Gradient-boosting searches: `recorder` trains one into a `recording`, `replay` looks any strategy
up in it, `compare` judges the strategies by quality for the same CPU, and `decision` picks one.
`fitting` runs the recommended one, `scouting`, for real."""
