"""A table of one's own to arrays, for `fit`, `predict` and `record` alike."""
