"""The sections of the page Boosting search."""
