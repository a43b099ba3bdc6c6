"""What is said about a recorded search: a module for each question, and the names they share."""
