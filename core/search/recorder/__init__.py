"""Training a random search on a table, once, so that any strategy can be replayed from it."""
